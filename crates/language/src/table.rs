//! The format of the word data: records found by text key and read in place, so that opening a table costs nothing.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The bytes are not a table, or a table could not be written.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("the keys of a word table are damaged: {0}")]
    Keys(#[from] fst::Error),
    #[error("the records of a word table are damaged: {0}")]
    Records(#[from] postcard::Error),
}

/// A finite-state map from each key to the offset of its record.
pub(crate) struct Table {
    keys: fst::Map<Cow<'static, [u8]>>,
    records: Cow<'static, [u8]>,
}

impl Table {
    /// Opens a table that is part of the binary.
    pub fn embedded(bytes: &'static [u8]) -> Self {
        let open = || -> Result<Self, TableError> {
            let (keys, records): (&[u8], &[u8]) = postcard::from_bytes(bytes)?;
            Ok(Self { keys: fst::Map::new(keys.into())?, records: records.into() })
        };
        open().expect("the embedded word data was written by `encode`")
    }

    /// Copies a table that was stored elsewhere, and checks it.
    pub fn copied(bytes: &[u8]) -> Result<Self, TableError> {
        let (keys, records): (&[u8], &[u8]) = postcard::from_bytes(bytes)?;
        let keys = fst::Map::new(Cow::Owned(keys.to_vec()))?;
        keys.as_fst().verify()?;
        Ok(Self { keys, records: records.to_vec().into() })
    }

    pub fn get<'a, Record: Deserialize<'a>>(&'a self, key: &str) -> Option<Record> {
        postcard::from_bytes(self.records.get(self.keys.get(key)? as usize..)?).ok()
    }

    /// Whether any key begins with `prefix`.
    pub fn has_prefix(&self, prefix: &str) -> bool {
        let keys = self.keys.as_fst();
        let step = |node: fst::raw::Node<'_>, byte| node.find_input(byte).map(|at| keys.node(node.transition_addr(at)));
        prefix.bytes().try_fold(keys.root(), step).is_some()
    }
}

/// Writes records in the table format.
pub fn encode<Record: Serialize>(records: &BTreeMap<String, Record>) -> Result<Vec<u8>, TableError> {
    let (mut keys, mut bytes) = (fst::MapBuilder::memory(), Vec::new());
    for (key, record) in records {
        keys.insert(key, bytes.len() as u64)?;
        bytes = postcard::to_extend(record, bytes)?;
    }
    Ok(postcard::to_stdvec(&(keys.into_inner()?, bytes))?)
}
