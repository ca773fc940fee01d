//! The keyword index: tantivy segments, and the score arrays read from them.
//!
//! A change adds a small segment and marks the services that it replaces as stale in the older ones. A term's postings
//! are read from all segments on its first use, and kept.

mod analysis;
mod fields;
mod postings;
mod segment;

use std::io::{Read, Write};
use std::sync::Arc;

pub use fields::Field;
use parking_lot::RwLock;
pub use postings::Postings;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use signpost_catalog::{Catalog, Entry, Slot};

use self::segment::Segment;
use crate::saved::{read_part, write_part};

/// Services are shared out between threads in segments of these sizes.
const SMALLEST_SHARE: usize = 2_000;
const LARGEST_SHARE: usize = 100_000;

#[derive(Default)]
pub struct Keywords {
    /// Oldest first.
    layers: Vec<Layer>,
    /// It holds only terms that the catalog has, so goals cannot make it grow without bound.
    postings: RwLock<FxHashMap<String, Arc<Postings>>>,
}

#[derive(Clone)]
struct Layer {
    segment: Arc<Segment>,
    /// The members that have since been changed or deleted.
    stale: FxHashSet<Slot>,
}

impl Keywords {
    /// The index after these slots changed.
    pub fn updated(&self, catalog: &Catalog, changed: &[Slot]) -> tantivy::Result<Self> {
        let mut layers = self.layers.clone();
        for layer in &mut layers {
            let members = &layer.segment.tables.members;
            layer.stale.extend(changed.iter().filter(|slot| members.binary_search_by_key(*slot, |m| m.slot).is_ok()));
        }
        // Layers that are mostly stale, or not much larger than the new one, are indexed again with it. That keeps
        // layers few, and indexes a service a logarithmic number of times.
        let mut pending = changed.to_vec();
        pending.extend(layers.extract_if(.., |layer| layer.stale.len() > layer.len()).flat_map(Layer::into_slots));
        while let Some(layer) = layers.pop_if(|layer| layer.len() < (2 * pending.len()).min(LARGEST_SHARE / 2)) {
            pending.extend(layer.into_slots());
        }
        pending.sort_unstable();
        pending.dedup();

        let entries: Vec<&Entry> = pending.iter().filter_map(|slot| catalog.get(*slot)).map(Arc::as_ref).collect();
        let share = entries.len().div_ceil(rayon::current_num_threads()).clamp(SMALLEST_SHARE, LARGEST_SHARE);
        let segments: Vec<Segment> = entries.par_chunks(share).map(Segment::build).collect::<Result<_, _>>()?;
        layers
            .extend(segments.into_iter().map(|segment| Layer { segment: segment.into(), stale: FxHashSet::default() }));
        Ok(Self { layers, ..Self::default() })
    }

    /// How many services are indexed.
    pub fn len(&self) -> usize {
        self.layers.iter().map(Layer::len).sum()
    }

    /// The services that hold a term, unless there are none.
    pub fn postings(&self, term: &str) -> Option<Arc<Postings>> {
        if let Some(postings) = self.postings.read().get(term) {
            return Some(postings.clone());
        }
        let mut uses = Vec::new();
        for layer in &self.layers {
            // The segment is in memory and was opened whole, so reading it has no cause to fail.
            layer.segment.add_uses(term, &layer.stale, &mut uses).ok()?;
        }
        let postings = (!uses.is_empty()).then(|| Arc::new(Postings::of(uses)))?;
        self.postings.write().insert(term.to_owned(), postings.clone());
        Some(postings)
    }

    /// The services whose name or id has this key.
    pub fn named(&self, key: u64) -> impl Iterator<Item = Slot> {
        self.layers
            .iter()
            .flat_map(move |layer| layer.segment.tables.names.get(key).filter(|slot| !layer.stale.contains(slot)))
    }

    /// The indexed words within `typos` edits of `word`, each with its distance. Some may be of stale services.
    pub fn spellings(&self, word: &str, typos: usize) -> impl Iterator<Item = (&str, usize)> {
        self.layers.iter().flat_map(move |layer| layer.segment.tables.vocabulary.near(word, typos))
    }

    /// Writes a part for each segment.
    pub fn save(&self, output: &mut impl Write) -> tantivy::Result<()> {
        write_part(output, &Vec::from_iter(self.layers.iter().map(|layer| &layer.stale)))?;
        self.layers.iter().try_for_each(|layer| layer.segment.save(output))
    }

    /// Reads what [`Keywords::save`] wrote.
    pub fn load(input: &mut impl Read) -> tantivy::Result<Self> {
        let stale: Vec<FxHashSet<Slot>> = read_part(input)?;
        let layers = stale.into_iter().map(|stale| Ok(Layer { segment: Segment::load(input)?.into(), stale }));
        Ok(Self { layers: layers.collect::<tantivy::Result<_>>()?, ..Self::default() })
    }
}

impl Layer {
    fn len(&self) -> usize {
        self.segment.tables.members.len() - self.stale.len()
    }

    fn into_slots(self) -> Vec<Slot> {
        self.segment.tables.members.iter().map(|member| member.slot).filter(|slot| !self.stale.contains(slot)).collect()
    }
}
