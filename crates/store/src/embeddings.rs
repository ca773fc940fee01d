//! Vectors kept by what they were computed from, so that no text is embedded twice.

use std::collections::{HashMap, HashSet};

use futures_util::{StreamExt, TryStreamExt};
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::sql::{Session, Value};
use crate::{Result, Store, StoreError};

/// Names the vector of one text under one model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EmbeddingKey([u8; 16]);

impl EmbeddingKey {
    /// The key for a text, given the model's identity.
    pub fn new(model: &str, text: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_128(format!("{model}\n{text}").as_bytes()).to_be_bytes())
    }

    fn read(row: &AnyRow) -> Result<Self> {
        let damaged = |_| StoreError::Damaged("an embedding key has the wrong length".to_owned());
        row.try_get::<&[u8], _>(0)?.try_into().map(Self).map_err(damaged)
    }
}

impl Store {
    /// The stored vectors among those asked for.
    pub async fn embeddings(&self, keys: &[EmbeddingKey]) -> Result<HashMap<EmbeddingKey, Vec<u8>>> {
        let mut connection = self.database.pool.acquire().await?;
        let mut session = Session { connection: &mut connection, dialect: self.database.dialect };
        let rows = session.over_rows("SELECT key, vector FROM embeddings WHERE key IN ({rows})", as_rows(keys)).await?;
        rows.iter().map(|row| Ok((EmbeddingKey::read(row)?, row.try_get(1)?))).collect()
    }

    /// How many vectors are stored.
    pub async fn embedding_count(&self) -> Result<usize> {
        let count: i64 = sqlx::query_scalar("SELECT count(*) FROM embeddings").fetch_one(&self.database.pool).await?;
        Ok(count as usize)
    }

    /// The key of every stored vector.
    pub async fn embedding_keys(&self) -> Result<HashSet<EmbeddingKey>> {
        let rows = sqlx::query("SELECT key FROM embeddings").fetch(&self.database.pool);
        rows.map(|row| EmbeddingKey::read(&row?)).try_collect().await
    }
}

pub(crate) async fn write(session: &mut Session<'_>, vectors: Vec<(EmbeddingKey, Vec<u8>)>) -> Result<()> {
    let rows = vectors.into_iter().map(|(key, vector)| vec![key.0.to_vec().into(), vector.into()]).collect();
    session.over_rows("INSERT INTO embeddings (key, vector) VALUES {rows} ON CONFLICT DO NOTHING", rows).await.map(drop)
}

pub(crate) async fn remove(session: &mut Session<'_>, keys: &[EmbeddingKey]) -> Result<()> {
    session.over_rows("DELETE FROM embeddings WHERE key IN ({rows})", as_rows(keys)).await.map(drop)
}

fn as_rows(keys: &[EmbeddingKey]) -> Vec<Vec<Value>> {
    keys.iter().map(|key| vec![key.0.to_vec().into()]).collect()
}
