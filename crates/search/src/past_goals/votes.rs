//! The vote of the past goals that are nearest to a new one.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::Slot;
use signpost_language::embedding::Vector;

use super::USER_CAP;
use crate::vectors::{Probe, Vectors};

/// Beyond this many goals, each new one takes the place of the oldest.
const CAPACITY: usize = 200_000;
const SHORTLIST: usize = 400;
const NEIGHBOURS: usize = 50;
/// A goal has no vote at the first similarity, and a whole one at the second.
const UNRELATED: f32 = 0.3;
const CLOSE: f32 = 0.7;
/// A vote counts e times less for each such step of similarity below the nearest goal's.
const FALL_OFF: f32 = 0.05;
/// The nats for a share of the vote are `VOTE * ln(1 + share / SMALL_SHARE)`.
const VOTE: f32 = 2.3;
const SMALL_SHARE: f32 = 0.03;

/// Goals this similar are the same goal.
const SAME: f32 = 0.97;
/// The share of the evidence that is left when every neighbour is the same goal.
const KEPT_IF_REPEATED: f32 = 0.3;

/// Who chose what.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Voter {
    pub user: u64,
    pub slot: Slot,
}

/// The latest goals, each with who chose what for it.
#[derive(Default)]
pub struct Ballots {
    voters: Vec<Voter>,
    /// By position in `voters`.
    goals: Vectors,
    added: usize,
}

/// The outcome for one service.
pub struct Vote {
    pub nats: f32,
    /// How many users chose it for much the same goal.
    pub close_voters: usize,
}

impl Ballots {
    pub fn add(&mut self, ballots: Vec<(Voter, Vector)>) {
        let place = |(voter, goal)| {
            let position = self.added % CAPACITY;
            self.added += 1;
            match self.voters.get_mut(position) {
                Some(oldest) => *oldest = voter,
                None => self.voters.push(voter),
            }
            (position as Slot, vec![goal])
        };
        let placed = ballots.into_iter().map(place).collect();
        self.goals.set(placed);
    }

    /// The admitted voters whose goals are related to `goal`, each with the similarity.
    pub fn near(&self, goal: &Vector, admits: impl Fn(Voter) -> bool + Sync) -> Vec<(Voter, f32)> {
        if self.voters.is_empty() {
            return Vec::new();
        }
        let (probe, voter) = (Probe::new(goal), |position: Slot| self.voters[position as usize]);
        let shortlist = self.goals.near(&probe, SHORTLIST, |position| admits(voter(position)));
        let measured =
            shortlist.into_iter().rev().map(|position| (voter(position), self.goals.closest(position, &probe)));
        measured.filter(|(_, similarity)| *similarity > UNRELATED).collect()
    }
}

/// How much of the evidence from past goals to keep, from 0 to 1.
///
/// Votes, profiles and popularity each see a different side of a new goal. For a goal that was stated many times they
/// all count the same choices, and their sum would make the commonest choice look certain.
pub fn independence(neighbours: &[(Voter, f32)]) -> f32 {
    let repeats = neighbours.iter().filter(|(_, similarity)| *similarity >= SAME).take(NEIGHBOURS).count();
    1.0 - (1.0 - KEPT_IF_REPEATED) * repeats as f32 / NEIGHBOURS as f32
}

/// Each user votes once for a service, with the nearest of their goals.
pub fn count(mut neighbours: Vec<(Voter, f32)>) -> FxHashMap<Slot, Vote> {
    neighbours.sort_by(|left, right| right.1.total_cmp(&left.1));
    let nearest: Vec<_> = neighbours.into_iter().unique_by(|(voter, _)| *voter).take(NEIGHBOURS).collect();
    let weight = |similarity: &f32| ((similarity - nearest[0].1) / FALL_OFF).exp();
    let total: f32 = nearest.iter().map(|(_, similarity)| weight(similarity)).sum();
    let tally = |similarities: Vec<f32>| {
        let share = similarities.iter().map(weight).sum::<f32>() / total;
        let voters: f32 = similarities.iter().map(|each| ((each - UNRELATED) / (CLOSE - UNRELATED)).min(1.0)).sum();
        let nats = (VOTE * (share / SMALL_SHARE).ln_1p()).min(USER_CAP * voters);
        Vote { nats, close_voters: similarities.iter().filter(|similarity| **similarity >= CLOSE).count() }
    };
    let by_service = nearest.iter().map(|(voter, similarity)| (voter.slot, *similarity)).into_group_map();
    by_service.into_iter().map(|(slot, similarities)| (slot, tally(similarities))).collect()
}
