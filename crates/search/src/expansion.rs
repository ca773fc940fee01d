//! Reaching the catalog's words from a goal's, through the concept graph.
//!
//! Adding every neighbour of every word ruins a keyword search. So only nouns that the catalog lacks are expanded, to
//! a few neighbours that it has, and the goal's vector chooses among their senses.

use itertools::Itertools;
use signpost_catalog::{Scope, Slot};
use signpost_language::concepts::{ConceptGraph, Direction, Neighbour, Relation};
use signpost_language::embedding::Vector;
use signpost_language::lexicon::{self, PartOfSpeech};
use signpost_language::words;

use crate::Index;
use crate::query::{Origin, Term};

const WORDS_EXPANDED: usize = 4;
const NEIGHBOURS_WEIGHED: usize = 24;
const NEIGHBOURS_KEPT: usize = 3;
/// A word is expanded if at least this share of its uses are as a noun.
const NOUN_SHARE: f32 = 0.3;
/// Each sense of a word counts this much less than the commoner one before it.
const SENSE_DECAY: f32 = 0.6;
/// The worth of an edge that belongs to no particular sense, at WordNet's weight.
const UNKNOWN_SENSE: f32 = 0.6;
const WORDNET_WEIGHT: f32 = 2.0;
/// A neighbour's sense is judged by this many of the services that hold it.
const SERVICES_CONSULTED: usize = 32;
/// Their best similarity to the goal gives no support at the first figure, and full support at the second.
const UNRELATED: f32 = 0.1;
const RELATED: f32 = 0.4;
/// The weight of a perfect neighbour, where a stated word has 1.
const FULL_WEIGHT: f32 = 0.6;
const LEAST_WEIGHT: f32 = 0.05;

/// Terms that stand in for those of `terms` that no service within the scope holds.
pub fn related(terms: &[Term], goal: Option<&Vector>, graph: &ConceptGraph, index: &Index, scope: &Scope) -> Vec<Term> {
    let lacking = terms.iter().filter(|term| {
        term.origin == Origin::Stated
            && holders(&term.word, index, scope).is_empty()
            && lexicon::usage(&term.word).share(PartOfSpeech::Noun) >= NOUN_SHARE
    });
    let mut related = Vec::new();
    for term in lacking.take(WORDS_EXPANDED) {
        let neighbours = graph.neighbours(&term.word);
        let closest = neighbours.iter().map(|neighbour| (neighbour.word, closeness(neighbour)));
        let held = closest.sorted_by(|left, right| right.1.total_cmp(&left.1)).unique_by(|(word, _)| *word).filter_map(
            |(word, closeness)| Some((word, FULL_WEIGHT * closeness * support(&holders(word, index, scope), goal, index)?)),
        );
        let best = held.take(NEIGHBOURS_WEIGHED).k_largest_by(NEIGHBOURS_KEPT, |left, right| left.1.total_cmp(&right.1));
        for (phrase, weight) in best.filter(|(_, weight)| *weight >= LEAST_WEIGHT) {
            let stems = words::terms(phrase);
            let (weight, origin) = (weight / stems.len() as f32, Origin::Related(term.word.clone()));
            let fresh = stems.into_iter().filter(|stem| terms.iter().all(|stated| stated.stem != *stem));
            related.extend(fresh.map(|stem| Term { stem, word: phrase.to_owned(), weight, origin: origin.clone() }));
        }
    }
    related
}

/// How well a neighbour can stand in for the word, from 0 to 1.
fn closeness(neighbour: &Neighbour) -> f32 {
    let relation = match (neighbour.relation, neighbour.direction) {
        (Relation::Synonym, _) => 1.0,
        (Relation::IsA, _) => 0.7,
        (Relation::PartOf, Direction::Forward) | (Relation::HasA, Direction::Backward) => 0.4,
        (Relation::PartOf, Direction::Backward) | (Relation::HasA, Direction::Forward) => 0.2,
    };
    let sense = neighbour.sense.map_or(UNKNOWN_SENSE, |reading| SENSE_DECAY.powi(reading.rank as i32));
    relation * sense * (neighbour.weight / WORDNET_WEIGHT).min(1.0)
}

/// How far the services that hold a neighbour use it in the goal's sense, from 0 to 1, if any hold it.
fn support(holders: &[Slot], goal: Option<&Vector>, index: &Index) -> Option<f32> {
    let similarities = holders.iter().filter_map(|slot| Some(index.vectors(*slot).first()?.similarity(goal?)));
    let share = |best: f32| ((best - UNRELATED) / (RELATED - UNRELATED)).clamp(0.0, 1.0);
    (!holders.is_empty()).then(|| similarities.reduce(f32::max).map_or(1.0, share))
}

/// Some services within the scope that hold every word of a phrase.
fn holders(phrase: &str, index: &Index, scope: &Scope) -> Vec<Slot> {
    let postings: Option<Vec<_>> = words::terms(phrase).iter().map(|term| index.keywords.postings(term)).collect();
    let postings = postings.unwrap_or_default();
    let Some(rarest) = postings.iter().min_by_key(|postings| postings.slots.len()) else { return Vec::new() };
    let holds_all = |slot: &Slot| postings.iter().all(|postings| postings.get(*slot).is_some());
    rarest.within(scope).filter(holds_all).take(SERVICES_CONSULTED).collect()
}
