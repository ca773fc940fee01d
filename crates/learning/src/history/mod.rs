//! What users have picked: each user's latest picks, and what everyone does.

mod crowd;
mod pick;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use signpost_catalog::{Scope, Slot};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::crowd::{Crowd, Setting};
pub(crate) use self::pick::{CIRCUMSTANCES, Label, Pause, Sort, kind_name};
pub use self::pick::{Pick, Situation};
use crate::graph::{LogicalGraph, Vertex};

/// How many of a user's latest picks shape their suggestions.
const PICKS_PER_USER: usize = 1000;
/// How many of a run's latest events describe it.
const LONGEST_RUN: usize = 8;

/// The counts that features are computed from. Recording a pick and reading the counts both take bounded time.
#[derive(Default)]
pub struct History {
    users: FxHashMap<Box<str>, User>,
    pub(crate) crowd: Crowd,
    /// Everyone's Logical Graph, over the services that everyone may see.
    pub(crate) graph: LogicalGraph,
    audiences: FxHashMap<Slot, Audience>,
}

#[derive(Default)]
struct User {
    /// In order of time.
    picks: VecDeque<Pick>,
    /// For each service they used, whether they came back to it.
    returned: FxHashMap<Slot, bool>,
}

/// How many users have used a service, and how many of them more than once.
#[derive(Clone, Copy, Default)]
pub(crate) struct Audience {
    pub users: u32,
    pub returning: u32,
}

impl History {
    /// Places a pick by its time. That of an anonymous user counts for that user alone, since identities cost nothing.
    pub fn record(&mut self, name: &str, anonymous: bool, pick: Pick) {
        let user = self.users.entry(name.into()).or_default();
        let at = user.picks.partition_point(|earlier| earlier.second() <= pick.second());
        if !anonymous {
            let voter = xxh3_64(name.as_bytes());
            let (previous, next) = (at.checked_sub(1).map(|before| &user.picks[before]), user.picks.get(at));
            if let Some(next) = next {
                if let Some(previous) = previous {
                    self.crowd.remove(voter, next, Setting::after(previous, &next.situation));
                }
                self.crowd.add(voter, next, Setting::after(&pick, &next.situation));
            }
            let transitions = previous.into_iter().flat_map(|previous| Setting::after(previous, &pick.situation));
            self.crowd.add(voter, &pick, transitions.chain(Setting::around(&pick.situation)));
            if !pick.restricted {
                self.graph.add(&pick);
            }
            let audience = self.audiences.entry(pick.slot).or_default();
            let returned = user.returned.get(&pick.slot).copied();
            audience.users += u32::from(returned.is_none());
            audience.returning += u32::from(returned == Some(false));
            user.returned.insert(pick.slot, returned.is_some());
        }
        // Most visitors pick once, and the first growth would make room for four.
        user.picks.reserve_exact(usize::from(user.picks.is_empty()));
        user.picks.insert(at, pick);
        if user.picks.len() > PICKS_PER_USER {
            user.picks.pop_front();
        }
    }

    /// Whether the user has picked anything.
    pub fn knows(&self, user: &str) -> bool {
        self.users.contains_key(user)
    }

    /// The Logical Graph of one user's latest picks, or of every user's, visitors and restricted services included.
    pub fn logical_graph(&self, user: Option<&str>) -> LogicalGraph {
        let mut users: Vec<_> =
            self.users.iter().filter(|(name, _)| user.is_none_or(|user| user == &***name)).collect();
        users.sort_unstable_by_key(|(name, _)| *name);
        let mut graph = LogicalGraph::default();
        users.into_iter().flat_map(|(_, user)| &user.picks).for_each(|pick| graph.add(pick));
        graph
    }

    /// A user's picks as seen from a moment.
    pub(crate) fn past(&self, user: Option<&str>, now: Situation) -> Past<'_> {
        static NONE: VecDeque<Pick> = VecDeque::new();
        let picks = user.and_then(|user| self.users.get(user)).map_or(&NONE, |user| &user.picks);
        Past { picks, before: picks.partition_point(|pick| pick.second() <= now.second), now }
    }

    pub(crate) fn audience(&self, slot: Slot) -> Audience {
        self.audiences.get(&slot).copied().unwrap_or_default()
    }

    /// How many users each service within `scope` has, for those that have any.
    pub(crate) fn audience_sizes(&self, scope: &Scope) -> impl Iterator<Item = u32> {
        self.audiences.iter().filter(|(slot, _)| scope.allows(**slot)).map(|(_, audience)| audience.users)
    }
}

/// One user's picks, and the moment for which they are read.
pub(crate) struct Past<'a> {
    pub picks: &'a VecDeque<Pick>,
    /// How many of them lie at or before the moment. Later ones show habits, but are never the previous pick.
    pub before: usize,
    pub now: Situation,
}

impl<'a> Past<'a> {
    pub fn previous(&self) -> Option<&'a Pick> {
        self.picks.get(self.before.checked_sub(1)?)
    }

    /// Whether the previous pick was recent enough for its run of activity to be going on.
    pub fn is_in_run(&self) -> bool {
        self.previous().is_some_and(|previous| Pause::between(&previous.situation, &self.now) != Pause::Longer)
    }

    /// The same past, had the latest `count` picks not been the ones just before the moment.
    pub fn overlooking(self, count: usize) -> Self {
        Self { before: self.before.saturating_sub(count), ..self }
    }

    /// The run of activity that is still going on, earliest first.
    pub fn run(&self) -> Vec<&'a Pick> {
        let mut later = &self.now;
        let continues = |pick: &&'a Pick| {
            Pause::between(&pick.situation, std::mem::replace(&mut later, &pick.situation)) != Pause::Longer
        };
        let mut run: Vec<_> = self.picks.range(..self.before).rev().take(LONGEST_RUN).take_while(continues).collect();
        run.reverse();
        run
    }

    /// The services picked, each once, latest first.
    pub fn services(&self) -> impl Iterator<Item = Slot> {
        let mut seen = FxHashSet::default();
        self.picks.iter().rev().map(|pick| pick.slot).filter(move |slot| seen.insert(*slot))
    }

    /// How often this user went from one question to each other: the edges that leave it in their own Logical Graph.
    pub fn passes_from(&self, from: Vertex) -> FxHashMap<Vertex, u32> {
        let mut passes = FxHashMap::default();
        for pick in self.picks {
            let origins = std::iter::once(&Vertex::START).chain(&*pick.path);
            if let Some((_, to)) = origins.zip(&*pick.path).find(|(origin, _)| **origin == from) {
                *passes.entry(*to).or_default() += 1;
            }
        }
        passes
    }

    /// The settings in which everyone's picks bear on this moment.
    pub fn settings(&self) -> [Option<Setting>; 8] {
        let [any, daypart, hour, city, place, device] = Setting::around(&self.now);
        let [area, service] = self.previous().map_or([None; 2], |previous| Setting::after(previous, &self.now));
        [any, daypart, hour, city, place, device, area, service]
    }
}
