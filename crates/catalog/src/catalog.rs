//! The services in memory, found by slot or by id.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use crate::copies::Families;
use crate::shelf::{SLOTS_PER_SHELF, Shelf};
use crate::{Filter, Groups, Scope, Service, facts};

/// A service's permanent number. The store gives each id one, so it is the same on every replica and outlives edits
/// and deletion. Slots are dense from zero, which lets derived data live in plain arrays.
pub type Slot = u32;

/// A service as the catalog holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub slot: Slot,
    /// The name of the source that owns it.
    pub source: Arc<str>,
    pub service: Service,
}

/// An immutable set of services. A change makes a new catalog that shares what is unchanged.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    shelves: Vec<Arc<Shelf>>,
    slot_count: usize,
    /// Each slot in use, under the hash of its id. The hash is kept so that the table grows without reading entries.
    by_id: HashTable<(u32, Slot)>,
    hasher: RandomState,
    families: Families,
}

impl Catalog {
    /// Numbers `services` from zero in the order given, for use without a store.
    pub fn of(services: impl IntoIterator<Item = Service>) -> Self {
        let entry = |(slot, service)| (slot, Some(Entry { slot, source: Arc::default(), service }));
        Self::default().updated((0..).zip(services).map(entry))
    }

    /// The catalog after each slot takes its new entry, or is emptied.
    pub fn updated(&self, changes: impl IntoIterator<Item = (Slot, Option<Entry>)>) -> Self {
        let (mut shelves, mut by_id) = (self.shelves.clone(), self.by_id.clone());
        let (mut restocked, mut changed) = (FxHashMap::default(), Vec::new());
        for (slot, entry) in changes {
            changed.push(slot);
            let number = slot as usize / SLOTS_PER_SHELF;
            if shelves.len() <= number {
                shelves.resize(number + 1, Arc::new(Shelf::new(vec![None; SLOTS_PER_SHELF])));
            }
            let entries = restocked.entry(number).or_insert_with(|| shelves[number].entries.clone());
            let place = &mut entries[slot as usize % SLOTS_PER_SHELF];
            if let Some(old) = place.as_ref().map(|old| (self.hash(&old.service.id), slot))
                && let Ok(found) = by_id.find_entry(widened(&old), |listed| *listed == old)
            {
                found.remove();
            }
            if let Some(new) = entry.as_ref().map(|new| (self.hash(&new.service.id), slot)) {
                by_id.insert_unique(widened(&new), new, widened);
            }
            *place = entry.map(Arc::new);
        }
        for (number, entries) in restocked {
            shelves[number] = Arc::new(Shelf::new(entries));
        }
        let slot_count = changed.iter().map(|slot| *slot as usize + 1).fold(self.slot_count, usize::max);
        let next = Self { shelves, slot_count, by_id, hasher: self.hasher.clone(), families: Families::default() };
        Self { families: self.families.updated(&next, &changed), ..next }
    }

    /// The entry in a slot, unless it was deleted.
    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&Arc<Entry>> {
        self.shelves.get(slot as usize / SLOTS_PER_SHELF)?.entries[slot as usize % SLOTS_PER_SHELF].as_ref()
    }

    /// The entry with this id.
    pub fn find(&self, id: &str) -> Option<&Arc<Entry>> {
        let candidates = self.by_id.iter_hash(widened(&(self.hash(id), 0)));
        candidates.filter_map(|(_, slot)| self.get(*slot)).find(|entry| entry.service.id == id)
    }

    /// The copies and versions of one API that lie within `scope`, the slot's own included. The one to show is first.
    pub fn copies<'a>(&'a self, slot: Slot, scope: &'a Scope) -> impl Iterator<Item = &'a Arc<Entry>> {
        self.families.of(slot).filter(|slot| scope.allows(*slot)).filter_map(|slot| self.get(slot))
    }

    /// Every entry, in slot order.
    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> + Clone {
        self.shelves.iter().flat_map(|shelf| &shelf.entries).flatten()
    }

    /// How many services there are.
    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    /// Whether there are no services.
    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    /// The length of an array that any slot can index.
    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    /// The services that a caller in `groups` may see and that pass `filter`.
    pub fn scope(&self, groups: &Groups, filter: &Filter) -> Scope {
        let conditions = facts::conditions(filter);
        let selected = self.shelves.iter().map(|shelf| shelf.select(groups, &conditions, filter.also.as_ref()));
        Scope::new(selected.collect::<Vec<_>>().as_flattened())
    }

    fn hash(&self, id: &str) -> u32 {
        self.hasher.hash_one(id) as u32
    }
}

/// The table reads both ends of a 64-bit hash.
fn widened((hash, _): &(u32, Slot)) -> u64 {
    u64::from(*hash) << 32 | u64::from(*hash)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::Values;

    fn any_change() -> impl Strategy<Value = (Slot, Option<Entry>)> {
        (0..30u32, proptest::option::of((vec("[ab]", 0..2), vec("[ab]", 0..2)))).prop_map(|(number, labels)| {
            let slot = number * 111;
            let service =
                labels.map(|(tags, groups)| Service { id: slot.to_string(), tags, groups, ..Service::default() });
            (slot, service.map(|service| Entry { slot, source: Arc::default(), service }))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]
        #[test]
        fn an_edited_catalog_agrees_with_a_plain_map(batches in vec(vec(any_change(), 1..20), 1..6)) {
            let (mut catalog, mut plain) = (Catalog::default(), BTreeMap::new());
            let groups = Groups::Only(vec!["a".into()]);
            let filter = Filter { tag: Values::One("b".into()), ..Filter::default() };
            for batch in batches {
                plain.extend(batch.clone());
                catalog = catalog.updated(batch);
                prop_assert_eq!(catalog.len(), plain.values().flatten().count());
                for (slot, entry) in &plain {
                    prop_assert_eq!(catalog.find(&slot.to_string()).map(Arc::as_ref), entry.as_ref());
                }
                let passes = |entry: &&Entry| groups.admit(&entry.service) && entry.service.tags == ["b"];
                let expected = Vec::from_iter(plain.values().flatten().filter(passes).map(|entry| entry.slot));
                prop_assert_eq!(Vec::from_iter(catalog.scope(&groups, &filter).slots()), expected);
            }
        }
    }
}
