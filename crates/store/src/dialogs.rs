//! Stored dialogs, which any replica can continue.

use jiff::Timestamp;
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::sql::{Session, Value};
use crate::{Result, Store, StoreError};

/// A dialog as bytes that only the engine reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredDialog {
    pub id: String,
    /// The user whose export and erasure cover it.
    pub owner: Option<String>,
    /// Starts at 1 and rises by one with each write, so that two answers at once cannot overwrite each other.
    pub version: i64,
    pub body: Vec<u8>,
}

impl StoredDialog {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self { id: row.try_get(0)?, owner: row.try_get(1)?, version: row.try_get(2)?, body: row.try_get(3)? })
    }
}

impl Store {
    /// The dialog with this id, unless it expired or was erased.
    pub async fn dialog(&self, id: &str) -> Result<Option<StoredDialog>> {
        let rows =
            self.database.rows("SELECT id, owner, version, body FROM dialogs WHERE id = $1", [id.into()]).await?;
        rows.first().map(StoredDialog::read).transpose()
    }

    /// A user's dialogs, oldest first.
    pub async fn dialogs_of(&self, user: &str) -> Result<Vec<StoredDialog>> {
        let sql = "SELECT id, owner, version, body FROM dialogs WHERE owner = $1 ORDER BY touched";
        self.database.rows(sql, [user.into()]).await?.iter().map(StoredDialog::read).collect()
    }

    /// The dialogs touched most lately, newest first, each with that time.
    pub async fn recent_dialogs(&self, limit: u32) -> Result<Vec<(Timestamp, StoredDialog)>> {
        let sql = "SELECT id, owner, version, body, touched FROM dialogs ORDER BY touched DESC LIMIT $1";
        let rows = self.database.rows(sql, [i64::from(limit).into()]).await?;
        let touched = |second| Timestamp::from_second(second).unwrap_or_default();
        rows.iter().map(|row| Ok((touched(row.try_get(4)?), StoredDialog::read(row)?))).collect()
    }
}

pub(crate) async fn write(session: &mut Session<'_>, dialog: StoredDialog) -> Result<()> {
    let sql = match dialog.version {
        1 => {
            "INSERT INTO dialogs (id, owner, version, touched, body) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING"
        }
        _ => "UPDATE dialogs SET owner = $2, version = $3, touched = $4, body = $5 WHERE id = $1 AND version = $3 - 1",
    };
    let (id, owner, touched) = (Value::Text(Some(dialog.id)), Value::Text(dialog.owner), Timestamp::now().as_second());
    match session.run(sql, [id, owner, dialog.version.into(), touched.into(), dialog.body.into()]).await? {
        0 => Err(StoreError::Conflict),
        _ => Ok(()),
    }
}
