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
const NEIGHBOURS_WEIGHED: usize = 16;
const NEIGHBOURS_KEPT: usize = 3;
/// This many of a word's broader concepts are followed a step further, if the catalog has none of its neighbours.
const SECOND_STEPS: usize = 3;
/// A word is expanded if at least this share of its uses are as a noun.
const NOUN_SHARE: f32 = 0.3;
/// Each sense of a word counts this much less than the commoner one before it.
const SENSE_DECAY: f32 = 0.6;
/// The worth of an edge that belongs to no particular sense, at WordNet's weight.
const UNKNOWN_SENSE: f32 = 0.6;
const WORDNET_WEIGHT: f32 = 2.0;
/// A neighbour's sense is judged by this many of the services that hold it.
const SERVICES_CONSULTED: usize = 32;
/// Their best similarity to the goal gives the least support at the first figure, and full support at the second.
const UNRELATED: f32 = 0.1;
const RELATED: f32 = 0.4;
/// The model knows a rare word poorly, so there it cannot take a neighbour's support below this.
const LEAST_SUPPORT_IF_RARE: f32 = 0.6;
/// A word is rare if the lexicon counts no more uses of it than this.
const RARE: u32 = 8;
/// The weight of a perfect neighbour of a common word and of a rare one, where a stated word has 1.
const COMMON_WEIGHT: f32 = 0.3;
const RARE_WEIGHT: f32 = 0.9;
const LEAST_WEIGHT: f32 = 0.1;

/// Finds stand-ins, among the words of the services within a scope.
pub struct Expander<'a> {
    pub graph: &'a ConceptGraph,
    pub index: &'a Index,
    pub scope: &'a Scope,
    pub goal: Option<&'a Vector>,
}

/// What stands in for the words of a goal that the catalog lacks.
#[derive(Default)]
pub struct Expansion {
    pub terms: Vec<Term>,
    /// Each rare word, with its best stand-in.
    pub glosses: Vec<(String, String)>,
}

impl Expander<'_> {
    /// Expands those of the stated terms that are nouns and that no service holds.
    pub fn expand(&self, terms: &[Term]) -> Expansion {
        let lacking = terms.iter().filter(|term| {
            term.origin == Origin::Stated
                && self.index.keywords.postings(&term.stem).is_none_or(|held| held.within(self.scope).next().is_none())
                && may_be_noun(&term.word)
        });
        let mut expansion = Expansion::default();
        for Term { word, .. } in lacking.take(WORDS_EXPANDED) {
            let is_rare = lexicon::usage(word).total() <= RARE;
            let stand_ins = self.stand_ins(word, is_rare);
            let best = stand_ins.first().filter(|_| is_rare);
            expansion.glosses.extend(best.map(|(phrase, _)| (word.clone(), (*phrase).to_owned())));
            for (phrase, weight) in stand_ins {
                let stems = words::terms(phrase);
                let (weight, origin) = (weight / stems.len() as f32, Origin::Related(word.clone()));
                let fresh = stems.into_iter().filter(|stem| terms.iter().all(|stated| stated.stem != *stem));
                expansion.terms.extend(fresh.map(|stem| Term {
                    stem,
                    word: phrase.to_owned(),
                    weight,
                    origin: origin.clone(),
                }));
            }
        }
        expansion
    }

    /// The best phrases to stand in for a word, with their weights, best first.
    fn stand_ins(&self, word: &str, is_rare: bool) -> Vec<(&str, f32)> {
        let (full, least_support) = if is_rare { (RARE_WEIGHT, LEAST_SUPPORT_IF_RARE) } else { (COMMON_WEIGHT, 0.0) };
        let neighbours = self.graph.neighbours(word);
        let near = self.held(neighbours.iter().map(|each| (each.word, full * closeness(each))), least_support);
        if !near.is_empty() {
            return near;
        }
        let further = neighbours.iter().filter(|each| is_broader(each)).take(SECOND_STEPS).flat_map(|step| {
            let next = self.graph.neighbours(step.word).into_iter();
            let next = next.filter(|each| is_broader(each) || each.relation == Relation::Synonym);
            next.map(move |each| (each.word, full * closeness(step) * closeness(&each)))
        });
        self.held(further, least_support)
    }

    /// The best of these phrases that some service holds, each weighed by its support.
    fn held<'p>(&self, phrases: impl Iterator<Item = (&'p str, f32)>, least_support: f32) -> Vec<(&'p str, f32)> {
        let heavier = |left: &(&str, f32), right: &(&str, f32)| right.1.total_cmp(&left.1);
        let worthwhile = |(_, weight): &(&str, f32)| *weight >= LEAST_WEIGHT;
        let closest = phrases.filter(worthwhile).sorted_by(heavier).unique_by(|(phrase, _)| *phrase);
        let supported = closest.filter_map(|(phrase, weight)| {
            Some((phrase, weight * (least_support + (1.0 - least_support) * self.support(phrase)?)))
        });
        supported.take(NEIGHBOURS_WEIGHED).filter(worthwhile).sorted_by(heavier).take(NEIGHBOURS_KEPT).collect()
    }

    /// How far the services that hold every word of a phrase use it in the goal's sense, from 0 to 1, if any do.
    fn support(&self, phrase: &str) -> Option<f32> {
        let terms = words::terms(phrase);
        let postings: Vec<_> = terms.iter().map(|term| self.index.keywords.postings(term)).collect::<Option<_>>()?;
        let rarest = postings.iter().min_by_key(|postings| postings.slots.len())?;
        let holds_all = |slot: &Slot| postings.iter().all(|postings| postings.get(*slot).is_some());
        let support = |slot: Slot| match self.goal.zip(self.index.vectors(slot).first()) {
            Some((goal, service)) => ((goal.similarity(service) - UNRELATED) / (RELATED - UNRELATED)).clamp(0.0, 1.0),
            None => 1.0,
        };
        rarest.within(self.scope).filter(holds_all).take(SERVICES_CONSULTED).map(support).reduce(f32::max)
    }
}

/// A word that the lexicon lacks may still be in a loaded concept graph.
fn may_be_noun(word: &str) -> bool {
    let usage = lexicon::usage(word);
    usage.total() == 0 || usage.share(PartOfSpeech::Noun) >= NOUN_SHARE
}

fn is_broader(neighbour: &Neighbour) -> bool {
    (neighbour.relation, neighbour.direction) == (Relation::IsA, Direction::Forward)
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
