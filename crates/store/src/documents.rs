//! Documents: everything else that must last, such as sources, ontologies, models, grades and keys.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::sql::{Session, Value, statement};
use crate::{Clock, Result, Store, StoreError, Write};

/// Bytes stored under a kind and a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub kind: String,
    pub key: String,
    /// The user whose export and erasure cover it.
    pub owner: Option<String>,
    /// Rises with each write.
    pub revision: i64,
    pub body: Vec<u8>,
}

impl Document {
    /// The body, read as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_slice(&self.body)?)
    }

    fn read(row: &AnyRow) -> Result<Self> {
        let (kind, key, owner) = (row.try_get(0)?, row.try_get(1)?, row.try_get(2)?);
        Ok(Self { kind, key, owner, revision: row.try_get(3)?, body: row.try_get(4)? })
    }
}

/// Names a document that was written or deleted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentChange {
    pub kind: String,
    pub key: String,
}

/// Puts or deletes one document.
pub struct DocumentWrite {
    kind: &'static str,
    key: String,
    owner: Option<String>,
    body: Option<Vec<u8>>,
    expected_revision: Option<i64>,
}

impl DocumentWrite {
    /// Stores bytes.
    pub fn bytes(kind: &'static str, key: &str, body: Vec<u8>) -> Self {
        Self { body: Some(body), ..Self::delete(kind, key) }
    }

    /// Stores a value as JSON.
    pub fn json(kind: &'static str, key: &str, value: &impl Serialize) -> Result<Self> {
        Ok(Self::bytes(kind, key, serde_json::to_vec(value)?))
    }

    /// Deletes the document, if there is one.
    pub fn delete(kind: &'static str, key: &str) -> Self {
        Self { kind, key: key.to_owned(), owner: None, body: None, expected_revision: None }
    }

    /// Makes it part of a user's data.
    pub fn owned_by(self, user: &str) -> Self {
        Self { owner: Some(user.to_owned()), ..self }
    }

    /// Makes it a conflict unless the document is still at `revision`; zero means that there must be none.
    pub fn if_revision(self, revision: i64) -> Self {
        Self { expected_revision: Some(revision), ..self }
    }
}

impl Store {
    /// Commits one document write.
    pub async fn put(&self, write: DocumentWrite) -> Result<()> {
        self.commit(vec![Write::Document(write)]).await.map(drop)
    }

    /// One document.
    pub async fn document(&self, kind: &str, key: &str) -> Result<Option<Document>> {
        let sql =
            "SELECT kind, key, owner, revision, body FROM documents WHERE kind = $1 AND key = $2 AND body IS NOT NULL";
        self.database.rows(sql, [kind.into(), key.into()]).await?.first().map(Document::read).transpose()
    }

    /// One document, read as JSON.
    pub async fn json<T: DeserializeOwned>(&self, kind: &str, key: &str) -> Result<Option<T>> {
        self.document(kind, key).await?.map(|document| document.json()).transpose()
    }

    /// Every document of a kind, in the order they were last written.
    pub async fn documents(&self, kind: &str) -> Result<Vec<Document>> {
        let sql = "SELECT kind, key, owner, revision, body FROM documents WHERE kind = $1 AND body IS NOT NULL ORDER BY revision";
        self.database.rows(sql, [kind.into()]).await?.iter().map(Document::read).collect()
    }

    /// Every document that a user owns.
    pub async fn documents_of(&self, user: &str) -> Result<Vec<Document>> {
        let sql = "SELECT kind, key, owner, revision, body FROM documents WHERE owner = $1 AND body IS NOT NULL ORDER BY revision";
        self.database.rows(sql, [user.into()]).await?.iter().map(Document::read).collect()
    }

    /// The documents written or deleted after the clock read `since`.
    pub async fn document_changes(&self, since: i64) -> Result<Vec<DocumentChange>> {
        let sql = "SELECT kind, key FROM documents WHERE revision > $1 ORDER BY revision";
        let rows = self.database.rows(sql, [since.into()]).await?;
        rows.iter().map(|row| Ok(DocumentChange { kind: row.try_get(0)?, key: row.try_get(1)? })).collect()
    }

    /// Reads a JSON document (or its default), edits it and writes it back. The edit runs again if another writer got
    /// in between, so no change is lost, and an error from it stores nothing.
    pub async fn edit_json<T, R, E>(
        &self,
        kind: &'static str,
        key: &str,
        owner: Option<&str>,
        mut edit: impl FnMut(&mut T) -> Result<R, E>,
    ) -> Result<R, E>
    where
        T: Default + Serialize + DeserializeOwned,
        E: From<StoreError>,
    {
        loop {
            let stored = self.document(kind, key).await?;
            let mut value = stored.as_ref().map(Document::json).transpose()?.unwrap_or_default();
            let outcome = edit(&mut value)?;
            let write = DocumentWrite::json(kind, key, &value)?.if_revision(stored.map_or(0, |stored| stored.revision));
            match self.put(DocumentWrite { owner: owner.map(str::to_owned), ..write }).await {
                Err(StoreError::Conflict) => {}
                stored => return Ok(stored.map(|()| outcome)?),
            }
        }
    }
}

pub(crate) async fn write(session: &mut Session<'_>, clock: &mut Clock, write: DocumentWrite) -> Result<()> {
    let name = || [Value::from(write.kind), write.key.as_str().into()];
    if let Some(expected) = write.expected_revision {
        let sql = "SELECT revision FROM documents WHERE kind = $1 AND key = $2 AND body IS NOT NULL";
        let stored = statement(sql, name())?.fetch_optional(&mut *session.connection).await?;
        if stored.map(|row| row.try_get(0)).transpose()?.unwrap_or(0_i64) != expected {
            return Err(StoreError::Conflict);
        }
    }
    clock.documents += 1;
    let name = name().into_iter().chain([clock.documents.into()]);
    let Some(body) = write.body else {
        // The row keeps its owner, so that erasure still removes a key that names them.
        let sql = "UPDATE documents SET revision = $3, body = NULL WHERE kind = $1 AND key = $2";
        return session.run(sql, name).await.map(drop);
    };
    let sql = "INSERT INTO documents (kind, key, revision, owner, body) VALUES ($1, $2, $3, $4, $5) \
        ON CONFLICT (kind, key) DO UPDATE SET revision = excluded.revision, owner = excluded.owner, body = excluded.body";
    session.run(sql, name.chain([Value::Text(write.owner), body.into()])).await.map(drop)
}
