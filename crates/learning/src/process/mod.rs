//! The process model of Štajner, Mladenić and Grobelnik: events become actions, and a Markov chain links the actions.

mod actions;
mod drawing;
mod events;

use std::sync::{Arc, Weak};

use itertools::Itertools;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Catalog, Entry, Slot};

use self::actions::Actions;
pub use self::drawing::ProcessDrawing;
use self::events::{Sparse, Vocabulary, dot, service_terms, unit_sum};
use crate::history::{Label, Pick};
use crate::numbers::leaders;

/// The most clusters that can be asked for.
const MOST_CLUSTERS: usize = 200;
/// An action is named after this many of its services.
const EXAMPLES_KEPT: usize = 12;
/// Lets the action's probability order the services that share no term with the run.
const SIMILARITY_FLOOR: f32 = 0.05;

/// Which of the paper's alternatives make up a model. The default is the one that did best in the paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// Whether an event also takes the features of the earlier events in its run (the paper's SessionIDF).
    pub earlier_events: bool,
    /// How many clusters of events are the actions. With zero, each feature is an independent action.
    pub clusters: usize,
    /// Whether a Markov chain predicts the next action. Without it all actions are equally likely.
    pub markov: bool,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { earlier_events: false, clusters: 10, markov: true }
    }
}

/// Which action tends to follow which.
#[derive(Debug, Serialize, Deserialize)]
pub struct ProcessModel {
    recipe: Recipe,
    vocabulary: Vocabulary,
    actions: Actions,
    /// How often each action led to each other. The last row counts the actions that begin a run.
    transitions: Vec<Vec<f32>>,
    /// The services that most often took each action.
    examples: Vec<Vec<Slot>>,
    #[serde(skip)]
    resources: RwLock<FxHashMap<Slot, Arc<Resource>>>,
}

/// A service as the model sees it.
#[derive(Debug)]
struct Resource {
    /// What it was read from. An edit makes a new entry.
    entry: Weak<Entry>,
    terms: Vec<Label>,
    vector: Sparse,
    loadings: Sparse,
}

impl ProcessModel {
    /// Learns from runs of activity, each in order of time.
    pub(crate) fn train(catalog: &Catalog, runs: &[Vec<&Pick>], recipe: Recipe) -> Self {
        let (vocabulary, events) = vectorise(catalog, runs, recipe);
        let actions = match recipe.clusters {
            0 => Actions::independent(vocabulary.len()),
            clusters => Actions::clusters(&events, vocabulary.len(), clusters.min(MOST_CLUSTERS)),
        };

        let mut transitions = vec![vec![0.0; actions.len()]; actions.len() + 1];
        let mut takers = vec![FxHashMap::<Slot, u32>::default(); actions.len()];
        let mut taken = events.iter().map(|event| actions.of(&actions.loadings(event), &Sparse::new()));
        for run in runs {
            let mut previous = vec![(actions.len(), 1.0)];
            for (pick, next) in run.iter().zip(taken.by_ref()) {
                for ((from, leaving), (to, arriving)) in previous.iter().cartesian_product(&next) {
                    transitions[*from][*to] += leaving * arriving;
                }
                next.iter().for_each(|(action, _)| *takers[*action].entry(pick.slot).or_default() += 1);
                previous = next;
            }
        }
        let examples = takers.into_iter().map(|counts| leaders(counts, EXAMPLES_KEPT).collect()).collect();
        Self { recipe, vocabulary, actions, transitions, examples, resources: RwLock::default() }
    }

    /// What is expected after a run, which may be empty.
    pub(crate) fn forecast(&self, catalog: &Catalog, run: &[&Pick]) -> Forecast<'_> {
        let vector = |pick: &&Pick| {
            let resource = self.resource(catalog.get(pick.slot)?);
            Some(self.vocabulary.vector(resource.terms.iter().chain(&pick.words)))
        };
        let events: Vec<Sparse> = run.iter().filter_map(vector).collect();
        let context = |earlier: &[Sparse]| self.actions.loadings(&self.recipe.context(earlier));
        let latest =
            events.split_last().map(|(last, before)| self.actions.of(&self.actions.loadings(last), &context(before)));
        let latest = latest.filter(|actions| !actions.is_empty()).unwrap_or_else(|| vec![(self.actions.len(), 1.0)]);
        let mut log_chances = vec![0.0; self.actions.len()];
        for (from, weight) in latest {
            log_chances.iter_mut().zip(self.chances_after(from)).for_each(|(log, chance)| *log += weight * chance.ln());
        }
        let mut mean = vec![0.0; self.vocabulary.len()];
        events.iter().flatten().for_each(|(term, value)| mean[*term] += value / events.len() as f32);
        Forecast { model: self, log_chances, mean, earlier: context(&events) }
    }

    /// The chance of each action after one, with Laplace smoothing: (1 + c(a b)) / (K + c(a)).
    fn chances_after(&self, from: usize) -> impl Iterator<Item = f32> {
        let counts = self.transitions[from].iter().map(|count| if self.recipe.markov { *count } else { 0.0 });
        let total = self.actions.len() as f32 + counts.clone().sum::<f32>();
        counts.map(move |count| (1.0 + count) / total)
    }

    fn resource(&self, entry: &Arc<Entry>) -> Arc<Resource> {
        let is_current = |resource: &&Arc<Resource>| resource.entry.as_ptr() == Arc::as_ptr(entry);
        if let Some(resource) = self.resources.read().get(&entry.slot).filter(is_current) {
            return resource.clone();
        }
        let terms = service_terms(&entry.service);
        let vector = self.vocabulary.vector(&terms);
        let loadings = self.actions.loadings(&vector);
        let resource = Arc::new(Resource { entry: Arc::downgrade(entry), terms, vector, loadings });
        self.resources.write().insert(entry.slot, resource.clone());
        resource
    }
}

/// The terms of the runs, and each of their events in turn as a vector.
fn vectorise(catalog: &Catalog, runs: &[Vec<&Pick>], recipe: Recipe) -> (Vocabulary, Vec<Sparse>) {
    let mut texts = FxHashMap::default();
    let mut terms_of = |pick: &Pick| {
        let read = || catalog.get(pick.slot).map(|entry| service_terms(&entry.service)).unwrap_or_default();
        [texts.entry(pick.slot).or_insert_with(read).as_slice(), &pick.words].concat()
    };
    let terms: Vec<_> = runs.iter().flatten().map(|pick| terms_of(pick)).collect();
    let vocabulary = Vocabulary::of(&terms);
    let mut vectors = terms.iter().map(|terms| vocabulary.vector(terms));
    let mut events = Vec::new();
    for run in runs {
        let own: Vec<_> = vectors.by_ref().take(run.len()).collect();
        let with_earlier = |at: usize| unit_sum(own[at].iter().copied().chain(recipe.context(&own[..at])));
        events.extend((0..run.len()).map(with_earlier));
    }
    (vocabulary, events)
}

impl Recipe {
    /// What the earlier events of a run add to an event.
    fn context(&self, earlier: &[Sparse]) -> Sparse {
        if self.earlier_events { unit_sum(earlier.iter().flatten().copied()) } else { Sparse::new() }
    }
}

/// A process model's expectation after one run.
pub(crate) struct Forecast<'a> {
    model: &'a ProcessModel,
    log_chances: Vec<f32>,
    /// The mean of the run's vectors.
    mean: Vec<f32>,
    earlier: Sparse,
}

impl Forecast<'_> {
    /// The chance of the action that using the service would be, times its mean similarity to the run.
    pub fn score(&self, entry: &Arc<Entry>) -> f32 {
        let resource = self.model.resource(entry);
        let actions = self.model.actions.of(&resource.loadings, &self.earlier);
        let log_chance = match actions.is_empty() {
            true => self.log_chances.iter().copied().fold(0.0, f32::min),
            false => dot(&actions, &self.log_chances),
        };
        log_chance.exp() * (SIMILARITY_FLOOR + dot(&resource.vector, &self.mean))
    }
}

#[cfg(test)]
mod tests {
    use signpost_catalog::{Event, Service};
    use signpost_ontology::{Ontology, categories};

    use super::*;
    use crate::questions::Trail;

    fn catalog(names: [&str; 3]) -> Catalog {
        Catalog::of((0..).zip(names).map(|(id, name)| Service {
            id: format!("{id}"),
            name: name.into(),
            ..Service::default()
        }))
    }

    #[test]
    fn an_edited_service_is_scored_by_its_new_text() {
        let (before, after) = (catalog(["gym", "juice", "gym"]), catalog(["gym", "juice", "juice"]));
        let ontology = Ontology::new(categories(&before));
        let [gym, juice] = [0, 1].map(|slot| Pick::new(&Event::default(), slot, &Trail::default(), &before, &ontology));
        let model = ProcessModel::train(&before, &vec![vec![&gym, &juice]; 5], Recipe::default());
        let score = |catalog: &Catalog, slot| model.forecast(catalog, &[&gym]).score(catalog.get(slot).unwrap());
        assert_eq!(score(&before, 2), score(&before, 0));
        assert_eq!(score(&after, 2), score(&after, 1));
        assert_ne!(score(&after, 0), score(&after, 1));
    }
}
