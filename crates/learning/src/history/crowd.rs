//! What everyone picks, as one bounded sample for each setting.
//!
//! A sample holds services rather than topics, so it outlives changes to the ontology, and a service that the caller
//! may not see is left out when it is read. Its size is bounded, so reading it costs the same however long the log is.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use signpost_catalog::Slot;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::pick::{Label, Pause, Pick, Situation};

const SAMPLE_SIZE: usize = 1024;
/// How many times one user can count for one service in one setting.
const VOTES_PER_USER: u64 = 8;

/// The circumstances under which picks are pooled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Setting {
    Any,
    Daypart { daypart: u8, weekend: bool },
    Hour(u16),
    City(Label),
    Place(Label),
    Device(Label),
    AfterArea(Label, Pause),
    AfterService(Slot),
}

impl Setting {
    /// The settings that a situation is in, where known.
    pub fn around(situation: &Situation) -> [Option<Self>; 6] {
        let known = |label: Label, setting: fn(Label) -> Self| label.is_known().then(|| setting(label));
        [
            Some(Self::Any),
            Some(Self::Daypart { daypart: situation.daypart(), weekend: situation.is_weekend() }),
            Some(Self::Hour(situation.minute / 60)),
            known(situation.city, Self::City),
            known(situation.place, Self::Place),
            known(situation.device, Self::Device),
        ]
    }

    /// The settings that follow from the previous pick.
    pub fn after(previous: &Pick, situation: &Situation) -> [Option<Self>; 2] {
        let pause = Pause::between(&previous.situation, situation);
        [
            previous.sort.area.is_known().then_some(Self::AfterArea(previous.sort.area, pause)),
            (pause != Pause::Longer).then_some(Self::AfterService(previous.slot)),
        ]
    }
}

/// Each sample keeps the picks with the lowest tickets, so it does not depend on the order in which they arrived.
#[derive(Default)]
pub(crate) struct Crowd {
    samples: FxHashMap<Setting, Vec<(u32, Slot)>>,
}

impl Crowd {
    pub fn add(&mut self, user: u64, pick: &Pick, settings: impl IntoIterator<Item = Option<Setting>>) {
        for setting in settings.into_iter().flatten() {
            let (sample, vote) = (self.samples.entry(setting).or_default(), vote(user, pick, setting));
            let has_place = sample.len() < SAMPLE_SIZE || sample.last().is_some_and(|last| vote < *last);
            if has_place && let Err(at) = sample.binary_search(&vote) {
                sample.truncate(SAMPLE_SIZE - 1);
                sample.insert(at, vote);
            }
        }
    }

    pub fn remove(&mut self, user: u64, pick: &Pick, settings: impl IntoIterator<Item = Option<Setting>>) {
        for setting in settings.into_iter().flatten() {
            if let Some(sample) = self.samples.get_mut(&setting)
                && let Ok(at) = sample.binary_search(&vote(user, pick, setting))
            {
                sample.remove(at);
            }
        }
    }

    pub fn sample(&self, setting: Option<Setting>) -> impl ExactSizeIterator<Item = Slot> {
        let sample = setting.and_then(|setting| self.samples.get(&setting));
        sample.map_or(&[][..], Vec::as_slice).iter().map(|(_, slot)| *slot)
    }
}

/// A user has only a few tickets for a service, which caps their weight.
fn vote(user: u64, pick: &Pick, setting: Setting) -> (u32, Slot) {
    let mut hasher = FxHasher::default();
    let which = xxh3_64_with_seed(&pick.second().to_le_bytes(), user) % VOTES_PER_USER;
    (setting, pick.slot, which).hash(&mut hasher);
    (xxh3_64_with_seed(&hasher.finish().to_le_bytes(), user) as u32, pick.slot)
}
