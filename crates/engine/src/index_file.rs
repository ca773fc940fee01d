//! The search index on disk. It only saves time at start-up: a missing, stale or damaged file is made again.
//!
//! The file holds a [`Header`], each slot's record hash and then the index. The hashes find what changed even if the
//! database was swapped for another.

use std::fs::File;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Entry, Slot};
use signpost_search::{Index, IndexError, read_part, write_part};

use crate::snapshot::SMALL_EDIT;
use crate::{Engine, Error, Result, Snapshot};

const FILE: &str = "index.cache";
/// The file may lag by one edited service for this many services and operations.
const SIZE_PER_UNSAVED_EDIT: usize = 1_000;

/// What the file is known to hold, so that it is not written again unchanged.
#[derive(Default)]
pub(crate) struct State(Mutex<Option<(Header, Weak<Index>)>>);

/// Says what an index was built from.
#[derive(PartialEq, Serialize, Deserialize)]
struct Header {
    release: String,
    model: Option<String>,
    /// The catalog revision, if no service lacked its vectors.
    complete_at: Option<i64>,
    slots: usize,
    /// How many services and operations there were.
    size: usize,
}

/// The saved index brought up to date with the snapshot's catalog, or a new one.
pub(crate) fn load_or_build(engine: &Engine, snapshot: &Snapshot) -> Result<Arc<Index>> {
    let usable =
        open(engine).filter(|(header, _)| header.model == model(engine) && header.slots <= snapshot.hashes.len());
    let read =
        |(header, mut file)| Some((header, read_part::<Vec<i64>>(&mut file).ok()?, Index::load(&mut file).ok()?));
    let Some((header, hashes, index)) = usable.and_then(read) else {
        if engine.settings.data.join(FILE).exists() {
            tracing::info!("the saved index is damaged or was made under other settings; rebuilding it");
        }
        return Index::build(&snapshot.catalog).map(Arc::new).map_err(Error::internal);
    };
    let differs = |slot: &Slot| hashes.get(*slot as usize) != snapshot.hashes.get(*slot as usize);
    let changed: Vec<Slot> = (0..snapshot.hashes.len() as Slot).filter(differs).collect();
    if !changed.is_empty() {
        return index.updated(&snapshot.catalog, &changed).map(Arc::new).map_err(Error::internal);
    }
    let index = Arc::new(index);
    *engine.index_file.0.lock() = Some((header, Arc::downgrade(&index)));
    Ok(index)
}

/// The services edited since the index was saved, if that is all that happened and they are so few that taking them in
/// at the next start costs far less than loading the catalog now.
pub(crate) async fn few_edits_since_saved(engine: &Engine) -> Result<Option<Vec<Arc<Entry>>>> {
    let header = engine.in_background(|engine| Ok(open(engine).map(|(header, _)| header))).await?;
    let Some(Header { complete_at: Some(saved), model, slots, size, .. }) = header else { return Ok(None) };
    if model.is_some() != engine.settings.model.enabled || saved > engine.store.clock().await?.catalog {
        return Ok(None);
    }
    let (most, mut rows) = (SMALL_EDIT.min(size / SIZE_PER_UNSAVED_EDIT), Vec::new());
    engine.store.each_service(saved, |row| rows.extend((rows.len() <= most).then_some(row))).await?;
    if rows.len() > most || rows.iter().any(|row| row.slot as usize >= slots) {
        return Ok(None);
    }
    let entries = rows.iter().filter_map(|row| row.entry().transpose());
    Ok(Some(entries.map(|entry| entry.map(Arc::new)).collect::<Result<_, _>>()?))
}

impl Engine {
    /// Saves the index for the next start. A failure costs only time, so it is logged and not returned.
    pub async fn save_index(&self) {
        let (snapshot, revision) = match *self.snapshots.making.lock().await {
            Some(clock) => (self.snapshot(), clock.catalog),
            None => return,
        };
        let saving = self.in_background(move |engine| save(engine, &snapshot, revision).map_err(Error::internal));
        if let Err(error) = saving.await {
            tracing::warn!(%error, "could not save the index; the next start will rebuild it");
        }
    }
}

fn save(engine: &Engine, snapshot: &Snapshot, revision: i64) -> Result<(), IndexError> {
    let header = Header {
        release: env!("CARGO_PKG_VERSION").to_owned(),
        model: model(engine),
        complete_at: engine.unembedded(snapshot).is_empty().then_some(revision),
        slots: snapshot.hashes.len(),
        size: snapshot.catalog.entries().map(|entry| 1 + entry.service.operations.len()).sum(),
    };
    let (index, mut held) = (Arc::downgrade(&snapshot.index), engine.index_file.0.lock());
    if held.as_ref().is_some_and(|(held_header, held_index)| *held_header == header && held_index.ptr_eq(&index)) {
        return Ok(());
    }
    let mut file = tempfile::NamedTempFile::new_in(&engine.settings.data)?;
    write_part(&mut file, &header)?;
    write_part(&mut file, &snapshot.hashes)?;
    snapshot.index.save(&mut file)?;
    file.persist(engine.settings.data.join(FILE)).map_err(|failure| failure.error)?;
    *held = Some((header, index));
    Ok(())
}

/// The header and the rest of the file, if this release wrote it.
fn open(engine: &Engine) -> Option<(Header, File)> {
    let mut file = File::open(engine.settings.data.join(FILE)).ok()?;
    let header: Header = read_part(&mut file).ok()?;
    (header.release == env!("CARGO_PKG_VERSION")).then_some((header, file))
}

fn model(engine: &Engine) -> Option<String> {
    engine.embedder().map(|embedder| embedder.identity().to_owned())
}
