//! Vectors kept by what they were computed from, so that no text is embedded twice.

use std::collections::HashMap;

use sqlx::Row;

use crate::sql::Session;
use crate::{Result, Store, StoreError};

/// Names the vector of one text under one model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EmbeddingKey([u8; 16]);

impl EmbeddingKey {
    /// The key for a text, given the model's identity.
    pub fn new(model: &str, text: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_128(format!("{model}\n{text}").as_bytes()).to_be_bytes())
    }
}

impl Store {
    /// The stored vectors among those asked for.
    pub async fn embeddings(&self, keys: &[EmbeddingKey]) -> Result<HashMap<EmbeddingKey, Vec<u8>>> {
        let mut connection = self.database.pool.acquire().await?;
        let mut session = Session { connection: &mut connection, dialect: self.database.dialect };
        let keys = keys.iter().map(|key| vec![key.0.to_vec().into()]).collect();
        let rows = session.over_rows("SELECT key, vector FROM embeddings WHERE key IN ({rows})", keys).await?;
        let damaged = |_| StoreError::Damaged("an embedding key has the wrong length".to_owned());
        let key = |bytes: Vec<u8>| bytes.try_into().map(EmbeddingKey).map_err(damaged);
        rows.iter().map(|row| Ok((key(row.try_get(0)?)?, row.try_get(1)?))).collect()
    }
}

pub(crate) async fn write(session: &mut Session<'_>, vectors: Vec<(EmbeddingKey, Vec<u8>)>) -> Result<()> {
    let rows = vectors.into_iter().map(|(key, vector)| vec![key.0.to_vec().into(), vector.into()]).collect();
    session.over_rows("INSERT INTO embeddings (key, vector) VALUES {rows} ON CONFLICT DO NOTHING", rows).await.map(drop)
}
