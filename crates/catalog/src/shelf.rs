//! A run of neighbouring slots. An edit copies one shelf and shares the others, along with what they have worked out.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::facts::{self, Condition, Fact};
use crate::scope::ones;
use crate::{Entry, Groups, Predicate};

pub(crate) const SLOTS_PER_SHELF: usize = 1024;

/// One bit for each place on a shelf.
type Bits = [u64; SLOTS_PER_SHELF / 64];

#[derive(Debug)]
pub(crate) struct Shelf {
    pub entries: Vec<Option<Arc<Entry>>>,
    /// Each list of groups that services here are restricted to, with those services.
    audiences: OnceLock<Vec<(Vec<String>, Bits)>>,
    /// In order, each with the place of its service. They wait for the first request that has a filter.
    facts: OnceLock<Vec<(Fact, usize)>>,
}

impl Shelf {
    pub fn new(entries: Vec<Option<Arc<Entry>>>) -> Self {
        Self { entries, audiences: OnceLock::new(), facts: OnceLock::new() }
    }

    /// The services that `groups` may see, and that meet every condition and the further test.
    pub fn select(&self, groups: &Groups, conditions: &[Condition], also: Option<&Predicate>) -> Bits {
        let mut selected = Bits::default();
        for (_, members) in self.audiences().iter().filter(|(audience, _)| groups.are_among(audience)) {
            selected.iter_mut().zip(members).for_each(|(word, members)| *word |= members);
        }
        for condition in conditions {
            selected.iter_mut().zip(self.meeting(condition)).for_each(|(word, meeting)| *word &= meeting);
        }
        let Some(test) = also else { return selected };
        bits(
            ones(selected)
                .filter(|place| self.entries[*place].as_ref().is_some_and(|entry| test.holds(&entry.service))),
        )
    }

    fn meeting(&self, condition: &Condition) -> Bits {
        let facts = self.facts();
        let within = condition.iter().flat_map(|range| {
            let first = facts.partition_point(|(fact, _)| fact < range.start());
            facts[first..].iter().take_while(|(fact, _)| fact <= range.end())
        });
        bits(within.map(|(_, place)| *place))
    }

    fn audiences(&self) -> &[(Vec<String>, Bits)] {
        self.audiences.get_or_init(|| {
            let mut places = FxHashMap::<&[String], Vec<usize>>::default();
            self.placed().for_each(|(place, entry)| places.entry(&entry.service.groups).or_default().push(place));
            places.into_iter().map(|(audience, places)| (audience.to_vec(), bits(places))).collect()
        })
    }

    fn facts(&self) -> &[(Fact, usize)] {
        self.facts.get_or_init(|| {
            let mut all = Vec::new();
            self.placed().for_each(|(place, entry)| facts::each(entry, |fact| all.push((fact, place))));
            all.sort_unstable_by_key(|(fact, _)| *fact);
            all.shrink_to_fit();
            all
        })
    }

    fn placed(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter_map(|(place, entry)| Some((place, entry.as_deref()?)))
    }
}

fn bits(places: impl IntoIterator<Item = usize>) -> Bits {
    let mut bits = Bits::default();
    places.into_iter().for_each(|place| bits[place / 64] |= 1 << (place % 64));
    bits
}
