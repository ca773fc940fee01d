//! Backup and restore: one consistent copy of every table, between databases of either kind.

use futures_util::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};

use crate::sql::{Cache, Session, Value};
use crate::{Result, Store, StoreError};

/// Bounds the memory that a copy holds.
const BYTES_PER_STEP: usize = 4 << 20;

#[derive(Clone, Copy)]
enum Column {
    Integer,
    Text,
    Bytes,
}

use Column::{Bytes, Integer, Text};

/// Leases are left out: they belong to running processes.
const TABLES: [(&str, &str, &[Column]); 6] = [
    ("clock", "slots, catalog, documents, events, erasures", &[Integer; 5]),
    ("services", "slot, id, source, hash, revision, record", &[Integer, Text, Text, Integer, Integer, Bytes]),
    ("embeddings", "key, vector", &[Bytes, Bytes]),
    ("events", "sequence, id, owner, happened, body, goal_vector", &[Integer, Text, Text, Integer, Bytes, Bytes]),
    ("dialogs", "id, owner, version, touched, body", &[Text, Text, Integer, Integer, Bytes]),
    ("documents", "kind, key, owner, revision, body", &[Text, Text, Text, Integer, Bytes]),
];

impl Store {
    /// Copies everything, as of one moment, into a store that was never written to. Writes here go on meanwhile.
    /// Returns how many rows were copied.
    pub async fn copy_to(&self, target: &Store) -> Result<u64> {
        let mut reading = self.database.begin_reading().await?;
        let mut writing = target.database.begin_writing().await?;
        let mut session = Session { connection: &mut writing, dialect: target.database.dialect };
        let unused = "DELETE FROM clock WHERE catalog + documents + events = 0 AND NOT EXISTS (SELECT 1 FROM dialogs)";
        if session.run(unused, []).await? == 0 {
            return Err(StoreError::NotEmpty);
        }
        session.use_cache(Cache::Large).await?;
        let mut copied = 0;
        for (table, names, columns) in TABLES {
            let insert = format!("INSERT INTO {table} ({names}) VALUES {{rows}}");
            let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT {names} FROM {table}"))).fetch(&mut *reading);
            let (mut step, mut held) = (Vec::new(), 0);
            while let Some(row) = rows.try_next().await? {
                let values = values(&row, columns)?;
                held += values.iter().map(size).sum::<usize>();
                copied += 1;
                step.push(values);
                if held >= BYTES_PER_STEP {
                    session.over_rows(&insert, std::mem::take(&mut step)).await?;
                    held = 0;
                }
            }
            session.over_rows(&insert, step).await?;
        }
        writing.commit().await?;
        reading.commit().await?;
        Ok(copied)
    }
}

fn values(row: &AnyRow, columns: &[Column]) -> Result<Vec<Value>> {
    let value = |(at, column): (usize, &Column)| match column {
        Integer => row.try_get(at).map(Value::Integer),
        Text => row.try_get(at).map(Value::Text),
        Bytes => row.try_get(at).map(Value::Bytes),
    };
    Ok(columns.iter().enumerate().map(value).collect::<Result<_, _>>()?)
}

fn size(value: &Value) -> usize {
    size_of::<Value>() + if let Value::Bytes(Some(bytes)) = value { bytes.len() } else { 0 }
}
