//! The one formula that scores a service's text against a query, and the shortlist of services worth scoring.

use std::sync::Arc;

use signpost_catalog::{Catalog, Scope, Slot};

use crate::exclusions::{Exclusion, Stance};
use crate::keywords::Postings;
use crate::query::{Origin, Term};
use crate::vectors::Probe;
use crate::{Index, Query};

// These weights are in nats. They were fitted together, by a softmax over the candidates of labelled goals.

/// For BM25, divided by the square root of the query's length so that long goals do not drown their vectors.
const KEYWORDS: f32 = 1.47;
/// Keywords count this many times more for a service or a goal that has no vector.
const KEYWORDS_ALONE: f32 = 2.2;
/// For the similarity of the whole goal to the whole service.
const WHOLE_MEANING: f32 = 3.0;
/// For the best similarity of any part of the goal to any part of the service.
pub const BEST_MEANING: f32 = 10.0;
/// For similarity to the catalog as a whole, up to a limit, since a broad service serves more goals than a niche one.
const BREADTH: f32 = 9.0;
const FULL_BREADTH: f32 = 0.2;
/// For the logarithm of the description's length in bytes, between limits. A short text's vector flatters it.
const DETAIL: f32 = 0.3;
const LEAST_DETAIL: u16 = 30;
const FULL_DETAIL: u16 = 350;
const DEPRECATED: f32 = -1.5;
const DENIES_EXCLUDED: f32 = 1.5;
const OFFERS_EXCLUDED: f32 = -4.0;

/// A rewording may have the wrong sense, so its similarity counts this much less as proof that anything fits.
const REWORDING_DOUBT: f32 = 0.2;
/// A service that offers an excluded thing stays only if it holds this share of what the goal does ask for.
const SERVES_ANYWAY: f32 = 0.75;
/// A term that no service holds adds this share to the length of the query, so that the others are not overrated.
const UNKNOWN_TERM: f32 = 0.3;
/// Rarity is reckoned as if the catalog had this many more services, or in a small one every word would seem common.
const UNSEEN_SERVICES: f32 = 100.0;
/// The signs of a vector tell only roughly how near it is, so at least this many are compared in full.
const FEWEST_NEAR: usize = 500;

pub struct Scorer<'a> {
    pub index: &'a Index,
    pub catalog: &'a Catalog,
    pub query: &'a Query,
    pub scope: &'a Scope,
    /// How many services are within the scope.
    pub services: usize,
    pub clauses: Vec<Clause<'a>>,
    pub probes: Vec<Probe<'a>>,
    pub exclusions: Vec<Exclusion<'a>>,
    /// The keyword score of every slot, once a shortlist has needed them.
    keyword_scores: Vec<f32>,
}

/// A term of the query, and the services that hold it.
pub struct Clause<'a> {
    pub term: &'a Term,
    pub postings: Arc<Postings>,
    /// Whether any service within the scope holds it.
    pub known: bool,
    /// What it adds at full effect.
    pub nats: f32,
}

/// A service's text score.
pub struct Score {
    pub nats: f32,
    /// The best similarity of any part of the goal to any part of the service, if both have vectors.
    pub similarity: Option<f32>,
}

impl<'a> Scorer<'a> {
    /// Rarity is counted within the scope, so a hidden service changes no score.
    pub fn new(index: &'a Index, catalog: &'a Catalog, query: &'a Query, scope: &'a Scope) -> Self {
        let services = scope.count();
        let sees_all = services == index.keywords.len();
        let clause = |term: &'a Term| {
            let postings = index.keywords.postings(&term.stem).unwrap_or_default();
            let holders = if sees_all { postings.slots.len() } else { postings.within(scope).count() };
            let rarity = ((services as f32 + UNSEEN_SERVICES) / (holders as f32 + 0.5)).ln();
            Clause { term, postings, known: holders > 0, nats: term.weight * rarity }
        };
        let mut clauses: Vec<Clause> = query.terms.iter().map(clause).collect();
        let length = clauses
            .iter()
            .map(|clause| clause.nats.powi(2) * if clause.known { 1.0 } else { UNKNOWN_TERM })
            .sum::<f32>()
            .sqrt();
        clauses.iter_mut().for_each(|clause| clause.nats *= KEYWORDS / length.sqrt().max(1.0));
        let probes = query.vectors.iter().chain(&query.rewordings).map(Probe::new).collect();
        let exclusions = query.excluded.iter().filter_map(|phrase| Exclusion::new(phrase, &index.keywords)).collect();
        Self { index, catalog, query, scope, services, clauses, probes, exclusions, keyword_scores: Vec::new() }
    }

    /// The services within the scope that lead by keywords, by meaning or by name. Some may come up twice.
    pub fn shortlist(&mut self, depth: usize) -> Vec<Slot> {
        self.keyword_scores = vec![0.0; self.catalog.slot_count()];
        for Clause { postings, nats, .. } in &self.clauses {
            for (slot, effect) in postings.slots.iter().zip(&postings.effects) {
                self.keyword_scores[*slot as usize] += nats * effect;
            }
        }
        let depth = if self.probes.is_empty() { depth } else { depth.max(FEWEST_NEAR) };
        let mut slots = highest(&self.keyword_scores, depth, self.scope);
        for probe in &self.probes {
            let share = (depth / self.probes.len()).max(FEWEST_NEAR);
            slots.extend(self.index.vectors.near(probe, share, |slot| self.scope.allows(slot)));
        }
        slots.extend(self.query.mentions.iter().map(|mention| mention.slot));
        slots
    }

    /// A service's score, unless it is out of scope or excluded.
    pub fn score(&self, slot: Slot) -> Option<Score> {
        if !self.scope.allows(slot) {
            return None;
        }
        let traits = self.index.traits(slot);
        let named = self.query.mentions.iter().filter(|mention| mention.slot == slot).map(|mention| mention.nats);
        let nats =
            self.exclusion_score(slot)? + named.fold(0.0, f32::max) + if traits.deprecated { DEPRECATED } else { 0.0 };
        let (Some(goal), Some(service)) = (self.query.vector(), self.index.vectors(slot).first()) else {
            return Some(Score { nats: nats + KEYWORDS_ALONE * self.keyword_score(slot), similarity: None });
        };
        let whole = goal.similarity(service);
        let closest = |probe: &Probe| self.index.vectors.closest(slot, probe);
        let (stated, reworded) = self.probes.split_at(self.query.vectors.len());
        let best_stated = stated.iter().map(closest).fold(whole, f32::max);
        let best = reworded.iter().map(closest).fold(best_stated, f32::max);
        let breadth = self.index.centre.similarity(service).min(FULL_BREADTH) - FULL_BREADTH;
        let detail =
            (f32::from(traits.description_bytes.clamp(LEAST_DETAIL, FULL_DETAIL)) / f32::from(FULL_DETAIL)).ln();
        let meaning = WHOLE_MEANING * whole + BEST_MEANING * best + BREADTH * breadth + DETAIL * detail;
        Some(Score {
            nats: nats + self.keyword_score(slot) + meaning,
            similarity: Some(best_stated.max(best - REWORDING_DOUBT)),
        })
    }

    /// The clauses for the words that the user stated.
    pub fn stated(&self) -> impl Iterator<Item = &Clause<'a>> {
        self.clauses.iter().filter(|clause| clause.term.origin == Origin::Stated)
    }

    /// The share of the stated words that a service holds, each weighed by its rarity.
    pub fn coverage(&self, slot: Slot) -> f32 {
        let held = self.stated().filter(|clause| clause.postings.get(slot).is_some()).map(|clause| clause.nats);
        held.sum::<f32>() / self.stated().map(|clause| clause.nats).sum::<f32>().max(f32::MIN_POSITIVE)
    }

    fn keyword_score(&self, slot: Slot) -> f32 {
        self.keyword_scores.get(slot as usize).copied().unwrap_or_else(|| {
            self.clauses.iter().filter_map(|clause| Some(clause.nats * clause.postings.get(slot)?.0)).sum()
        })
    }

    fn exclusion_score(&self, slot: Slot) -> Option<f32> {
        let nats = |exclusion: &Exclusion| match exclusion.stance(self.catalog.get(slot)?) {
            Stance::Silent => Some(0.0),
            Stance::Denies => Some(DENIES_EXCLUDED),
            Stance::Offers => (self.coverage(slot) >= SERVES_ANYWAY).then_some(OFFERS_EXCLUDED),
        };
        self.exclusions.iter().map(nats).sum()
    }
}

/// The slots of the `count` highest positive scores within a scope. Of equal scores, the earlier slot wins.
fn highest(scores: &[f32], count: usize, scope: &Scope) -> Vec<Slot> {
    /// Scores are tested this many at a time, and most runs hold nothing of interest.
    const RUN: usize = 16;
    // Positive floats order as their bits do, so one integer orders by score and then by slot.
    let key = |score: f32, slot: Slot| u64::from(score.to_bits()) << 32 | u64::from(!slot);
    let cut = |kept: &mut Vec<u64>| {
        let first_dropped = *kept.select_nth_unstable_by_key(count, |key| !key).1;
        kept.truncate(count);
        f32::from_bits((first_dropped >> 32) as u32)
    };
    let (mut kept, mut floor) = (Vec::new(), 0.0);
    for (number, run) in scores.chunks(RUN).enumerate() {
        if run.iter().fold(false, |any, score| any | (*score > floor)) {
            // Every key is written and only a wanted one is counted, since a branch here is mispredicted half the time.
            let (mut above, mut wanted) = ([0; RUN], 0);
            for (slot, score) in ((number * RUN) as Slot..).zip(run) {
                above[wanted % RUN] = key(*score, slot);
                wanted += usize::from((*score > floor) & scope.allows(slot));
            }
            kept.extend_from_slice(&above[..wanted]);
            if kept.len() > 2 * count {
                floor = cut(&mut kept);
            }
        }
    }
    if kept.len() > count {
        cut(&mut kept);
    }
    kept.into_iter().map(|key| !(key as Slot)).collect()
}
