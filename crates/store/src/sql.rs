//! The small differences between the two databases, and statements over many rows.

use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AnyPool, AssertSqlSafe, SqlSafeStr, Transaction};

use crate::{Result, StoreError};

/// Far below either database's limit on parameters, and enough to make round trips cheap.
const ROWS_PER_STATEMENT: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

#[derive(Clone)]
pub(crate) struct Database {
    pub pool: AnyPool,
    pub dialect: Dialect,
}

impl Database {
    /// SQLite fails a transaction that reads and then wants a lock someone holds, so take the lock first.
    pub async fn begin_writing(&self) -> Result<Transaction<'static, Any>> {
        Ok(self.pool.begin_with(if self.dialect == Dialect::Sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" }).await?)
    }

    /// A transaction whose reads all see one moment.
    pub async fn begin_reading(&self) -> Result<Transaction<'static, Any>> {
        let repeatable = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
        Ok(self.pool.begin_with(if self.dialect == Dialect::Sqlite { "BEGIN" } else { repeatable }).await?)
    }

    /// Empties SQLite's log, which still holds erased rows. If a reader is in the way, later writes overwrite them.
    pub async fn forget_old_pages(&self) {
        if self.dialect == Dialect::Sqlite
            && let Err(error) = self.rows("PRAGMA wal_checkpoint(TRUNCATE)", []).await
        {
            tracing::warn!(%error, "could not empty the write-ahead log after an erasure");
        }
    }

    pub async fn rows(&self, sql: &'static str, values: impl IntoIterator<Item = Value>) -> Result<Vec<AnyRow>> {
        Ok(statement(sql, values)?.fetch_all(&self.pool).await?)
    }
}

/// A parameter. PostgreSQL needs a type even for a null.
#[derive(Clone)]
pub(crate) enum Value {
    Integer(i64),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(Some(text.to_owned()))
    }
}

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(Some(bytes))
    }
}

pub(crate) fn statement(
    sql: impl SqlSafeStr,
    values: impl IntoIterator<Item = Value>,
) -> Result<Query<'static, Any, AnyArguments>> {
    values.into_iter().try_fold(sqlx::query(sql), |query, value| match value {
        Value::Text(text) => Ok(query.bind(text.map(checked).transpose()?)),
        Value::Integer(number) => Ok(query.bind(number)),
        Value::Bytes(bytes) => Ok(query.bind(bytes)),
    })
}

/// The text, if both databases can hold it.
pub(crate) fn checked<T: AsRef<str>>(text: T) -> Result<T> {
    if text.as_ref().contains('\0') { Err(StoreError::Nul) } else { Ok(text) }
}

/// How much of an SQLite file one connection keeps in memory. The system caches the file as well.
pub(crate) enum Cache {
    Small,
    /// For writing all over a large index.
    Large,
}

/// One connection and the dialect it speaks.
pub(crate) struct Session<'a> {
    pub connection: &'a mut AnyConnection,
    pub dialect: Dialect,
}

impl Session<'_> {
    /// Runs a statement and returns how many rows it changed.
    pub async fn run(&mut self, sql: &'static str, values: impl IntoIterator<Item = Value>) -> Result<u64> {
        Ok(statement(sql, values)?.execute(&mut *self.connection).await?.rows_affected())
    }

    /// Sizes the connection's cache.
    pub async fn use_cache(&mut self, cache: Cache) -> Result<()> {
        match (self.dialect, cache) {
            (Dialect::Postgres, _) => Ok(()),
            (Dialect::Sqlite, Cache::Small) => self.run("PRAGMA cache_size = -512", []).await.map(drop),
            (Dialect::Sqlite, Cache::Large) => self.run("PRAGMA cache_size = -65536", []).await.map(drop),
        }
    }

    /// Runs `sql` over all the rows, a chunk at a time, with `{rows}` standing for `(a, b), (c, d), ..`.
    pub async fn over_rows(&mut self, sql: &str, rows: Vec<Vec<Value>>) -> Result<Vec<AnyRow>> {
        let (mut rows, mut found) = (rows.into_iter(), Vec::new());
        loop {
            let chunk: Vec<_> = rows.by_ref().take(ROWS_PER_STATEMENT).collect();
            let Some(width) = chunk.first().map(Vec::len) else { return Ok(found) };
            let sql = AssertSqlSafe(sql.replace("{rows}", &self.placeholders(chunk.len(), width)));
            let query = statement(sql, chunk.into_iter().flatten())?;
            found.extend(query.fetch_all(&mut *self.connection).await?);
        }
    }

    fn placeholders(&self, rows: usize, width: usize) -> String {
        // SQLite looks numbered parameters up by name, which is quadratic in their count.
        let mark = |number: usize| if self.dialect == Dialect::Sqlite { "?".to_owned() } else { format!("${number}") };
        let row =
            |row: usize| format!("({})", (1..=width).map(|at| mark(row * width + at)).collect::<Vec<_>>().join(","));
        (0..rows).map(row).collect::<Vec<_>>().join(",")
    }
}
