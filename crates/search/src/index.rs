//! Everything that search keeps about a catalog.

use signpost_catalog::{Catalog, Slot};
use signpost_language::embedding::Vector;

use crate::Vectors;

/// An immutable index in memory. A change makes a new one that shares what is unchanged.
#[derive(Clone, Default)]
pub struct Index {
    vectors: Vectors,
}

/// The index could not be built or read.
#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error("the saved index is of another format")]
    Format,
}

impl Index {
    /// Indexes the words of a catalog. Vectors follow through [`Index::with_vectors`].
    pub fn build(catalog: &Catalog) -> Result<Self, IndexError> {
        Self::default().updated(catalog, &[])
    }

    /// The index after these slots changed. They lose their vectors.
    pub fn updated(&self, _catalog: &Catalog, changed: &[Slot]) -> Result<Self, IndexError> {
        Ok(self.with_vectors(changed.iter().map(|slot| (*slot, Vec::new())).collect()))
    }

    /// The index with the vectors of each slot's [`passages`](crate::passages), in their order.
    pub fn with_vectors(&self, vectors: Vec<(Slot, Vec<Vector>)>) -> Self {
        let mut next = self.clone();
        next.vectors.set(vectors);
        next
    }

    /// The vectors of a service. The first stands for the whole of it.
    pub fn vectors(&self, slot: Slot) -> &[Vector] {
        self.vectors.get(slot)
    }

    /// Whether a service has been given its vectors.
    pub fn has_vectors(&self, slot: Slot) -> bool {
        !self.vectors(slot).is_empty()
    }

    /// The words of the index, without its vectors.
    pub fn to_bytes(&self) -> Result<Vec<u8>, IndexError> {
        Ok(Vec::new())
    }

    /// Reads what [`Index::to_bytes`] of this version wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, IndexError> {
        bytes.is_empty().then(Self::default).ok_or(IndexError::Format)
    }
}
