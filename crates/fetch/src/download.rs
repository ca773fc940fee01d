//! Saving a large reply to a file.

use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;

use crate::{Cause, Fetcher, Policy, Reach, Request, Result};

/// The hash vouches for the content, so these limits only end a download that would never end by itself.
const DOWNLOAD: Policy =
    Policy { reach: Reach::Anywhere, max_bytes: 2 << 30, timeout: Duration::from_secs(3600), max_redirects: 8 };

impl Fetcher {
    /// Saves a reply at `path` if its SHA-256 is the one given in hexadecimal. `path` never holds part of a file.
    /// `on_progress` hears how many bytes have come, and how many are expected.
    pub async fn download(
        &self,
        address: &str,
        sha256: &str,
        path: &Path,
        mut on_progress: impl FnMut(u64, Option<u64>),
    ) -> Result<()> {
        let request = Request::get(address)?;
        let url = request.url.clone();
        let unsaved = |error| Cause::Io(error).at(&url);
        let mut incoming = self.open(request, &DOWNLOAD).await?.success()?;
        let folder = path.parent().unwrap_or(Path::new("."));
        tokio::fs::create_dir_all(folder).await.map_err(unsaved)?;
        let (file, partial) = NamedTempFile::new_in(folder).map_err(unsaved)?.into_parts();
        let (mut file, mut hash, mut done, total) =
            (tokio::fs::File::from_std(file), Sha256::new(), 0, incoming.length());
        while let Some(chunk) = incoming.chunk().await? {
            file.write_all(&chunk).await.map_err(unsaved)?;
            hash.update(&chunk);
            done += chunk.len() as u64;
            on_progress(done, total);
        }
        let found = hex::encode(hash.finalize());
        if !found.eq_ignore_ascii_case(sha256) {
            return Err(Cause::WrongHash { expected: sha256.to_owned(), found }.at(&url));
        }
        file.flush().await.map_err(unsaved)?;
        file.sync_all().await.map_err(unsaved)?;
        partial.persist(path).map_err(|error| unsaved(error.error))
    }
}
