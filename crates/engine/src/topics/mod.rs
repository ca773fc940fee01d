//! Keeping the ontology in step with the catalog.

mod meaning;

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Catalog, Slot};
use signpost_ontology::{Draft, Ontology};
use signpost_store::{DocumentChange, DocumentWrite};

pub(crate) use self::meaning::{close_to, embed};
use crate::{Engine, Error, Result, Snapshot, mining};

const KIND: &str = "mined_topics";
const KEY: &str = "catalog";
/// Raise it whenever the miner or its stored form changes, so that what an older one stored is mined again.
const FORMAT: u32 = 5;

/// A catalog this small is mined afresh on every change.
const SMALL_CATALOG: usize = 1_000;
/// A larger one is mined afresh once this share of it has changed. Until then changed services join existing topics.
const TOLERATED_DRIFT: f64 = 0.1;

#[derive(Default)]
pub(crate) struct State {
    mined: Mutex<Option<Arc<Mined>>>,
    vectors: meaning::Vectors,
}

/// The catalog's own ontology, before sites' topics and operators' edits are applied.
#[derive(Serialize, Deserialize)]
struct Mined {
    format: u32,
    /// The catalog revision that it was mined from.
    revision: i64,
    /// The services that have changed since.
    #[serde(skip)]
    drifted: FxHashSet<Slot>,
    draft: Draft,
}

/// The ontology of the next snapshot. `previous` is missing at start-up, when `changed` holds every slot.
pub(crate) async fn ontology(
    engine: &Engine,
    previous: Option<&Snapshot>,
    catalog: &Arc<Catalog>,
    revision: i64,
    changed: &[Slot],
    documents: &[DocumentChange],
) -> Result<Arc<Ontology>> {
    let held = engine.topics.mined.lock().clone();
    let (mut mined, mut changed) = (held.clone(), changed.to_vec());
    // Taking up what any process stored keeps replicas on the same topics.
    if (previous.is_none() || documents.iter().any(|document| document.kind == KIND))
        && let Some(stored) = stored(engine).await?
        && stored.revision <= revision
        && held.as_ref().is_none_or(|held| held.revision < stored.revision)
    {
        changed.clear();
        engine.store.each_service(stored.revision, |row| changed.push(row.slot)).await?;
        mined = Some(Arc::new(stored));
    }
    let mined = match mined {
        Some(mined) if changed.is_empty() => mined,
        Some(mined) if !is_worth_mining(catalog, mined.drifted.len() + changed.len()) => {
            update(engine, mined, catalog.clone(), changed).await?
        }
        _ => mine(engine, catalog.clone(), revision).await?,
    };
    let is_unchanged = held.is_some_and(|held| Arc::ptr_eq(&held, &mined)) && !mining::affects(documents);
    if let Some(previous) = previous.filter(|_| is_unchanged) {
        return Ok(previous.ontology.clone());
    }
    let copied = mined.clone();
    let draft = engine.in_background(move |_| Ok(copied.draft.clone())).await?;
    let curated = mining::curate(engine, draft, catalog).await?;
    let ontology = engine.in_background(|_| Ok(Arc::new(Ontology::new(curated)))).await?;
    *engine.topics.mined.lock() = Some(mined);
    Ok(ontology)
}

fn is_worth_mining(catalog: &Catalog, drifted: usize) -> bool {
    catalog.len() <= SMALL_CATALOG || drifted as f64 > TOLERATED_DRIFT * catalog.len() as f64
}

/// What is damaged or from another miner counts as missing.
async fn stored(engine: &Engine) -> Result<Option<Mined>> {
    let Some(document) = engine.store.document(KIND, KEY).await? else { return Ok(None) };
    let mined = engine.in_background(move |_| Ok(postcard::from_bytes::<Mined>(&document.body).ok())).await?;
    Ok(mined.filter(|mined| mined.format == FORMAT))
}

async fn update(engine: &Engine, mined: Arc<Mined>, catalog: Arc<Catalog>, changed: Vec<Slot>) -> Result<Arc<Mined>> {
    let update = move |_: &Engine| {
        let draft = signpost_ontology::updated(&mined.draft, &catalog, &changed);
        Ok(Arc::new(Mined { drifted: mined.drifted.iter().copied().chain(changed).collect(), draft, ..*mined }))
    };
    engine.in_background(update).await
}

async fn mine(engine: &Engine, catalog: Arc<Catalog>, revision: i64) -> Result<Arc<Mined>> {
    let is_empty = catalog.slot_count() == 0;
    let mine = move |_: &Engine| {
        let draft = signpost_ontology::mine(&catalog);
        let mined = Mined { format: FORMAT, revision, drifted: FxHashSet::default(), draft };
        Ok((postcard::to_stdvec(&mined).map_err(Error::internal)?, mined))
    };
    let (bytes, mined) = engine.in_background(mine).await?;
    if !is_empty && let Err(error) = engine.store.put(DocumentWrite::bytes(KIND, KEY, bytes)).await {
        tracing::warn!(%error, "the mined topics were not stored, so the next start will mine them again");
    }
    Ok(Arc::new(mined))
}
