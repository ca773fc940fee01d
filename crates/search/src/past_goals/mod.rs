//! Learning from past goals and the services chosen for them.
//!
//! The nearest past goals vote, and each service has a profile of all the goals that it was chosen for. Only vectors
//! and hashes are kept, so no user's words can reach another.

mod profiles;
mod votes;

use std::array::from_fn;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::Slot;
use signpost_language::embedding::{DIMENSIONS, Vector};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use self::profiles::Profiles;
use self::votes::{Ballots, Voter};
use crate::query::Origin;
use crate::{Match, Query, Ranking};

/// The most, in nats, that one user can add to a service, whatever they send.
const USER_CAP: f32 = 5.0;
/// How many different goals of one user count for one service.
const GOALS_PER_USER: usize = 3;
const TERMS_PER_GOAL: usize = 64;
/// Evidence below this many nats is not worth a reason.
const NOTABLE: f32 = 1.0;

/// A user chose a service.
pub struct Choice<'a> {
    pub user: &'a str,
    /// Nothing vouches for the user, so the choice teaches only their own searches.
    pub anonymous: bool,
    pub slot: Slot,
    pub goal: Option<&'a str>,
    /// The goal's vector. Without one, goals are compared by their words.
    pub vector: Option<Vector>,
}

/// What choices have taught so far.
#[derive(Default)]
pub struct PastGoals {
    /// The hashes of the goals that have been counted for each user and service.
    counted: FxHashMap<(u64, Slot), Vec<u64>>,
    shared: Ballots,
    /// Kept apart, so that a flood of anonymous choices pushes out no others.
    anonymous: Ballots,
    profiles: Profiles,
}

impl PastGoals {
    /// Takes in choices. One that repeats an earlier one teaches nothing.
    pub fn learn<'a>(&mut self, choices: impl IntoIterator<Item = Choice<'a>>) {
        let (mut shared, mut anonymous) = (Vec::new(), Vec::new());
        for choice in choices {
            let voter = Voter { user: xxh3_64(choice.user.as_bytes()), slot: choice.slot };
            let counted = self.counted.entry((voter.user, voter.slot)).or_insert_with(|| {
                if !choice.anonymous {
                    self.profiles.add_user(voter.slot);
                }
                Vec::new()
            });
            let Some(goal) = choice.goal.filter(|_| counted.len() < GOALS_PER_USER) else { continue };
            let terms = term_hashes(&Query::of_words(goal));
            let hash = xxh3_64(bytemuck::cast_slice(&terms));
            if terms.is_empty() || counted.contains(&hash) {
                continue;
            }
            counted.push(hash);
            let vector = choice.vector.unwrap_or_else(|| vector_of_words(&terms));
            if choice.anonymous {
                anonymous.push((voter, vector));
            } else {
                self.profiles.add_goal(voter.slot, &terms, &vector);
                shared.push((voter, vector));
            }
        }
        self.shared.add(shared);
        self.anonymous.add(anonymous);
    }

    /// Raises the services that were chosen for goals like the ranking's. It lowers none.
    pub fn weigh(&self, ranking: &mut Ranking, user: Option<&str>) {
        if self.counted.is_empty() {
            return;
        }
        let (index, query, scope) = (ranking.scorer.index, ranking.scorer.query, ranking.scorer.scope);
        let terms = term_hashes(query);
        let goal = query.vector().cloned().unwrap_or_else(|| vector_of_words(&terms));
        let mut neighbours = self.shared.near(&goal, |voter| scope.allows(voter.slot));
        if let Some(user) = user.map(|user| xxh3_64(user.as_bytes())) {
            neighbours.extend(self.anonymous.near(&goal, |voter| voter.user == user && scope.allows(voter.slot)));
        }
        let (independence, votes) = (votes::independence(&neighbours), votes::count(neighbours));
        votes.keys().for_each(|slot| ranking.admit(*slot));
        ranking.fit = ranking.fit.max(match votes.values().map(|vote| vote.close_voters).max() {
            None | Some(0) => Match::None,
            Some(1) => Match::Weak,
            Some(_) => Match::Good,
        });
        let likeness = self.profiles.likeness(&terms, &goal);
        ranking.raise_each(|slot| {
            let (users, vote) = (self.profiles.users(slot), votes.get(&slot).map_or(0.0, |vote| vote.nats));
            if users == 0 && vote == 0.0 {
                return None;
            }
            let similar = (vote + likeness(slot, index.vectors(slot).first())).max(0.0);
            let nats = independence * (similar + profiles::popularity(users)).min(USER_CAP * users.max(1) as f32);
            let reason = if similar >= NOTABLE && vote > 0.0 { "Chosen before for similar goals" } else { "" };
            Some((nats, reason.to_owned()))
        });
    }
}

/// The distinct terms that the user gave, in a fixed order.
fn term_hashes(query: &Query) -> Vec<u64> {
    let own = query.terms.iter().filter(|term| !matches!(term.origin, Origin::Related(_))).take(TERMS_PER_GOAL);
    own.map(|term| xxh3_64(term.stem.as_bytes())).sorted_unstable().collect()
}

/// A random projection, in which two texts are about as similar as their sets of terms are.
fn vector_of_words(terms: &[u64]) -> Vector {
    let mut values = [0.0; DIMENSIONS];
    for term in terms {
        let noise: [u64; DIMENSIONS / 8] = from_fn(|seed| xxh3_64_with_seed(&term.to_le_bytes(), seed as u64));
        let steps: &[i8] = bytemuck::cast_slice(&noise);
        values.iter_mut().zip(steps).for_each(|(value, step)| *value += f32::from(*step));
    }
    Vector::from_values(&values)
}
