//! A term's effect on every service that holds it, as plain arrays.

use signpost_catalog::{Scope, Slot};

use super::Field;
use super::fields::saturate;
use super::segment::Use;

/// The services that hold a term, in slot order.
#[derive(Default)]
pub struct Postings {
    pub slots: Vec<Slot>,
    /// The term's effect on each, from 0 to 1.
    pub effects: Vec<f32>,
    /// The most telling field that holds it in each.
    fields: Vec<Field>,
    /// Its uses in the operations of services that have several, in slot order.
    operations: Vec<(Slot, u32, Field)>,
}

impl Postings {
    /// Sums uses by service. Each service's uses must come in the order of their fields.
    pub(super) fn of(mut uses: Vec<Use>) -> Self {
        uses.sort_by_key(|each| each.slot);
        let by_service = uses.chunk_by(|left, right| left.slot == right.slot);
        let count = by_service.clone().count();
        let (slots, effects, fields) =
            (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
        let mut postings = Self { slots, effects, fields, operations: Vec::new() };
        for uses in by_service {
            postings.slots.push(uses[0].slot);
            postings.fields.push(uses[0].field);
            postings.effects.push(saturate(uses.iter().map(|each| each.count).sum()));
        }
        postings.operations = uses.iter().filter_map(|each| Some((each.slot, each.operation?, each.field))).collect();
        postings.operations.shrink_to_fit();
        postings
    }

    /// The term's effect on a service, and the most telling field that holds it.
    pub fn get(&self, slot: Slot) -> Option<(f32, Field)> {
        self.slots.binary_search(&slot).ok().map(|at| (self.effects[at], self.fields[at]))
    }

    /// The services within a scope that hold the term.
    pub fn within(&self, scope: &Scope) -> impl Iterator<Item = Slot> {
        self.slots.iter().copied().filter(|slot| scope.allows(*slot))
    }

    /// Whether the name of a service within a scope holds the term.
    pub fn names_any(&self, scope: &Scope) -> bool {
        self.slots.iter().zip(&self.fields).any(|(slot, field)| *field == Field::Name && scope.allows(*slot))
    }

    /// The term's effect on each operation of a service that has several. An operation may come up more than once.
    pub fn operations(&self, slot: Slot) -> impl Iterator<Item = (usize, f32)> {
        let first = self.operations.partition_point(|(owner, ..)| *owner < slot);
        let own = self.operations[first..].iter().take_while(move |(owner, ..)| *owner == slot);
        own.map(|(_, operation, field)| (*operation as usize, saturate(field.weight(0))))
    }
}
