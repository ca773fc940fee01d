//! Counting what users do, so that no one of them decides.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::FEWEST_USERS;

/// One user's repeats of anything count up to this many times.
const MOST_REPEATS: f32 = 25.0;

/// How often something happened, and to how many users.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub count: f32,
    pub users: usize,
}

impl Tally {
    /// Whether enough users did it for it to be learned.
    pub fn is_shared(self) -> bool {
        self.users >= FEWEST_USERS
    }
}

/// Tallies the keys that `done` finds in each item, by the weights it gives them. Each item comes with its user.
pub(super) fn tally<Item, Key: Eq + Hash, Done: IntoIterator<Item = (Key, f32)>>(
    items: impl IntoIterator<Item = (u32, Item)>,
    done: impl Fn(Item) -> Done,
) -> FxHashMap<Key, Tally> {
    let mut tallies = FxHashMap::<Key, Tally>::default();
    for (_, items) in &items.into_iter().sorted_by_key(|(user, _)| *user).chunk_by(|(user, _)| *user) {
        let mut own = FxHashMap::<Key, f32>::default();
        items.flat_map(|(_, item)| done(item)).for_each(|(key, weight)| *own.entry(key).or_default() += weight);
        for (key, count) in own {
            let tally = tallies.entry(key).or_default();
            tally.count += count.min(MOST_REPEATS);
            tally.users += 1;
        }
    }
    tallies
}
