//! The concept graph that expands queries: the built-in excerpt, or a ConceptNet dump that the operator has loaded.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::PathBuf;

use parking_lot::RwLock;
use serde::Serialize;
use signpost_catalog::formats;
use signpost_language::concepts::{Assertions, ConceptGraph};
use signpost_store::DocumentWrite;

use crate::{Change, Engine, Error, Progress, Result};

const KIND: &str = "concepts";
const KEY: &str = "conceptnet";
const OFFICIAL_DUMP: &str =
    "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz";
const OFFICIAL_SHA256: &str = "accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e";

#[derive(Default)]
pub(crate) struct State(RwLock<ConceptGraph>);

/// Where a dump in ConceptNet's assertions format comes from. It may be compressed with gzip.
pub enum Dump {
    /// ConceptNet 5.7, downloaded and checked by hash.
    Official,
    File(PathBuf),
    StandardInput,
}

/// What loading a dump stored.
#[derive(Debug, Serialize)]
pub struct LoadedConcepts {
    /// The English IsA, PartOf, HasA and Synonym edges that were kept.
    pub edges: usize,
}

impl Engine {
    /// The graph that search expands goals with.
    pub(crate) fn concept_graph(&self) -> ConceptGraph {
        self.concepts.0.read().clone()
    }

    /// Reads a dump as a stream and stores its edges in place of the earlier ones. A failure changes nothing.
    pub async fn load_concepts(&self, dump: Dump, progress: &Progress) -> Result<LoadedConcepts> {
        let scratch = tempfile::tempdir_in(&self.settings.data).map_err(Error::internal)?;
        let path = match dump {
            Dump::Official => Some(self.download_concepts(scratch.path().join(KEY), progress).await?),
            Dump::File(path) => Some(path),
            Dump::StandardInput => None,
        };
        let progress = progress.clone();
        let (edges, table) = self
            .in_background(move |_| {
                let name = path.as_ref().map_or("standard input".into(), |path| path.display().to_string());
                let assertions = read(path, progress).map_err(|cause| Error::Invalid(format!("{name}: {cause}")))?;
                if assertions.is_empty() {
                    return Err(Error::Invalid(format!("{name} holds no English IsA, PartOf, HasA or Synonym edge")));
                }
                Ok((assertions.len(), assertions.to_bytes().map_err(Error::internal)?))
            })
            .await?;
        self.store.put(DocumentWrite::bytes(KIND, KEY, table)).await?;
        self.catch_up().await?;
        Ok(LoadedConcepts { edges })
    }

    /// Goes back to the built-in excerpt.
    pub async fn reset_concepts(&self) -> Result<()> {
        self.store.put(DocumentWrite::delete(KIND, KEY)).await?;
        self.catch_up().await
    }

    async fn download_concepts(&self, path: PathBuf, progress: &Progress) -> Result<PathBuf> {
        let report = |done, total: Option<u64>| {
            progress.begin("Downloading ConceptNet", total.unwrap_or(0));
            progress.advance(done);
        };
        let saved = self.fetcher.download(OFFICIAL_DUMP, OFFICIAL_SHA256, &path, report).await;
        saved.map(|()| path).map_err(|cause| Error::Upstream(cause.to_string()))
    }
}

fn read(path: Option<PathBuf>, progress: Progress) -> Result<Assertions, Box<dyn std::error::Error>> {
    let (size, source): (u64, Box<dyn Read>) = match path {
        Some(path) => (path.metadata()?.len(), Box::new(File::open(path)?)),
        None => (0, Box::new(std::io::stdin())),
    };
    progress.begin("Reading ConceptNet", size);
    let dump = formats::unpacking(BufReader::new(Counted { source, progress }))?;
    Ok(Assertions::read_dump(BufReader::new(dump))?)
}

/// Reports the bytes that pass through it.
struct Counted {
    source: Box<dyn Read>,
    progress: Progress,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.source.read(buffer).inspect(|count| self.progress.advance(*count as u64))
    }
}

pub(crate) async fn follow(engine: &Engine, change: &Change) -> Result<()> {
    if change.touches(KIND) {
        let stored = engine.store.document(KIND, KEY).await?.map(|stored| ConceptGraph::from_bytes(&stored.body));
        let loaded = stored.transpose().inspect_err(|cause| tracing::warn!(%cause, "run `signpost concepts` again"));
        *engine.concepts.0.write() = loaded.ok().flatten().unwrap_or_default();
    }
    Ok(())
}
