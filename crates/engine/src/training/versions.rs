//! The stored versions, and which of them serves.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signpost_store::{DocumentWrite, Receipt, StoreError, Write};
use utoipa::ToSchema;

use super::{Models, Part};
use crate::{Engine, Error, Result};

/// The kind and the key of the one document that lists the versions.
pub(super) const REGISTRY: &str = "model-registry";
/// The kind of the documents that hold each version's models.
const MODELS: &str = "models";

/// The models that one training left.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Version {
    pub version: u32,
    #[schema(value_type = String, format = DateTime)]
    pub created: Timestamp,
    /// How many events had been logged by then.
    pub events: i64,
    pub serving: bool,
    /// How each model's training went. One that was not replaced is carried over from the version that served.
    pub parts: Vec<Part>,
}

/// Every stored version, newest first.
#[derive(Debug, Serialize, ToSchema)]
pub struct Versions {
    /// Null while the built-in weights serve.
    pub serving: Option<u32>,
    pub versions: Vec<Version>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Registry {
    /// Oldest first.
    versions: Vec<Version>,
    /// The versions that have served, in order. The last one still does.
    served: Vec<u32>,
    /// Numbers are never reused.
    last_number: u32,
    /// How many events had been logged at the last training, and when that was.
    pub last_training: Option<(i64, Timestamp)>,
    /// Rises with each erasure, so that a training which read the erased events knows not to publish.
    pub erasures: u64,
    /// An erasure retired versions, and no training has replaced them yet.
    pub training_owed: bool,
}

impl Registry {
    pub fn serving(&self) -> Option<u32> {
        self.served.last().copied()
    }

    /// Adds a version, dropping the oldest beyond `most`, and returns its number and the write that stores its models.
    pub fn add(&mut self, models: Vec<u8>, parts: Vec<Part>, events: i64, promote: bool, most: usize) -> (u32, Write) {
        self.last_number += 1;
        let version = self.last_number;
        self.served.extend(promote.then_some(version));
        let (serving, oldest_kept) =
            (self.serving(), self.versions.iter().rev().take(most.saturating_sub(1)).next_back());
        let oldest_kept = oldest_kept.map_or(version, |kept| kept.version);
        self.versions.push(Version { version, created: Timestamp::now(), events, serving: false, parts });
        self.retain(|kept| kept.version >= oldest_kept || Some(kept.version) == serving);
        (version, Write::Document(DocumentWrite::bytes(MODELS, &version.to_string(), models)))
    }

    fn retain(&mut self, keep: impl Fn(&Version) -> bool) {
        self.versions.retain(keep);
        let kept = self.numbers();
        self.served.retain(|version| kept.contains(version));
        self.served.dedup();
    }

    fn numbers(&self) -> Vec<u32> {
        self.versions.iter().map(|version| version.version).collect()
    }
}

impl Engine {
    /// The stored versions with their metrics.
    pub async fn model_versions(&self) -> Result<Versions> {
        let registry = self.registry().await?;
        let serving = registry.serving();
        let marked = |version: Version| Version { serving: Some(version.version) == serving, ..version };
        Ok(Versions { serving, versions: registry.versions.into_iter().rev().map(marked).collect() })
    }

    /// Makes a version serve, whatever its metrics.
    pub async fn promote_models(&self, version: u32) -> Result<Versions> {
        let missing = || Error::NotFound(format!("there is no model version {version}"));
        let stored = self.store.document(MODELS, &version.to_string()).await?.ok_or_else(missing)?;
        Models::from_bytes(&stored.body)
            .map_err(|why| Error::Conflict(format!("version {version} cannot serve: {why}")))?;
        self.edit_registry(|registry| {
            registry.numbers().contains(&version).then_some(()).ok_or_else(missing)?;
            registry.served.push(version);
            registry.served.dedup();
            Ok(((), Vec::new()))
        })
        .await?;
        self.catch_up().await?;
        self.model_versions().await
    }

    /// Goes back to the version that served before this one, or to the built-in weights.
    pub async fn roll_back_models(&self) -> Result<Versions> {
        let nothing = || Error::Conflict("there is nothing to roll back: the built-in weights serve".to_owned());
        self.edit_registry(|registry| Ok((registry.served.pop().ok_or_else(nothing)?, Vec::new()))).await?;
        self.catch_up().await?;
        self.model_versions().await
    }

    /// Erases a user together with the versions trained since the event numbered `first`. Returns how many rows were
    /// removed, and those versions.
    pub(crate) async fn erase_and_retire(&self, user: &str, first: i64) -> Result<(u64, Vec<u32>)> {
        let (retired, receipt) = self
            .edit_registry(|registry| {
                let taught = registry.versions.iter().filter(|version| version.events >= first);
                let retired: Vec<u32> = taught.map(|version| version.version).collect();
                registry.retain(|version| version.events < first);
                registry.erasures += 1;
                registry.training_owed |= !retired.is_empty();
                Ok((retired, vec![Write::EraseUser(user.to_owned())]))
            })
            .await?;
        Ok((receipt.removed, retired))
    }

    pub(super) async fn registry(&self) -> Result<Registry> {
        Ok(self.store.json(REGISTRY, REGISTRY).await?.unwrap_or_default())
    }

    /// Commits an edit together with the writes it returns, and deletes the models of the versions it drops. The edit
    /// runs again if another writer got in between.
    pub(super) async fn edit_registry<T>(
        &self,
        mut edit: impl FnMut(&mut Registry) -> Result<(T, Vec<Write>)>,
    ) -> Result<(T, Receipt)> {
        loop {
            let stored = self.store.document(REGISTRY, REGISTRY).await?;
            let mut registry: Registry = stored.as_ref().map(|stored| stored.json()).transpose()?.unwrap_or_default();
            let before = registry.numbers();
            let (outcome, mut writes) = edit(&mut registry)?;
            let dropped = before.iter().filter(|version| !registry.numbers().contains(version));
            writes.extend(dropped.map(|version| Write::Document(DocumentWrite::delete(MODELS, &version.to_string()))));
            let revision = stored.map_or(0, |stored| stored.revision);
            writes.push(Write::Document(DocumentWrite::json(REGISTRY, REGISTRY, &registry)?.if_revision(revision)));
            match self.store.commit(writes).await {
                Err(StoreError::Conflict) => {}
                receipt => return Ok((outcome, receipt?)),
            }
        }
    }

    /// A version's models. If they cannot serve, the built-in ones do and the log says why.
    pub(super) async fn models_of(&self, version: Option<u32>) -> Result<Models> {
        let Some(number) = version else { return Ok(Models::default()) };
        let Some(stored) = self.store.document(MODELS, &number.to_string()).await? else {
            return Ok(Models::default());
        };
        let models = self.in_background(move |_| Ok(Models::from_bytes(&stored.body))).await?;
        let models =
            models.inspect_err(|why| tracing::warn!(version = number, why, "the built-in weights serve instead"));
        Ok(Models { version, ..models.unwrap_or_default() })
    }
}
