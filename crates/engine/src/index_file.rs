//! The search index on disk. It only saves time at start-up: a missing, stale or damaged file is made again.

use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use signpost_catalog::Slot;
use signpost_language::embedding::Vector;
use signpost_search::Index;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Engine, Error, Result, Snapshot};

/// Says what an index was built from. The file is a checksum, this header, each slot's vectors and the keyword index.
#[derive(Serialize, Deserialize)]
struct Header {
    release: String,
    model: Option<String>,
    /// Each slot's record hash, which finds what changed even if the database was swapped for another.
    hashes: Vec<i64>,
    /// The catalog revision, if no service lacked its vectors.
    complete_at: Option<i64>,
}

fn path(engine: &Engine) -> PathBuf {
    engine.settings.data.join("index.cache")
}

fn model(engine: &Engine) -> Option<String> {
    engine.embedder().map(|embedder| embedder.identity().to_owned())
}

fn parse(bytes: &[u8]) -> Option<(Header, &[u8])> {
    let (checksum, rest) = bytes.split_first_chunk()?;
    let intact = (xxh3_64(rest) == u64::from_le_bytes(*checksum)).then_some(rest)?;
    postcard::take_from_bytes::<Header>(intact).ok().filter(|(header, _)| header.release == env!("CARGO_PKG_VERSION"))
}

fn read_index(bytes: &[u8]) -> Option<Index> {
    let (vectors, keywords) = postcard::take_from_bytes::<Vec<Vec<Vector>>>(bytes).ok()?;
    Some(
        Index::from_bytes(keywords).ok()?.with_vectors((0..).zip(vectors).filter(|(_, own)| !own.is_empty()).collect()),
    )
}

/// The saved index brought up to date with the snapshot's catalog, or a new one.
pub(crate) fn load_or_build(engine: &Engine, snapshot: &Snapshot) -> Result<Index> {
    let saved = std::fs::read(path(engine)).ok().and_then(|bytes| {
        let usable = parse(&bytes).filter(|(header, _)| header.model == model(engine));
        let saved = usable.and_then(|(header, index)| Some((header.hashes, read_index(index)?)));
        if saved.is_none() {
            tracing::info!("the saved index is damaged or was made under other settings; rebuilding it");
        }
        saved
    });
    let Some((hashes, index)) = saved.filter(|(hashes, _)| hashes.len() <= snapshot.hashes.len()) else {
        return Index::build(&snapshot.catalog).map_err(Error::internal);
    };
    let differs = |slot: &Slot| hashes.get(*slot as usize) != snapshot.hashes.get(*slot as usize);
    match (0..snapshot.hashes.len() as Slot).filter(differs).collect::<Vec<_>>() {
        changed if changed.is_empty() => Ok(index),
        changed => index.updated(&snapshot.catalog, &changed).map_err(Error::internal),
    }
}

/// The catalog revision that the saved index covers, vectors included, and how many slots it has.
pub(crate) async fn saved_extent(engine: &Engine) -> Result<Option<(i64, usize)>> {
    let read = |engine: &Engine| {
        let bytes = std::fs::read(path(engine)).unwrap_or_default();
        let header = parse(&bytes).map(|(header, _)| header);
        let header = header.filter(|header| header.model.is_some() == engine.settings.model.enabled);
        Ok(header.and_then(|header| Some((header.complete_at?, header.hashes.len()))))
    };
    engine.in_background(read).await
}

impl Engine {
    /// Saves the index for the next start. A failure costs only time, so it is logged and not returned.
    pub async fn save_index(&self) {
        let (snapshot, revision) = match *self.snapshots.making.lock().await {
            Some(clock) => (self.snapshot(), clock.catalog),
            None => return,
        };
        if let Err(error) = self.in_background(move |engine| save(engine, &snapshot, revision)).await {
            tracing::warn!(%error, "could not save the index; the next start will rebuild it");
        }
    }
}

fn save(engine: &Engine, snapshot: &Snapshot, revision: i64) -> Result<()> {
    let header = Header {
        release: env!("CARGO_PKG_VERSION").to_owned(),
        model: model(engine),
        hashes: snapshot.hashes.to_vec(),
        complete_at: engine.unembedded(snapshot).is_empty().then_some(revision),
    };
    let vectors: Vec<_> = (0..snapshot.hashes.len() as Slot).map(|slot| snapshot.index.vectors(slot)).collect();
    let mut body = postcard::to_stdvec(&(header, vectors)).map_err(Error::internal)?;
    body.extend(snapshot.index.to_bytes().map_err(Error::internal)?);
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(&engine.settings.data)?;
        file.write_all(&xxh3_64(&body).to_le_bytes())?;
        file.write_all(&body)?;
        std::io::Result::Ok(file.persist(path(engine))?)
    };
    write().map(drop).map_err(Error::internal)
}
