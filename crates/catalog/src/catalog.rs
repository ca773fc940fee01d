//! The services in memory, found by slot or by id.

use std::sync::Arc;

use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use crate::copies::Families;
use crate::{Filter, Groups, Scope, Service};

/// A service's permanent number. The store gives each id one, so it is the same on every replica and outlives edits
/// and deletion. Slots are dense from zero, which lets derived data live in plain arrays.
pub type Slot = u32;

/// A service as the catalog holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub slot: Slot,
    /// The name of the source that owns it.
    pub source: String,
    pub service: Service,
}

/// An immutable set of services. A change makes a new catalog that shares the unchanged entries.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    entries: Vec<Option<Arc<Entry>>>,
    slots: FxHashMap<Arc<str>, Slot>,
    restricted: Vec<Slot>,
    public: Scope,
    families: Families,
}

impl Catalog {
    /// Numbers `services` from zero in the order given, for use without a store.
    pub fn of(services: impl IntoIterator<Item = Service>) -> Self {
        let entry = |(slot, service)| (slot, Some(Entry { slot, source: String::new(), service }));
        Self::default().updated((0..).zip(services).map(entry))
    }

    /// The catalog after each slot takes its new entry, or is emptied.
    pub fn updated(&self, changes: impl IntoIterator<Item = (Slot, Option<Entry>)>) -> Self {
        let (mut entries, mut slots) = (self.entries.clone(), self.slots.clone());
        let mut changed = Vec::new();
        for (slot, entry) in changes {
            changed.push(slot);
            if entries.len() <= slot as usize {
                entries.resize(slot as usize + 1, None);
            }
            if let Some(old) = &entries[slot as usize] {
                slots.remove(old.service.id.as_str());
            }
            if let Some(new) = &entry {
                slots.insert(new.service.id.as_str().into(), slot);
            }
            entries[slot as usize] = entry.map(Arc::new);
        }
        let (public, restricted): (Vec<Slot>, Vec<Slot>) =
            entries.iter().flatten().partition_map(|entry| match entry.service.groups.is_empty() {
                true => Either::Left(entry.slot),
                false => Either::Right(entry.slot),
            });
        let families = self.families.updated(&entries, &changed);
        Self { public: Scope::of(entries.len(), public), restricted, entries, slots, families }
    }

    /// The entry in a slot, unless it was deleted.
    pub fn get(&self, slot: Slot) -> Option<&Arc<Entry>> {
        self.entries.get(slot as usize)?.as_ref()
    }

    /// The entry with this id.
    pub fn find(&self, id: &str) -> Option<&Arc<Entry>> {
        self.get(*self.slots.get(id)?)
    }

    /// The copies and versions of one API that lie within `scope`, the slot's own included. The one to show is first.
    pub fn copies<'a>(&'a self, slot: Slot, scope: &'a Scope) -> impl Iterator<Item = &'a Arc<Entry>> {
        self.families.of(slot).filter(|slot| scope.allows(*slot)).filter_map(|slot| self.get(slot))
    }

    /// Every entry, in slot order.
    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> + Clone {
        self.entries.iter().flatten()
    }

    /// How many services there are.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there are no services.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The length of an array that any slot can index.
    pub fn slot_count(&self) -> usize {
        self.entries.len()
    }

    /// The services that a caller in `groups` may see and that pass `filter`.
    pub fn scope(&self, groups: &Groups, filter: &Filter) -> Scope {
        let admitted = |slot: &Slot| self.get(*slot).is_some_and(|entry| groups.admit(&entry.service));
        let visible = self.public.with(self.restricted.iter().copied().filter(admitted));
        if filter.is_empty() {
            return visible;
        }
        let passes = |slot: &Slot| self.get(*slot).is_some_and(|entry| filter.accepts(entry));
        Scope::of(self.slot_count(), visible.slots().filter(passes))
    }
}
