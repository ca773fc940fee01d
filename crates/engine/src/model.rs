//! Finding the embedding model: in a folder that the operator names, or downloaded once into the user's cache.

use std::path::{Path, PathBuf};

use signpost_language::embedding::Embedder;

use crate::{Engine, Error, Progress, Result};

const NAME: &str = "all-MiniLM-L6-v2";
const REVISION: &str = "Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9";

/// Each file's name here, its path on the hub and its SHA-256.
const FILES: [(&str, &str, &str); 2] = [
    (
        "model_quantized.onnx",
        "onnx/model_quantized.onnx",
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
    ("tokenizer.json", "tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
];

/// The model, or nothing if it is turned off or cannot be downloaded. A named folder that does not work is an error.
pub(crate) async fn load(engine: &Engine, progress: &Progress) -> Result<Option<Embedder>> {
    let settings = &engine.settings.model;
    if !settings.enabled {
        tracing::info!("the embedding model is turned off, so search runs on keywords alone");
        return Ok(None);
    }
    if let Some(folder) = &settings.folder {
        return read(engine, folder.clone()).await.map(Some);
    }
    let folder = dirs::cache_dir().unwrap_or_else(|| engine.settings.data.clone()).join("signpost").join(NAME);
    if let Ok(embedder) = read(engine, folder.clone()).await {
        return Ok(Some(embedder));
    }
    let downloaded = async { download(engine, &folder, progress).await.map(|()| read(engine, folder.clone()))?.await };
    let advice = "there is no embedding model, so search runs on keywords alone; `model.folder` names a local copy";
    Ok(downloaded.await.inspect_err(|error| tracing::warn!(%error, "{advice}")).ok())
}

async fn read(engine: &Engine, folder: PathBuf) -> Result<Embedder> {
    let unusable =
        |folder: &Path, error| Error::Invalid(format!("cannot load a model from {}: {error}", folder.display()));
    engine.in_background(move |_| Embedder::load(&folder).map_err(|error| unusable(&folder, error))).await
}

async fn download(engine: &Engine, folder: &Path, progress: &Progress) -> Result<()> {
    for (name, path, sha256) in FILES {
        let url = format!("{}/{REVISION}/{path}", engine.settings.model.hub.trim_end_matches('/'));
        let stage = format!("Downloading {name}");
        let report = |done: u64, total: Option<u64>| {
            progress.begin(&stage, total.unwrap_or(0));
            progress.advance(done);
        };
        let stored = engine.fetcher.download(&url, sha256, &folder.join(name), report).await;
        stored.map_err(|error| Error::Upstream(error.to_string()))?;
    }
    Ok(())
}
