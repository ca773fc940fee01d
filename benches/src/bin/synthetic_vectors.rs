//! Stores a random vector for each passage of a catalog, so that a very large import need not wait for the model.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use signpost_catalog::Service;
use signpost_language::embedding::{DIMENSIONS, Embedder};
use signpost_store::{EmbeddingKey, Location, Store, Write};

const VECTORS_PER_COMMIT: usize = 50_000;

#[derive(Parser)]
struct Options {
    /// The SQLite file of a data folder
    database: PathBuf,
    /// The model's folder
    model: PathBuf,
    /// Service records, as JSON Lines
    catalogs: Vec<PathBuf>,
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    let (embedder, mut keys) = (Embedder::load(&options.model)?, Vec::new());
    for catalog in options.catalogs {
        for line in std::fs::read_to_string(catalog)?.lines() {
            let passages = signpost_search::passages(&serde_json::from_str::<Service>(line)?);
            keys.extend(passages.iter().map(|text| EmbeddingKey::new(embedder.identity(), text)));
        }
    }
    let (store, mut random) = (Store::open(&Location::File(options.database)).await?, SmallRng::seed_from_u64(1));
    for keys in keys.chunks(VECTORS_PER_COMMIT) {
        let mut vector = || (0..DIMENSIONS).map(|_| random.random_range(-127i8..=127) as u8).collect();
        store.commit(vec![Write::Embeddings(keys.iter().map(|key| (*key, vector())).collect())]).await?;
    }
    store.close().await;
    Ok(())
}
