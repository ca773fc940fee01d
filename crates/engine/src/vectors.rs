//! Giving each service its vectors: from the store where any process has computed them, and otherwise from the model.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use futures_util::{FutureExt, StreamExt, TryStreamExt};
use rayon::prelude::*;
use signpost_catalog::{Entry, Slot};
use signpost_language::embedding::{Embedder, Vector};
use signpost_store::{EmbeddingKey, Write};
use tokio::sync::Mutex;

use crate::{Engine, Progress, Result, Snapshot};

/// Each step is stored, so an interrupted import keeps the vectors it has paid for.
const SERVICES_PER_STEP: usize = 256;
const WAIT_FOR_ANOTHER_PROCESS: Duration = Duration::from_millis(250);
/// A swap makes caches start afresh, so it is done seldom.
const SWAP_EVERY: Duration = Duration::from_secs(10);
/// Bounds the vectors that are held twice while they move into the index.
const SERVICES_PER_SWAP: usize = 8_192;
/// One step's keys are worked out while another's are looked up.
const STEPS_AT_ONCE: usize = 3;

type Embedded = Vec<(Arc<Entry>, Vec<Vector>)>;

#[derive(Default)]
pub(crate) struct State {
    /// Held while vectors are computed. It holds the version of the last snapshot found to lack none.
    embedding: Mutex<Option<u64>>,
    complete: AtomicBool,
}

impl State {
    /// Whether there has been a moment when every service had its vectors.
    pub fn were_complete(&self) -> bool {
        self.complete.load(Ordering::Acquire)
    }
}

/// Things that each have texts to embed, and the vectors known for those texts so far.
struct Passages<T> {
    keys: Vec<(T, Vec<EmbeddingKey>)>,
    missing: HashMap<EmbeddingKey, String>,
    known: HashMap<EmbeddingKey, Vector>,
}

impl<T> Passages<T> {
    fn of(embedder: &Embedder, things: impl IntoIterator<Item = (T, Vec<String>)>) -> Self {
        let mut missing = HashMap::new();
        let mut key = |text: String| {
            let key = EmbeddingKey::new(embedder.identity(), &text);
            missing.insert(key, text);
            key
        };
        let keys =
            things.into_iter().map(|(thing, texts)| (thing, texts.into_iter().map(&mut key).collect())).collect();
        Self { keys, missing, known: HashMap::new() }
    }

    fn learn(&mut self, vectors: impl IntoIterator<Item = (EmbeddingKey, Vector)>) {
        self.known.extend(vectors);
        self.missing.retain(|key, _| !self.known.contains_key(key));
    }

    /// The things whose vectors are all known.
    fn finish(self) -> Vec<(T, Vec<Vector>)> {
        let vectors =
            |keys: Vec<EmbeddingKey>| keys.iter().map(|key| self.known.get(key).cloned()).collect::<Option<_>>();
        self.keys.into_iter().filter_map(|(thing, keys)| Some((thing, vectors(keys)?))).collect()
    }
}

impl Engine {
    /// The services that lack vectors and could have them.
    pub(crate) fn unembedded(&self, snapshot: &Snapshot) -> Vec<Arc<Entry>> {
        let slots = 0..self.embedder().map_or(0, |_| snapshot.catalog.slot_count() as Slot);
        let lacking = slots.filter(|slot| !snapshot.index.has_vectors(*slot));
        lacking.filter_map(|slot| snapshot.catalog.get(slot)).cloned().collect()
    }

    /// Returns once every service has its vectors. One process computes them, and the others read what it stores.
    pub(crate) async fn embed_catalog(&self, progress: &Progress) -> Result<()> {
        let mut complete_version = self.vectors.embedding.lock().await;
        while *complete_version != Some(self.snapshot().version) {
            let snapshot = self.snapshot();
            let pending = self.unembedded(&snapshot);
            match self.embedder().filter(|_| !pending.is_empty()) {
                Some(embedder) => self.embed_in_steps(embedder, &pending, progress).await?,
                None => {
                    crate::topics::embed(self, progress).await?;
                    *complete_version = Some(snapshot.version);
                }
            }
        }
        self.vectors.complete.store(true, Ordering::Release);
        Ok(())
    }

    async fn embed_in_steps(
        &self,
        embedder: &Arc<Embedder>,
        pending: &[Arc<Entry>],
        progress: &Progress,
    ) -> Result<()> {
        progress.begin("Embedding", pending.len() as u64);
        let (mut embedded, mut swapped) = (Embedded::new(), Instant::now());
        for step in pending.chunks(SERVICES_PER_STEP) {
            let mut passages = self.stored_vectors(embedder, step.to_vec()).await?;
            while !passages.missing.is_empty() {
                let embedding = async {
                    // Another process may have stored them just before it gave up the lease.
                    self.look_up(&mut passages).await?;
                    self.embed_services(embedder, &mut passages).await
                };
                if self.exclusively("embedding", embedding).await?.is_none() {
                    tokio::time::sleep(WAIT_FOR_ANOTHER_PROCESS).await;
                    self.look_up(&mut passages).await?;
                }
            }
            embedded.extend(passages.finish());
            progress.advance(step.len() as u64);
            if swapped.elapsed() > SWAP_EVERY {
                self.swap_in(std::mem::take(&mut embedded)).await?;
                swapped = Instant::now();
            }
        }
        self.swap_in(embedded).await
    }

    /// Takes the vectors that the store already holds, and computes none.
    pub(crate) async fn load_stored_vectors(&self) -> Result<()> {
        let Some(embedder) = self.embedder() else { return Ok(()) };
        for entries in self.unembedded(&self.snapshot()).chunks(SERVICES_PER_SWAP) {
            let steps =
                entries.chunks(SERVICES_PER_STEP).map(|step| self.stored_vectors(embedder, step.to_vec()).boxed());
            let steps = futures_util::stream::iter(Vec::from_iter(steps)).buffered(STEPS_AT_ONCE);
            self.swap_in(steps.map_ok(Passages::finish).try_concat().boxed().await?).await?;
        }
        Ok(())
    }

    /// Embeds a few services without queueing behind a large import.
    pub(crate) async fn embed_now(&self, entries: Vec<Arc<Entry>>) -> Result<()> {
        let Some(embedder) = self.embedder().filter(|_| !entries.is_empty()) else { return Ok(()) };
        let mut passages = self.stored_vectors(embedder, entries).await?;
        self.embed_services(embedder, &mut passages).await?;
        self.swap_in(passages.finish()).await
    }

    /// The vectors of texts from the catalog or the ontology, in order, or none without a model. They stay in the
    /// store, so a user's text must never come here.
    pub(crate) async fn embed_texts(&self, texts: Vec<String>) -> Result<Vec<Vector>> {
        let Some(embedder) = self.embedder().filter(|_| !texts.is_empty()) else { return Ok(Vec::new()) };
        let mut passages = Passages::of(embedder, [((), texts)]);
        self.look_up(&mut passages).await?;
        self.embed_missing(embedder, &mut passages).await?;
        Ok(passages.finish().into_iter().flat_map(|((), vectors)| vectors).collect())
    }

    async fn stored_vectors(&self, embedder: &Arc<Embedder>, entries: Vec<Arc<Entry>>) -> Result<Passages<Arc<Entry>>> {
        let embedder = embedder.clone();
        let texts = entries.into_iter().map(|entry| (entry.clone(), signpost_search::passages(&entry.service)));
        let mut passages = self.in_background(move |_| Ok(Passages::of(&embedder, texts))).await?;
        self.look_up(&mut passages).await?;
        Ok(passages)
    }

    async fn look_up<T>(&self, passages: &mut Passages<T>) -> Result<()> {
        let stored = self.store.embeddings(&passages.missing.keys().copied().collect::<Vec<_>>()).await?;
        passages.learn(stored.into_iter().filter_map(|(key, bytes)| Some((key, Vector::from_bytes(&bytes)?))));
        Ok(())
    }

    async fn embed_services(&self, embedder: &Arc<Embedder>, passages: &mut Passages<Arc<Entry>>) -> Result<()> {
        metrics::counter!("signpost_embedded_passages_total").increment(self.embed_missing(embedder, passages).await?);
        Ok(())
    }

    /// Returns how many texts it had to embed.
    async fn embed_missing<T>(&self, embedder: &Arc<Embedder>, passages: &mut Passages<T>) -> Result<u64> {
        let count = passages.missing.len() as u64;
        if count == 0 {
            return Ok(0);
        }
        let (embedder, texts) = (embedder.clone(), Vec::from_iter(passages.missing.clone()));
        let embed = move |(key, text): (EmbeddingKey, String)| (key, embedder.embed(&text));
        let vectors: Vec<_> = self.in_background(|_| Ok(texts.into_par_iter().map(embed).collect())).await?;
        let bytes = vectors.iter().map(|(key, vector): &(_, Vector)| (*key, vector.to_bytes())).collect();
        self.store.commit(vec![Write::Embeddings(bytes)]).await?;
        passages.learn(vectors);
        Ok(count)
    }

    async fn swap_in(&self, embedded: Embedded) -> Result<()> {
        if embedded.is_empty() {
            return Ok(());
        }
        let _making = self.snapshots.making.lock().await;
        let snapshot = self.snapshot();
        let next = self.in_background(move |_| {
            // A service edited meanwhile needs the vectors of its new text instead.
            let unedited =
                |entry: &Arc<Entry>| snapshot.catalog.get(entry.slot).is_some_and(|now| Arc::ptr_eq(now, entry));
            let current = embedded.into_iter().filter(|(entry, _)| unedited(entry));
            let index = snapshot.index.with_vectors(current.map(|(entry, vectors)| (entry.slot, vectors)).collect());
            Ok(Snapshot { index: Arc::new(index), ..Snapshot::clone(&snapshot) })
        });
        self.snapshots.swap(next.await?);
        Ok(())
    }
}
