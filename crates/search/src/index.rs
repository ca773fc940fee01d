//! Everything that search keeps about a catalog.

use std::io::{Read, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use signpost_catalog::{Catalog, Scope, Service, Slot};
use signpost_language::embedding::{DIMENSIONS, Vector};
use signpost_language::words;

use crate::keywords::Keywords;
use crate::saved::{read_part, write_part};
use crate::scorer::Scorer;
use crate::vectors::{SLOTS_PER_BLOCK, Vectors};
use crate::{Query, Ranking};

/// Starts the saved form. Change it whenever the analyser, the field weights or the layout change.
const FORMAT: u32 = 3;

/// An immutable index in memory. A change makes a new one that shares what is unchanged.
#[derive(Clone, Default)]
pub struct Index {
    pub(crate) keywords: Arc<Keywords>,
    pub(crate) vectors: Vectors,
    traits: Arc<Vec<Traits>>,
    pub(crate) centre: Centre,
}

/// What scoring needs to know of a service, kept apart from its record so that it is quick to read.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Traits {
    pub description_bytes: u16,
    pub deprecated: bool,
    public: bool,
}

/// The mean vector of the services that anyone may see.
#[derive(Clone)]
pub(crate) struct Centre {
    sum: [f64; DIMENSIONS],
    count: f64,
    direction: Vector,
    length: f32,
}

/// The index could not be built or read.
#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error("the keyword index failed: {0}")]
    Keywords(#[from] tantivy::TantivyError),
    #[error(transparent)]
    Saved(#[from] std::io::Error),
    #[error("the saved index is of another format")]
    Format,
}

impl Index {
    /// Indexes the words of a catalog. Vectors follow through [`Index::with_vectors`].
    pub fn build(catalog: &Catalog) -> Result<Self, IndexError> {
        Self::default().updated(catalog, &catalog.entries().map(|entry| entry.slot).collect::<Vec<_>>())
    }

    /// The index after these slots changed. They lose their vectors.
    pub fn updated(&self, catalog: &Catalog, changed: &[Slot]) -> Result<Self, IndexError> {
        let embedded = changed.iter().filter(|slot| self.has_vectors(**slot));
        let mut next = self.with_vectors(embedded.map(|slot| (*slot, Vec::new())).collect());
        next.keywords = Arc::new(self.keywords.updated(catalog, changed)?);
        let traits = Arc::make_mut(&mut next.traits);
        traits.resize(catalog.slot_count(), Traits::default());
        for entry in changed.iter().filter_map(|slot| catalog.get(*slot)) {
            traits[entry.slot as usize] = Traits::of(&entry.service);
        }
        Ok(next)
    }

    /// The index with the vectors of each slot's [`passages`](crate::passages), in their order.
    pub fn with_vectors(&self, vectors: Vec<(Slot, Vec<Vector>)>) -> Self {
        let public = vectors.iter().filter(|(slot, _)| self.traits(*slot).public);
        let leaving = public.clone().filter_map(|(slot, _)| self.vectors(*slot).first());
        let centre = self.centre.moved(leaving, public.filter_map(|(_, vectors)| vectors.first()));
        let mut next = Self { centre, ..self.clone() };
        next.vectors.set(vectors);
        next
    }

    /// The `depth` services within a scope that fit a query best, best first.
    pub fn rank<'a>(&'a self, catalog: &'a Catalog, query: &'a Query, scope: &'a Scope, depth: usize) -> Ranking<'a> {
        let mut scorer = Scorer::new(self, catalog, query, scope);
        let shortlist = scorer.shortlist(depth);
        Ranking::of(scorer, &shortlist, depth)
    }

    /// The same scores for these services alone, without a search for others.
    pub fn rank_slots<'a>(
        &'a self,
        catalog: &'a Catalog,
        query: &'a Query,
        scope: &'a Scope,
        slots: &[Slot],
    ) -> Ranking<'a> {
        Ranking::of(Scorer::new(self, catalog, query, scope), slots, slots.len())
    }

    /// The vectors of a service. The first stands for the whole of it.
    pub fn vectors(&self, slot: Slot) -> &[Vector] {
        self.vectors.get(slot)
    }

    /// Whether a service has been given its vectors.
    pub fn has_vectors(&self, slot: Slot) -> bool {
        !self.vectors(slot).is_empty()
    }

    /// A test of whether a service's text holds a word in any form.
    pub fn holder_test(&self, word: &str) -> impl Fn(Slot) -> bool + use<> {
        let postings = words::term(word).and_then(|term| self.keywords.postings(&term)).unwrap_or_default();
        move |slot| postings.get(slot).is_some()
    }

    /// Writes the index in small parts, so that neither saving nor loading needs a second copy of it in memory.
    pub fn save(&self, output: &mut impl Write) -> Result<(), IndexError> {
        write_part(output, &FORMAT)?;
        write_part(output, &self.traits)?;
        self.keywords.save(output)?;
        for first in (0..self.traits.len() as Slot).step_by(SLOTS_PER_BLOCK) {
            let vectors = (first..).take(SLOTS_PER_BLOCK).map(|slot| (slot, self.vectors(slot)));
            write_part(output, &Vec::from_iter(vectors.filter(|(_, own)| !own.is_empty())))?;
        }
        Ok(())
    }

    /// Reads what [`Index::save`] of this version wrote.
    pub fn load(input: &mut impl Read) -> Result<Self, IndexError> {
        if read_part::<u32>(input)? != FORMAT {
            return Err(IndexError::Format);
        }
        let mut index = Self { traits: read_part(input)?, keywords: Keywords::load(input)?.into(), ..Self::default() };
        for _ in 0..index.traits.len().div_ceil(SLOTS_PER_BLOCK) {
            index = index.with_vectors(read_part(input)?);
        }
        Ok(index)
    }

    pub(crate) fn traits(&self, slot: Slot) -> Traits {
        self.traits.get(slot as usize).copied().unwrap_or_default()
    }
}

impl Traits {
    fn of(service: &Service) -> Self {
        Self {
            description_bytes: service.description.len().try_into().unwrap_or(u16::MAX),
            deprecated: service.deprecated,
            public: service.groups.is_empty(),
        }
    }
}

impl Default for Centre {
    fn default() -> Self {
        Self::of([0.0; DIMENSIONS], 0.0)
    }
}

impl Centre {
    /// A vector's mean similarity to the services.
    pub fn similarity(&self, vector: &Vector) -> f32 {
        self.direction.similarity(vector) * self.length
    }

    fn moved<'a>(&self, leaving: impl Iterator<Item = &'a Vector>, joining: impl Iterator<Item = &'a Vector>) -> Self {
        let (mut sum, mut count) = (self.sum, self.count);
        for (vector, sign) in leaving.map(|vector| (vector, -1.0)).chain(joining.map(|vector| (vector, 1.0))) {
            sum.iter_mut().zip(vector.values()).for_each(|(sum, value)| *sum += sign * f64::from(value));
            count += sign;
        }
        Self::of(sum, count)
    }

    fn of(sum: [f64; DIMENSIONS], count: f64) -> Self {
        let mean = sum.map(|sum| (sum / count.max(1.0)) as f32);
        let length = mean.iter().map(|value| value * value).sum::<f32>().sqrt();
        Self { sum, count, direction: Vector::from_values(&mean), length }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use signpost_catalog::{Entry, Filter, Groups, Operation};

    use super::*;

    const TEXT: &str = "((tide|tables|harbour|boat|renewPermit|map) ){0,6}";

    fn any_change() -> impl Strategy<Value = (Slot, Option<Entry>)> {
        (0..40u32, proptest::option::weighted(0.8, (TEXT, TEXT, vec(TEXT, 0..3)))).prop_map(|(slot, texts)| {
            let service = texts.map(|(name, description, operations)| {
                let operations =
                    operations.into_iter().map(|name| Operation { name, ..Operation::default() }).collect();
                Service { id: slot.to_string(), name, description, operations, ..Service::default() }
            });
            (slot, service.map(|service| Entry { slot, source: Arc::default(), service }))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(12))]
        #[test]
        fn edited_saved_and_rebuilt_indexes_rank_alike(batches in vec(vec(any_change(), 1..12), 1..8), goal in TEXT) {
            let (mut catalog, mut edited) = (Catalog::default(), Index::default());
            for batch in batches {
                let changed: Vec<Slot> = batch.iter().map(|(slot, _)| *slot).collect();
                catalog = catalog.updated(batch);
                edited = edited.updated(&catalog, &changed)?;
            }
            let (query, scope) = (Query::of_words(&goal), catalog.scope(&Groups::All, &Filter::default()));
            let best = |index: &Index| index.rank(&catalog, &query, &scope, 5).candidates().to_vec();
            let rebuilt = Index::build(&catalog)?;
            prop_assert_eq!(best(&edited), best(&rebuilt));
            let mut saved = Vec::new();
            edited.save(&mut saved)?;
            prop_assert_eq!(best(&Index::load(&mut &saved[..])?), best(&rebuilt));

            let scanned = rebuilt.rank_slots(&catalog, &query, &scope, &Vec::from_iter(scope.slots()));
            let matching = scanned.candidates().iter().filter(|candidate| candidate.score > 0.0);
            prop_assert_eq!(best(&rebuilt), Vec::from_iter(matching.take(5).copied()));
        }
    }

    #[test]
    fn vectors_are_saved_and_any_damage_is_noticed() {
        let catalog = Catalog::of([Service { name: "tide tables".to_owned(), ..Service::default() }]);
        let (vector, mut saved) = (Vector::from_values(&std::array::from_fn(|at| at as f32)), Vec::new());
        Index::build(&catalog).unwrap().with_vectors(vec![(0, vec![vector.clone()])]).save(&mut saved).unwrap();
        assert_eq!(Index::load(&mut &saved[..]).unwrap().vectors(0), [vector]);
        for at in (0..saved.len()).step_by(7) {
            let mut flipped = saved.clone();
            flipped[at] ^= 1;
            assert!(Index::load(&mut &flipped[..]).is_err() && Index::load(&mut &saved[..at]).is_err());
        }
    }

    #[test]
    fn another_format_is_refused() {
        let mut saved = Vec::new();
        write_part(&mut saved, &(FORMAT + 1)).unwrap();
        assert!(matches!(Index::load(&mut &saved[..]), Err(IndexError::Format)));
    }
}
