//! What an operator defines: words for preferences, user types, ordered classes and computed attributes.

use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;
use serde::{Deserialize, Serialize};
use signpost_language::words;
use utoipa::ToSchema;

use super::computed::{Computation, Computed};
use super::scale::{MOST_CLASSES, class_name};
use super::{Best, Wish};

const MOST_DEFINITIONS: usize = 200;
const MOST_SYNONYMS: usize = 50;
/// Words that turn a preference round, with the `t` left of "isn't".
const NEGATIONS: [&str; 5] = ["not", "non", "less", "least", "t"];
/// Words that may stand between a negation and the preference, as in "not too cheap".
const DEGREES: [&str; 6] = ["too", "very", "so", "that", "a", "an"];
/// "It need not be cheap" and "doesn't have to be cheap" ask for neither cheap nor dear.
const INDIFFERENCE_REACH: usize = 4;

/// The operator's vocabulary of preferences.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = PreferenceDefinitions)]
pub struct Definitions {
    /// Preferences by the word or phrase that asks for them in a goal.
    pub preferences: BTreeMap<String, Named>,
    /// For each type of user, the weight of each named preference.
    pub user_types: BTreeMap<String, BTreeMap<String, f64>>,
    /// For each text attribute whose values have an order, the values from lowest to highest.
    pub classes: BTreeMap<String, Vec<String>>,
    /// Attributes computed from others.
    pub computed: BTreeMap<String, Computed>,
}

/// A preference that has a name, such as "cheap".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = NamedPreference)]
pub struct Named {
    pub attribute: String,
    pub best: Best,
    /// With `lower` or `higher`, the value that is good enough. Beyond it the utility falls gradually.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    /// With `values`, the wanted classes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// Other words and phrases that ask for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub synonyms: Vec<String>,
}

/// Names the definition at fault and says what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("`{path}` {problem}")]
pub struct DefinitionError {
    path: String,
    problem: String,
}

fn fault(section: &str, name: &str, problem: impl Into<String>) -> DefinitionError {
    DefinitionError { path: format!("{section}.{name}"), problem: problem.into() }
}

impl Named {
    /// The preference at a weight.
    pub fn wish(&self, weight: f64) -> Wish {
        Wish { best: self.best, weight, limit: self.limit, values: self.values.clone() }
    }

    fn opposite(&self) -> Option<Self> {
        let best = match self.best {
            Best::Higher => Best::Lower,
            Best::Lower => Best::Higher,
            Best::Middle => Best::Extremes,
            Best::Extremes => Best::Middle,
            Best::Values => return None,
        };
        Some(Self { best, ..self.clone() })
    }
}

impl Definitions {
    /// Refuses definitions that are too many, contradict themselves or refer to something undefined.
    pub fn check(&self) -> Result<(), DefinitionError> {
        let count = self.preferences.len() + self.user_types.len() + self.classes.len() + self.computed.len();
        if count > MOST_DEFINITIONS {
            let problem = format!("and the other sections hold {count} definitions; the limit is {MOST_DEFINITIONS}");
            return Err(DefinitionError { path: "preferences".to_owned(), problem });
        }
        for (name, named) in &self.preferences {
            named.wish(1.0).check().map_err(|problem| fault("preferences", name, problem))?;
            if named.synonyms.len() > MOST_SYNONYMS {
                return Err(fault("preferences", name, format!("has more than {MOST_SYNONYMS} synonyms")));
            }
            if named.synonyms.iter().chain([name]).any(|phrase| words::split(phrase).is_empty()) {
                return Err(fault("preferences", name, "has a name or synonym with no word in it"));
            }
        }
        for (name, weights) in &self.user_types {
            if let Some(unknown) = weights.keys().find(|word| !self.preferences.contains_key(*word)) {
                return Err(fault("user_types", name, format!("names {unknown:?}, which is not among `preferences`")));
            }
            if weights.is_empty() || weights.values().any(|weight| *weight <= 0.0) {
                return Err(fault("user_types", name, "needs at least one preference, each with a weight above zero"));
            }
        }
        for (name, classes) in &self.classes {
            if !(2..=MOST_CLASSES).contains(&classes.len())
                || !classes.iter().map(|class| class_name(class)).all_unique()
            {
                return Err(fault("classes", name, format!("must list from 2 to {MOST_CLASSES} different values")));
            }
        }
        self.computations().map(drop)
    }

    /// A user type's preferences by attribute. The heaviest has the weight 1.
    pub fn user_type(&self, name: &str) -> Option<Vec<(&str, Wish)>> {
        let weights = self.user_types.get(name)?;
        let heaviest = weights.values().copied().reduce(f64::max)?;
        let wish = |(word, weight): (&String, &f64)| {
            self.preferences.get(word).map(|named| (named.attribute.as_str(), named.wish(weight / heaviest)))
        };
        weights.iter().map(wish).collect()
    }

    /// The preferences that a goal asks for, each with the words for it. The last mention decides.
    pub fn asked_in(&self, goal: &str) -> Vec<(String, Named)> {
        let said = words::split(goal);
        let last_mention = |phrase: &String| {
            let phrase = words::split(phrase);
            said.windows(phrase.len().max(1)).rposition(|window| window == phrase)
        };
        let is_in = |list: &[&str], word: &String| list.contains(&word.as_str());
        let mut asked = Vec::new();
        for (name, named) in &self.preferences {
            let Some(at) = named.synonyms.iter().chain([name]).filter_map(last_mention).max() else { continue };
            let mut before = said[..at].iter().rev().skip_while(|word| is_in(&DEGREES, word));
            let previous = before.next();
            let indifferent = previous.is_some_and(|word| word == "be")
                && before.take(INDIFFERENCE_REACH).any(|word| is_in(&NEGATIONS, word));
            if previous.is_some_and(|word| is_in(&NEGATIONS, word)) {
                asked.extend(named.opposite().map(|opposite| (format!("not {name}"), opposite)));
            } else if !indifferent {
                asked.push((name.clone(), named.clone()));
            }
        }
        asked
    }

    /// The computed attributes, each after those that it reads.
    pub(super) fn computations(&self) -> Result<Vec<(&str, Computation<'_>)>, DefinitionError> {
        let mut parsed = BTreeMap::new();
        let mut reads = DiGraphMap::<&str, ()>::new();
        for (name, computed) in &self.computed {
            let computation = Computation::of(computed).map_err(|problem| fault("computed", name, problem))?;
            reads.add_node(name);
            for (input, _) in computation.inputs().iter().filter_map(|input| self.computed.get_key_value(input)) {
                reads.add_edge(input, name, ());
            }
            parsed.insert(name.as_str(), computation);
        }
        let order = toposort(&reads, None).map_err(|cycle| fault("computed", cycle.node_id(), "depends on itself"))?;
        Ok(order.into_iter().filter_map(|name| parsed.remove_entry(name)).collect())
    }
}
