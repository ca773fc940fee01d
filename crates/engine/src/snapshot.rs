//! The catalog and what is derived from it, swapped whole so that a request never sees half a change.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arc_swap::ArcSwap;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rayon::prelude::*;
use signpost_catalog::{Catalog, Entry, Filter, Groups, Slot};
use signpost_ontology::Ontology;
use signpost_search::Index;
use signpost_store::{CatalogOutcome, Clock, ServicesWrite, StoredService, Write};
use tokio::sync::Mutex;

use crate::{Engine, Error, Progress, Result, index_file, topics};

/// Up to this many changed services are embedded before their write is acknowledged.
const SMALL_EDIT: usize = 32;
/// The saved index may lag by one edited service in this many.
const SLOTS_PER_UNSAVED_EDIT: usize = 1_000;

/// One consistent view of the catalog.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub catalog: Arc<Catalog>,
    pub index: Arc<Index>,
    pub ontology: Arc<Ontology>,
    /// Rises with each swap in this process, so that caches can be keyed on it.
    pub version: u64,
    /// The stored hash of each slot's record.
    pub(crate) hashes: Arc<Vec<i64>>,
}

impl Snapshot {
    /// The entry with this id. One that is hidden from `groups` is reported exactly as one that does not exist.
    pub fn service(&self, id: &str, groups: &Groups) -> Result<&Arc<Entry>> {
        let visible = self.catalog.find(id).filter(|entry| groups.admit(&entry.service));
        visible.ok_or_else(|| Error::NotFound(format!("there is no service with the id {id:?}")))
    }

    /// Every service that `groups` may see.
    pub fn visible(&self, groups: &Groups) -> signpost_catalog::Scope {
        self.catalog.scope(groups, &Filter::default())
    }
}

#[derive(Default)]
pub(crate) struct State {
    current: ArcSwap<Snapshot>,
    /// Held while the next snapshot is made. It holds the clock that the current one reflects.
    pub making: Mutex<Option<Clock>>,
    /// Held while vectors are computed. It holds the version of the last snapshot found to lack none.
    pub embedding: Mutex<Option<u64>>,
    started: AtomicBool,
    pub complete: AtomicBool,
}

impl State {
    pub fn start(&self) {
        self.started.store(true, Ordering::Release);
    }

    pub fn was_complete(&self) -> bool {
        self.complete.load(Ordering::Acquire)
    }

    /// Call it only while holding `making`.
    pub fn swap(&self, next: Snapshot) {
        metrics::gauge!("signpost_services").set(next.catalog.len() as f64);
        self.current.store(Arc::new(Snapshot { version: self.current.load().version + 1, ..next }));
    }
}

impl Engine {
    /// The current view. Take it once per request.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.current.load_full()
    }

    /// Commits changes to the catalog, and any other writes with them. In a loaded engine they show in the next search.
    pub(crate) async fn write_services(&self, services: ServicesWrite, mut with: Vec<Write>) -> Result<CatalogOutcome> {
        with.push(Write::Services(services));
        let outcome = self.store.commit(with).await?.catalog;
        self.refresh_snapshot().await?;
        if outcome.added.len() + outcome.changed.len() <= SMALL_EDIT {
            let snapshot = self.snapshot();
            let written = outcome.added.iter().chain(&outcome.changed).filter_map(|id| snapshot.catalog.find(id));
            self.embed_now(written.cloned().collect()).await?;
        }
        Ok(outcome)
    }

    /// Does all that a changed catalog still needs (index, topics, vectors), so that a server starts at once.
    pub async fn finish_indexing(&self, progress: &Progress) -> Result<()> {
        if !self.is_loaded()
            && let Some(edited) = self.few_edits_since_saved_index().await?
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

    /// The services edited since the index was saved, if that is all that happened and they are so few that taking them
    /// in at the next start costs far less than loading the catalog now.
    async fn few_edits_since_saved_index(&self) -> Result<Option<Vec<Arc<Entry>>>> {
        let now = self.store.clock().await?.catalog;
        let Some((saved, slots)) = index_file::saved_extent(self).await?.filter(|(saved, _)| *saved <= now) else {
            return Ok(None);
        };
        let (most, mut rows) = (SMALL_EDIT.min(slots / SLOTS_PER_UNSAVED_EDIT), Vec::new());
        self.store.each_service(saved, |row| rows.extend((rows.len() <= most).then_some(row))).await?;
        if rows.len() > most || rows.iter().any(|row| row.slot as usize >= slots) {
            return Ok(None);
        }
        let entries = rows.iter().filter_map(|row| row.entry().transpose());
        Ok(Some(entries.map(|entry| entry.map(Arc::new)).collect::<Result<_, _>>()?))
    }

    /// Makes every stored change to the catalog or the ontology show in the next snapshot.
    pub(crate) fn refresh_snapshot(&self) -> BoxFuture<'static, Result<()>> {
        let engine = self.clone();
        // Its own task finishes the job even if the request that asked for it is dropped.
        async move { tokio::spawn(async move { engine.refresh().await }).await.map_err(Error::internal)? }.boxed()
    }

    async fn refresh(&self) -> Result<()> {
        if !self.snapshots.started.load(Ordering::Acquire) {
            return Ok(());
        }
        let mut reflected = self.snapshots.making.lock().await;
        let (first, since, now) = (reflected.is_none(), reflected.unwrap_or_default(), self.store.clock().await?);
        if !first && (since.catalog, since.documents) == (now.catalog, now.documents) {
            return Ok(());
        }
        let mut rows = Vec::new();
        if since.catalog < now.catalog {
            self.store.each_service(since.catalog, |row| rows.push(row)).await?;
        }
        let documents = if first { Vec::new() } else { self.store.document_changes(since.documents).await? };
        let changed: Arc<[Slot]> = rows.iter().map(|row| row.slot).collect();
        let previous = self.snapshot();
        let mut next = Snapshot::clone(&previous);
        if !rows.is_empty() {
            next = self.in_background(|_| with_rows(next, rows)).await?;
        }
        let (unindexed, slots) = (next.clone(), changed.clone());
        let index = self.in_background(move |engine| match (first, slots.is_empty()) {
            (_, true) => Ok(unindexed.index),
            (true, _) => index_file::load_or_build(engine, &unindexed).map(Arc::new),
            (false, _) => unindexed.index.updated(&unindexed.catalog, &slots).map(Arc::new).map_err(Error::internal),
        });
        let before = (!first).then_some(&*previous);
        let ontology = topics::ontology(self, before, &next.catalog, now.catalog, &changed, &documents);
        (next.index, next.ontology) = tokio::try_join!(index, ontology)?;
        if !changed.is_empty() || !Arc::ptr_eq(&next.ontology, &previous.ontology) {
            self.snapshots.swap(next);
        }
        *reflected = Some(now);
        Ok(())
    }
}

fn with_rows(mut snapshot: Snapshot, rows: Vec<StoredService>) -> Result<Snapshot> {
    let hashes = Arc::make_mut(&mut snapshot.hashes);
    for row in &rows {
        hashes.resize(hashes.len().max(row.slot as usize + 1), 0);
        hashes[row.slot as usize] = row.hash;
    }
    let entries = rows.into_par_iter().map(|row| Ok((row.slot, row.entry()?))).collect::<Result<Vec<_>>>()?;
    snapshot.catalog = Arc::new(snapshot.catalog.updated(entries));
    Ok(snapshot)
}
