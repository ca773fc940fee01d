//! The engine's parts, and bringing them up.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use signpost_language::embedding::Embedder;
use signpost_store::{Location, Store};
use utoipa::ToSchema;

use crate::{Error, Progress, Result, Settings, following, index_file, jobs, keys, model, snapshot, vectors};

const DATABASE_FILE: &str = "signpost.db";

/// A handle on the use cases. Clones share everything.
#[derive(Clone)]
pub struct Engine(Arc<Parts>);

/// What the use cases work with.
pub struct Parts {
    pub settings: Settings,
    pub(crate) store: Store,
    pub(crate) fetcher: signpost_fetch::Fetcher,
    embedder: OnceLock<Option<Arc<Embedder>>>,
    loaded: AtomicBool,
    pub(crate) snapshots: snapshot::State,
    pub(crate) index_file: index_file::State,
    pub(crate) vectors: vectors::State,
    pub(crate) following: following::State,
    pub(crate) jobs: jobs::State,
    pub(crate) keys: keys::State,
    pub(crate) concepts: crate::concepts::State,
    pub(crate) dialogs: crate::dialogs::State,
    pub(crate) finding: crate::finding::State,
    pub(crate) history: crate::history::State,
    pub(crate) mining: crate::mining::State,
    pub(crate) personal: crate::personal::State,
    pub(crate) topics: crate::topics::State,
    pub(crate) training: crate::training::State,
}

impl Deref for Engine {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

/// How the engine stands.
#[derive(Debug, Serialize, ToSchema)]
pub struct Health {
    pub version: &'static str,
    /// False when there is no embedding model, so that search runs on keywords alone.
    pub embeddings: bool,
}

impl Engine {
    /// Connects to the database and reads nothing yet, which is all that writing to it or exporting from it needs.
    pub async fn open(settings: Settings) -> Result<Self> {
        let mut folder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        let unusable = |error| Error::Invalid(format!("cannot use {} for data: {error}", settings.data.display()));
        folder.recursive(true).create(&settings.data).map_err(unusable)?;
        let location = match &settings.database_url {
            Some(url) => Location::Url(url.expose().to_owned()),
            None => Location::File(settings.data.join(DATABASE_FILE)),
        };
        Ok(Self(Arc::new(Parts {
            store: Store::open(&location).await?,
            fetcher: Default::default(),
            embedder: OnceLock::new(),
            loaded: AtomicBool::new(false),
            snapshots: Default::default(),
            index_file: Default::default(),
            vectors: Default::default(),
            following: Default::default(),
            jobs: Default::default(),
            keys: Default::default(),
            concepts: Default::default(),
            dialogs: Default::default(),
            finding: Default::default(),
            history: Default::default(),
            mining: Default::default(),
            personal: Default::default(),
            topics: Default::default(),
            training: Default::default(),
            settings,
        })))
    }

    /// Loads the model, the catalog and the history, after which every use case can be called.
    pub async fn load(&self, progress: &Progress) -> Result<()> {
        self.load_catalog(progress).await?;
        self.load_history(progress).await
    }

    /// Counts the log, which needs the catalog to be loaded.
    pub async fn load_history(&self, progress: &Progress) -> Result<()> {
        progress.begin("Reading history", 0);
        self.loaded.store(true, Ordering::Release);
        self.catch_up().await
    }

    /// Loads the model and the catalog, without the history.
    pub async fn load_catalog(&self, progress: &Progress) -> Result<()> {
        self.load_model(progress).await?;
        progress.begin("Indexing", 0);
        self.snapshots.start();
        self.refresh_snapshot().await?;
        self.load_stored_vectors().await
    }

    /// Does all that a changed catalog still needs (index, topics, vectors), so that a server starts at once.
    pub async fn finish_indexing(&self, progress: &Progress) -> Result<()> {
        if !self.is_loaded()
            && let Some(edited) = index_file::few_edits_since_saved(self).await?
        {
            if !edited.is_empty() {
                self.load_model(progress).await?;
            }
            return self.embed_now(edited).await;
        }
        self.load_catalog(progress).await?;
        self.embed_catalog(progress).await?;
        self.save_index().await;
        Ok(())
    }

    async fn load_model(&self, progress: &Progress) -> Result<()> {
        if self.embedder.get().is_none() {
            let embedder = model::load(self, progress).await?;
            self.embedder.get_or_init(|| embedder.map(Arc::new));
        }
        Ok(())
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.loaded.load(Ordering::Acquire)
    }

    /// The embedding model, if there is one.
    pub fn embedder(&self) -> Option<&Arc<Embedder>> {
        self.embedder.get()?.as_ref()
    }

    /// What can be said without asking the database.
    pub fn health(&self) -> Health {
        Health { version: env!("CARGO_PKG_VERSION"), embeddings: self.embedder().is_some() }
    }

    /// Succeeds when the database answers and the services held at start-up all have their vectors.
    pub async fn ready(&self) -> Result<()> {
        self.store.clock().await?;
        match self.vectors.were_complete() {
            true => Ok(()),
            false => Err(Error::Busy("the catalog is still being embedded; keyword search already works".to_owned())),
        }
    }

    /// Closes the database, leaving the data folder fit to copy.
    pub async fn close(&self) {
        self.store.close().await;
    }
}
