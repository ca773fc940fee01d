//! Backups. A backup is an SQLite file, whichever database it came from.

use std::path::Path;

use signpost_store::{Location, Store};

use crate::{Engine, Error, Result};

const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";

impl Engine {
    /// Writes everything, as of one moment, to a new file while servers go on. Returns the count of rows.
    pub async fn back_up(&self, file: &Path) -> Result<u64> {
        let unwritable = |error: std::io::Error| Error::Invalid(format!("cannot write {}: {error}", file.display()));
        if file.exists() {
            return Err(Error::Conflict(format!("{} already exists; name a new file", file.display())));
        }
        // The file appears under its name only once it is whole.
        let folder = std::path::absolute(file).map_err(unwritable)?.with_file_name("");
        let scratch = tempfile::tempdir_in(folder).map_err(unwritable)?;
        let partial = tempfile::NamedTempFile::new_in(&scratch).map_err(unwritable)?;
        let backup = Store::open(&Location::File(partial.path().to_owned())).await?;
        let rows = self.store.copy_to(&backup).await?;
        backup.close().await;
        partial.persist_noclobber(file).map_err(|error| unwritable(error.error))?.sync_all().map_err(unwritable)?;
        Ok(rows)
    }

    /// Fills an empty database from a backup. Returns the count of rows.
    pub async fn restore(&self, file: &Path) -> Result<u64> {
        let unreadable = |error: std::io::Error| Error::Invalid(format!("cannot read {}: {error}", file.display()));
        // Opening migrates, so open a copy and leave the backup as it is.
        let scratch = tempfile::tempdir_in(&self.settings.data).map_err(unreadable)?;
        let copy = scratch.path().join("backup.db");
        let mut source = std::fs::File::open(file).map_err(unreadable)?;
        std::io::copy(&mut source, &mut std::fs::File::create(&copy).map_err(unreadable)?).map_err(unreadable)?;
        if !starts_like_sqlite(&copy) {
            return Err(Error::Invalid(format!("{} is not a Signpost backup", file.display())));
        }
        let backup = Store::open(&Location::File(copy)).await?;
        let rows = backup.copy_to(&self.store).await;
        backup.close().await;
        Ok(rows?)
    }
}

/// SQLite would take an empty file for an empty database.
fn starts_like_sqlite(file: &Path) -> bool {
    let mut header = [0; SQLITE_HEADER.len()];
    let read = std::fs::File::open(file).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut header));
    read.is_ok() && header == *SQLITE_HEADER
}
