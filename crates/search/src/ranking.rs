//! The candidates for a goal, open to evidence from elsewhere.

use rustc_hash::FxHashMap;
use signpost_catalog::Slot;

use crate::scorer::Scorer;
use crate::{Match, explanation, fit};

/// Services with their scores. They start best first, and are in that order again after [`Ranking::sort`].
pub struct Ranking<'a> {
    /// How well the catalog serves the goal.
    pub fit: Match,
    pub(crate) scorer: Scorer<'a>,
    candidates: Vec<Candidate>,
    /// Where each candidate is. It is filled when first needed, and emptied when they move.
    positions: FxHashMap<Slot, usize>,
    reasons: Vec<(Slot, String)>,
}

/// A service that may be the one wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub slot: Slot,
    /// The natural logarithm of its likelihood, up to a constant.
    pub score: f32,
    /// The part of `score` that did not come from the service's text.
    pub evidence: f32,
}

impl<'a> Ranking<'a> {
    pub(crate) fn of(scorer: Scorer<'a>, slots: &[Slot], depth: usize) -> Self {
        let mut slots = slots.to_vec();
        slots.sort_unstable();
        slots.dedup();
        let (mut candidates, mut similarity) = (Vec::with_capacity(slots.len()), None);
        for (slot, score) in slots.into_iter().filter_map(|slot| Some((slot, scorer.score(slot)?))) {
            candidates.push(Candidate { slot, score: score.nats, evidence: 0.0 });
            similarity = if score.similarity > similarity { score.similarity } else { similarity };
        }
        sort(&mut candidates);
        candidates.truncate(depth);
        let fit = fit::judge(&scorer, &candidates, similarity);
        Self { fit, scorer, candidates, positions: FxHashMap::default(), reasons: Vec::new() }
    }

    /// The candidates.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The score of a service's text, whether or not it is a candidate, unless it is out of scope or excluded.
    pub fn score_of(&self, slot: Slot) -> Option<f32> {
        self.scorer.score(slot).map(|score| score.nats)
    }

    /// The share of the goal's words that a service holds, each weighed by its rarity.
    pub fn coverage_of(&self, slot: Slot) -> f32 {
        self.scorer.coverage(slot)
    }

    /// The length of a service's description.
    pub fn description_bytes(&self, slot: Slot) -> usize {
        self.scorer.index.traits(slot).description_bytes.into()
    }

    /// The highest score of any candidate's text.
    pub fn best_text_score(&self) -> f32 {
        self.candidates.iter().map(|each| each.score - each.evidence).reduce(f32::max).unwrap_or(0.0)
    }

    /// Adds evidence for a service, or against it, [admitting](Self::admit) it if need be. An empty reason is not shown.
    pub fn raise(&mut self, slot: Slot, nats: f32, reason: impl Into<String>) {
        self.admit(slot);
        if let Some(position) = self.positions.get(&slot) {
            self.add(*position, nats, reason.into());
        }
    }

    /// Makes a service a candidate at the score of its text, unless it is one already, out of scope or excluded.
    pub fn admit(&mut self, slot: Slot) {
        if self.positions.is_empty() {
            self.positions.extend(self.candidates.iter().map(|each| each.slot).zip(0..));
        }
        if !self.positions.contains_key(&slot)
            && let Some(score) = self.score_of(slot)
        {
            self.positions.insert(slot, self.candidates.len());
            self.candidates.push(Candidate { slot, score, evidence: 0.0 });
        }
    }

    /// Adds to each candidate the evidence and the reason that `weigh` gives for it, if any.
    pub fn raise_each(&mut self, mut weigh: impl FnMut(Slot) -> Option<(f32, String)>) {
        for position in 0..self.candidates.len() {
            if let Some((nats, reason)) = weigh(self.candidates[position].slot) {
                self.add(position, nats, reason);
            }
        }
    }

    /// Puts the best first again.
    pub fn sort(&mut self) {
        sort(&mut self.candidates);
        self.positions.clear();
    }

    /// Why a service fits, in plain sentences.
    pub fn why(&self, slot: Slot) -> Vec<String> {
        let added = self.reasons.iter().filter(|(owner, _)| *owner == slot).map(|(_, reason)| reason.clone());
        explanation::why(&self.scorer, slot).into_iter().chain(added).collect()
    }

    /// The positions of at most `count` of a service's operations that fit the goal, best first.
    pub fn best_operations(&self, slot: Slot, count: usize) -> Vec<usize> {
        explanation::best_operations(&self.scorer, slot, count)
    }

    fn add(&mut self, position: usize, nats: f32, reason: String) {
        let candidate = &mut self.candidates[position];
        candidate.score += nats;
        candidate.evidence += nats;
        if !reason.is_empty() {
            self.reasons.push((candidate.slot, reason));
        }
    }
}

fn sort(candidates: &mut [Candidate]) {
    candidates.sort_unstable_by(|left, right| right.score.total_cmp(&left.score).then(left.slot.cmp(&right.slot)));
}
