//! What is believed before any answer.

use itertools::Itertools;
use signpost_catalog::Slot;
use signpost_ontology::{Fit, Ontology};

use crate::Named;

/// Search can be wrong, so a share of the belief follows rank alone, with a heavy tail. It is the first share if the best
/// match holds every word of the goal, and the second if it holds none.
const LEAST_TAIL: f32 = 0.03;
const MOST_TAIL: f32 = 0.6;
const TAIL_EXPONENT: f32 = 1.1;

/// The share of the belief that a goal which is nothing but a topic's name spreads over that topic's services.
const SPREAD_SHARE: f32 = 0.97;
/// How far search's order still counts within the spread. Zero would be perfectly even.
const SPREAD_EXPONENT: f32 = 0.1;
/// In the spread, a service that only mentions a category counts this much beside one filed under it.
const MENTION_WEIGHT: f32 = 0.03;

/// In the spread, an entry counts for less as its description falls short of a sentence: few people want a stub.
const FULL_DESCRIPTION: f32 = 80.0;
const STUB_WEIGHT: f32 = 0.1;

/// A service that search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub slot: Slot,
    /// How well its text fits the goal, in nats.
    pub relevance: f32,
    /// What constraints, history and preferences add, in nats.
    pub evidence: f32,
    /// The length of its description, in bytes.
    pub described: usize,
}

/// The chance of each candidate before any answer. It is costly to make and cheap to keep.
#[derive(Clone, Debug, Default)]
pub struct Prior {
    /// In slot order.
    pub(crate) chances: Vec<Chance>,
    /// What a service starts from when it is no candidate and an accepted topic brings it in.
    pub(crate) outsider: Chance,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chance {
    pub slot: Slot,
    pub weight: f32,
    /// Its whole search score.
    pub score: f32,
}

impl Prior {
    /// Weighs the candidates, the best of which holds the share `coverage` of the goal's words. The more of the goal a
    /// `named` topic accounts for, the less search can tell that topic's services apart, and the more evenly they share
    /// the belief.
    pub fn new(mut candidates: Vec<Candidate>, coverage: f32, ontology: &Ontology, named: &[Named]) -> Self {
        candidates.sort_unstable_by(|a, b| b.relevance.total_cmp(&a.relevance).then(a.slot.cmp(&b.slot)));
        let by_text = by_text(&candidates, MOST_TAIL - (MOST_TAIL - LEAST_TAIL) * coverage);
        let (spread, share) = spread(&candidates, &by_text, ontology, named);
        let strongest = candidates.iter().map(|candidate| candidate.evidence).fold(0.0, f32::max);
        let chance = |(candidate, text, spread): (&Candidate, &f32, f32)| Chance {
            slot: candidate.slot,
            weight: ((1.0 - share) * text + share * spread) * (candidate.evidence - strongest).exp(),
            score: candidate.relevance + candidate.evidence,
        };
        let mut chances = itertools::izip!(&candidates, &by_text, spread).map(chance).collect_vec();
        chances.sort_unstable_by_key(|chance| chance.slot);
        let last = candidates.last().zip(by_text.last());
        let outsider = last.map(|(last, text)| chance((&Candidate { evidence: 0.0, ..*last }, text, 0.0)));
        Self { chances, outsider: outsider.unwrap_or_default() }
    }

    /// Whether search put a service forward, rather than leaving it to come in with an accepted topic.
    pub fn holds(&self, slot: Slot) -> bool {
        self.chances.binary_search_by_key(&slot, |chance| chance.slot).is_ok()
    }

    /// The memory that it holds, in bytes.
    pub fn size(&self) -> usize {
        size_of_val(self.chances.as_slice())
    }
}

/// The chances that the text alone gives to candidates that are in order, best first.
fn by_text(candidates: &[Candidate], tail: f32) -> Vec<f32> {
    let best = candidates.first().map_or(0.0, |best| best.relevance);
    let by_score = shares(candidates.iter().map(|candidate| (candidate.relevance - best).exp()));
    let by_rank = shares((1..=candidates.len()).map(|rank| (rank as f32).powf(-TAIL_EXPONENT)));
    by_score.iter().zip(by_rank).map(|(score, rank)| (1.0 - tail) * score + tail * rank).collect()
}

/// The chances that the named topics give, and the share of the belief that they deserve.
fn spread(candidates: &[Candidate], by_text: &[f32], ontology: &Ontology, named: &[Named]) -> (Vec<f32>, f32) {
    let (mut weights, mut widest) = (vec![0.0; candidates.len()], 0.0_f32);
    for named in named.iter().filter(|named| named.is_broad()) {
        let topic = ontology.topic(named.topic);
        for (weight, candidate) in weights.iter_mut().zip(candidates) {
            let Some(fit) = topic.fit(candidate.slot).filter(|fit| *fit >= Fit::Stated) else { continue };
            // Evidence such as earlier use shows that a service is wanted, however little its entry says.
            let vouched_for = 1.0 - (-candidate.evidence).exp();
            let substance = (candidate.described as f32 / FULL_DESCRIPTION).max(vouched_for).clamp(STUB_WEIGHT, 1.0);
            *weight += named.share * substance * if fit >= topic.belonging() { 1.0 } else { MENTION_WEIGHT };
            widest = widest.max(named.share);
        }
    }
    let tilted = weights.iter().zip(by_text).map(|(weight, text)| weight * text.powf(SPREAD_EXPONENT));
    // The rest of a goal may point away from the topic that it names, as "rent" does from cars for sale.
    let backing: f32 = weights.iter().zip(by_text).map(|(weight, text)| weight / widest.max(f32::EPSILON) * text).sum();
    (shares(tilted), SPREAD_SHARE * widest * widest * backing.min(1.0).powf(1.0 - widest))
}

fn shares(weights: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut weights = weights.collect_vec();
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}
