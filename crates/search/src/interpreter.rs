//! From a parsed goal to a query.

use itertools::Itertools;
use signpost_catalog::Scope;
use signpost_language::concepts::ConceptGraph;
use signpost_language::embedding::Embedder;
use signpost_language::goal::{Goal, Kind};
use signpost_language::words;

use crate::expansion::{Expander, Expansion};
use crate::query::{Origin, Term};
use crate::{Correction, Index, Query, meaning, names, spelling};

/// What a word counts in an intent's action, in a place, and in a date, time, price or quantity.
const ACTION_WEIGHT: f32 = 0.75;
const PLACE_WEIGHT: f32 = 0.3;
const DETAIL_WEIGHT: f32 = 0.15;
/// At most this many words of a goal are corrected, which bounds the time that nonsense takes.
const CORRECTIONS: usize = 8;

/// Reads goals in the light of the services within a scope, and of no others.
#[derive(Clone)]
pub struct Interpreter<'a> {
    pub index: &'a Index,
    pub scope: &'a Scope,
    /// Without it, search uses keywords alone.
    pub embedder: Option<&'a Embedder>,
    /// Without it, goals are not expanded.
    pub concepts: Option<ConceptGraph>,
}

impl Interpreter<'_> {
    /// The query for a goal.
    pub fn query(&self, goal: &Goal) -> Query {
        let mut query = Query::default();
        self.refine(&mut query, goal);
        query
    }

    /// The query for one of a goal's [steps](Goal::steps), which takes its vector from the query for the `whole`.
    pub fn step(&self, whole: &Query, position: usize, step: &Goal) -> Query {
        let mut query = Query { vectors: Vec::from_iter(whole.vectors.get(1 + position).cloned()), ..Query::default() };
        Interpreter { embedder: None, ..self.clone() }.refine(&mut query, step);
        query
    }

    /// Adds to a query what the user went on to say.
    pub fn refine(&self, query: &mut Query, goal: &Goal) {
        query.excluded.extend(goal.of_kind(Kind::Exclusion).filter_map(|excluded| excluded.term()).map(str::to_owned));
        let (details, wanted) = (details(goal), goal.wanted_text());
        let corrections = self.corrections(&wanted, &details);
        let corrected = |text: &str| replaced(text, corrections.iter().map(|fix| (fix.from.as_str(), fix.to.as_str())));
        let text = corrected(&wanted);

        let first_new = query.terms.len();
        query.add_text(&text);
        weigh_roles(&mut query.terms[first_new..], goal, &details);
        query.mentions.extend(names::mentions(&meaning::sentences(&text), &self.index.keywords, self.scope));

        // An answer such as "cheaper" narrows the goal. With a vector of its own it would be a second goal.
        let only_narrows = query.vector().is_some() && words::terms(&goal.text_without(|_| true)).is_empty();
        let embedder = self.embedder.filter(|_| !only_narrows && words::compounds(&text).next().is_some());
        if let Some(embedder) = embedder {
            query.vectors.extend(meaning::vectors(goal, |text| embedder.embed(&corrected(text))));
        }
        if let Some(graph) = &self.concepts {
            let expander = Expander { graph, index: self.index, scope: self.scope, goal: query.vector() };
            let Expansion { terms, glosses } = expander.expand(&query.terms[first_new..]);
            terms.into_iter().for_each(|term| query.add(term));
            if let Some(embedder) = embedder.filter(|_| !glosses.is_empty()) {
                let glosses = glosses.iter().map(|(word, gloss)| (word.as_str(), gloss.as_str()));
                query.rewordings.push(embedder.embed(&replaced(&text, glosses)));
            }
        }
        query.corrections.extend(corrections);
    }

    /// Details, and words with a capital after the first word, are left alone as names.
    fn corrections(&self, text: &str, details: &[(String, Kind)]) -> Vec<Correction> {
        let written = text.split(is_gap).filter(|word| !word.is_empty()).enumerate();
        let plain = written.filter(|(at, word)| *at == 0 || !word.contains(char::is_uppercase)).map(|(_, word)| word);
        let corrections = plain.unique().filter_map(|word| {
            let to = spelling::correct(&word.to_lowercase(), &self.index.keywords, self.scope)?;
            let term = words::term(word)?;
            details.iter().all(|(detail, _)| *detail != term).then(|| Correction { from: word.to_owned(), to })
        });
        corrections.take(CORRECTIONS).collect()
    }
}

/// The terms of a goal's places, dates, times, prices and quantities.
fn details(goal: &Goal) -> Vec<(String, Kind)> {
    let details = goal.constraints.iter().filter(|found| !matches!(found.kind, Kind::Quality | Kind::Exclusion));
    details.flat_map(|found| words::terms(&found.text).into_iter().map(|term| (term, found.kind))).collect()
}

/// What is wanted counts for more than what is to be done with it, and details have a score of their own.
fn weigh_roles(terms: &mut [Term], goal: &Goal, details: &[(String, Kind)]) {
    let objects: Vec<String> = goal.intents.iter().flat_map(|intent| words::terms(&intent.object)).collect();
    let actions: Vec<String> = goal.intents.iter().flat_map(|intent| words::terms(&intent.action)).collect();
    for term in terms {
        if let Some((_, kind)) = details.iter().find(|(detail, _)| *detail == term.stem) {
            term.weight *= if kind.is_place() { PLACE_WEIGHT } else { DETAIL_WEIGHT };
            term.origin = Origin::Incidental;
        } else if actions.contains(&term.stem) && !objects.contains(&term.stem) {
            term.weight *= ACTION_WEIGHT;
        }
    }
}

/// The text with some whole words, in any letter case, replaced by others.
fn replaced<'a>(text: &str, replacements: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    let mut result = String::with_capacity(text.len());
    for piece in text.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        let replacement = replacements.clone().find(|(from, _)| from.eq_ignore_ascii_case(word));
        result.extend([replacement.map_or(word, |(_, to)| to), &piece[word.len()..]]);
    }
    result
}

fn is_gap(letter: char) -> bool {
    !letter.is_alphanumeric()
}
