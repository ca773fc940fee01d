//! The catalog and what is derived from it, swapped whole so that a request never sees half a change.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use arc_swap::ArcSwap;
use futures_util::future::BoxFuture;
use itertools::Itertools;
use rayon::prelude::*;
use signpost_catalog::{Catalog, Entry, Filter, Groups, Slot};
use signpost_ontology::Ontology;
use signpost_search::Index;
use signpost_store::{CatalogOutcome, Clock, ServicesWrite, StoredService, Write};
use tokio::sync::Mutex;

use crate::{Engine, Error, Result, index_file, topics, work};

/// Up to this many changed services are embedded before their write is acknowledged.
pub(crate) const SMALL_EDIT: usize = 32;
/// From this many new services, mining their topics takes long enough to be worth not waiting for.
const LARGE_ADDITION: usize = 20_000;
const ROWS_PER_BATCH: usize = 1_024;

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
    started: AtomicBool,
}

impl State {
    /// Until this is called, refreshing does nothing, so a command that only writes loads no catalog.
    pub fn start(&self) {
        self.started.store(true, Ordering::Release);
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

    /// Makes every stored change to the catalog or the ontology show in the next snapshot.
    pub(crate) fn refresh_snapshot(&self) -> BoxFuture<'static, Result<()>> {
        let engine = self.clone();
        work::to_completion(async move { engine.refresh().await })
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
        let previous = self.snapshot();
        let (mut next, changed) = match since.catalog < now.catalog {
            true => self.with_rows_since(Snapshot::clone(&previous), since.catalog).await?,
            false => (Snapshot::clone(&previous), Arc::default()),
        };
        let documents = if first { Vec::new() } else { self.store.document_changes(since.documents).await? };
        let (unindexed, slots) = (next.clone(), changed.clone());
        let index = self.in_background(move |engine| match (first, slots.is_empty()) {
            (_, true) => Ok(unindexed.index),
            (true, _) => index_file::load_or_build(engine, &unindexed),
            (false, _) => unindexed.index.updated(&unindexed.catalog, &slots).map(Arc::new).map_err(Error::internal),
        });
        let before = (!first).then_some(&*previous);
        let ontology = topics::ontology(self, before, &next.catalog, now.catalog, &changed, &documents);
        // The earlier topics are still true after a mere addition, so search need not wait for the new ones.
        let only_adds = changed.iter().all(|slot| *slot as usize >= previous.catalog.slot_count());
        (next.index, next.ontology) = if !first && only_adds && changed.len() >= LARGE_ADDITION {
            let index = index.await?;
            self.snapshots.swap(Snapshot { index: index.clone(), ..next.clone() });
            (index, ontology.await?)
        } else {
            tokio::try_join!(index, ontology)?
        };
        if !changed.is_empty() || !Arc::ptr_eq(&next.ontology, &previous.ontology) {
            self.snapshots.swap(next);
        }
        *reflected = Some(now);
        Ok(())
    }

    /// The snapshot with a newer catalog, and the slots that changed. Rows are parsed while more are read.
    async fn with_rows_since(&self, snapshot: Snapshot, revision: i64) -> Result<(Snapshot, Arc<[Slot]>)> {
        let (sender, batches) = mpsc::channel();
        let reading = async move {
            let mut batch = Vec::new();
            let take = |row| {
                batch.push(row);
                if batch.len() == ROWS_PER_BATCH {
                    // Sending fails only once parsing has, and that error is the one to report.
                    drop(sender.send(std::mem::take(&mut batch)));
                }
            };
            self.store.each_service(revision, take).await?;
            drop(sender.send(batch));
            Ok(())
        };
        Ok(tokio::try_join!(reading, self.in_background(|_| with_rows(snapshot, batches)))?.1)
    }
}

fn with_rows(mut snapshot: Snapshot, batches: mpsc::Receiver<Vec<StoredService>>) -> Result<(Snapshot, Arc<[Slot]>)> {
    let (hashes, mut changed) = (Arc::make_mut(&mut snapshot.hashes), Vec::new());
    let entries = batches.into_iter().flat_map(|rows| {
        for row in &rows {
            hashes.resize(hashes.len().max(row.slot as usize + 1), 0);
            hashes[row.slot as usize] = row.hash;
            changed.push(row.slot);
        }
        rows.par_iter().map(|row| row.entry().map(|entry| (row.slot, entry))).collect::<Vec<_>>()
    });
    snapshot.catalog = Arc::new(entries.process_results(|entries| snapshot.catalog.updated(entries))?);
    Ok((snapshot, changed.into()))
}
