//! The operator's definitions, and the table of attributes that follows from them and the catalog.

use std::sync::{Arc, Weak};

use signpost_catalog::{Catalog, Groups};
use signpost_learning::preferences::{Definitions, Table};
use signpost_store::DocumentWrite;

use super::{DEFINITIONS, Revised};
use crate::{Engine, Error, Result, Snapshot};

const DEFINITIONS_KEY: &str = "current";
const DEFINITIONS_BYTES: usize = 256 << 10;

/// The catalog's address in memory, the revision of the definitions, and the caller's groups unless they see all.
pub(super) type TableKey = (usize, i64, Option<Vec<String>>);

pub(super) struct CachedTable {
    pub id: u64,
    pub table: Table,
    /// Keeps a later catalog from taking the address in the key.
    _catalog: Weak<Catalog>,
}

impl Engine {
    /// The named preferences, user types, ordered classes and computed attributes in force.
    pub fn preference_definitions(&self) -> Definitions {
        self.personal.definitions.load().content.clone()
    }

    /// Replaces the definitions, unless any of them is at fault.
    pub async fn define_preferences(&self, definitions: Definitions) -> Result<Definitions> {
        let body = serde_json::to_vec(&definitions).map_err(Error::internal)?;
        if body.len() > DEFINITIONS_BYTES {
            return Err(Error::TooLarge(format!("the definitions are over the limit of {DEFINITIONS_BYTES} bytes")));
        }
        definitions.check().map_err(|error| Error::Invalid(error.to_string()))?;
        self.store.put(DocumentWrite::bytes(DEFINITIONS, DEFINITIONS_KEY, body)).await?;
        self.catch_up().await?;
        Ok(definitions)
    }

    pub(super) async fn stored_definitions(&self) -> Result<Revised<Definitions>> {
        match self.store.document(DEFINITIONS, DEFINITIONS_KEY).await? {
            Some(stored) => Revised::read(&stored),
            None => {
                let content =
                    serde_json::from_str(include_str!("default_definitions.json")).map_err(Error::internal)?;
                Ok(Revised { revision: 0, content })
            }
        }
    }

    /// The attributes of the services that `groups` may see. A hidden service moves no scale and adds no class.
    pub(super) fn table(&self, snapshot: &Snapshot, groups: &Groups) -> Arc<CachedTable> {
        let definitions = self.personal.definitions.load_full();
        let held = match groups {
            Groups::Only(held) if snapshot.visible(groups).count() < snapshot.catalog.len() => Some(held.clone()),
            _ => None,
        };
        let key = (Arc::as_ptr(&snapshot.catalog).addr(), definitions.revision, held);
        self.personal.tables.get_with(key, || {
            let table = Table::build(&snapshot.catalog, &snapshot.visible(groups), &definitions.content);
            Arc::new(CachedTable { id: rand::random(), table, _catalog: Arc::downgrade(&snapshot.catalog) })
        })
    }
}
