//! Single services, and the catalog as a whole.

use std::io::Write;

use crate::{Engine, Result};

impl Engine {
    /// Writes the service records, one a line, as they stand at one moment. The inner result is the writer's.
    pub async fn export(&self, source: Option<&str>, mut output: impl Write + Send) -> Result<std::io::Result<()>> {
        let mut written = Ok(());
        let print = |row: signpost_store::StoredService| {
            if let Some(json) = row.json.filter(|_| written.is_ok() && source.is_none_or(|source| source == row.source))
            {
                written = output.write_all(&json).and_then(|()| output.write_all(b"\n"));
            }
        };
        self.store.each_service(0, print).await?;
        Ok(written.and_then(|()| output.flush()))
    }
}
