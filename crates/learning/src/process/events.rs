//! The event model: an event as a TF-IDF vector over its service's text, its goal, its kind and its participants.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use signpost_catalog::Service;
use signpost_language::words;

use crate::history::Label;
use crate::numbers::highest;

const MOST_TERMS: usize = 2000;
const TERMS_PER_SERVICE: usize = 24;
const DESCRIPTION_CHARACTERS: usize = 240;
/// A term in fewer events than this says nothing about a transition.
const FEWEST_EVENTS: usize = 2;

/// The entries of a vector that are not zero, as positions and values.
pub(super) type Sparse = Vec<(usize, f32)>;

/// The terms that describe events. Positions run from the commonest term to the rarest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Vocabulary {
    /// Each term's position and inverse document frequency.
    terms: BTreeMap<Label, (usize, f32)>,
}

impl Vocabulary {
    pub fn of(events: &[Vec<Label>]) -> Self {
        let mut counts: FxHashMap<Label, usize> = FxHashMap::default();
        for term in events.iter().flat_map(|terms| terms.iter().unique()) {
            *counts.entry(*term).or_default() += 1;
        }
        let telling = counts.into_iter().filter(|(_, count)| (FEWEST_EVENTS..events.len()).contains(count));
        let commonest = highest(telling.map(|(term, count)| (term, count as f32)), MOST_TERMS).into_iter().enumerate();
        let rarity = |count: f32| (events.len() as f32 / count).ln();
        Self { terms: commonest.map(|(at, (term, count))| (term, (at, rarity(count)))).collect() }
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    /// A vector of unit length, or an empty one if no term is known.
    pub fn vector<'a>(&self, terms: impl IntoIterator<Item = &'a Label>) -> Sparse {
        unit_sum(terms.into_iter().filter_map(|term| self.terms.get(term).copied()))
    }
}

/// The sum of the entries, scaled to unit length.
pub(super) fn unit_sum(entries: impl IntoIterator<Item = (usize, f32)>) -> Sparse {
    let by_position = entries.into_iter().sorted_by_key(|(at, _)| *at);
    let mut sum: Sparse =
        by_position.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) }).collect();
    let length = sum.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
    sum.iter_mut().for_each(|(_, value)| *value /= length);
    sum
}

pub(super) fn dot(sparse: &Sparse, dense: &[f32]) -> f32 {
    sparse.iter().map(|(at, value)| value * dense[*at]).sum()
}

/// The leading terms of a service's categories, tags, name and description.
pub(super) fn service_terms(service: &Service) -> Vec<Label> {
    let opening: String = service.description.chars().take(DESCRIPTION_CHARACTERS).collect();
    let texts = service.categories.iter().chain(&service.tags).chain([&service.name, &opening]);
    texts.flat_map(|text| words::terms(text)).take(TERMS_PER_SERVICE).map(|term| Label::of(&term)).collect()
}
