//! What can go wrong with the database.

use sqlx::migrate::MigrateError;

/// The result of a store operation.
pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// Why a read or write did not happen. A failed write stores nothing.
#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    /// The database is unreachable, busy or full. The same call may succeed later.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// Someone else changed the dialog or document since it was read.
    #[error("the record was changed by another request")]
    Conflict,
    #[error("the data has format version {found}, and this release reads up to {known}; use a newer release")]
    NewerFormat { found: i64, known: i64 },
    #[error("stored data is damaged: {0}")]
    Damaged(String),
    /// PostgreSQL cannot hold NUL in text, so neither database accepts it.
    #[error("names and ids cannot contain the NUL character")]
    Nul,
    #[error("the database already holds data; restore into an empty one")]
    NotEmpty,
    #[error("the database URL must start with postgres:// or postgresql://")]
    UnknownDatabase,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        const SQLITE_CORRUPT_OR_NOT_A_DATABASE: [&str; 2] = ["11", "26"];
        let code = error.as_database_error().and_then(|error| error.code());
        let corrupt = code.is_some_and(|code| SQLITE_CORRUPT_OR_NOT_A_DATABASE.contains(&&*code));
        match corrupt || matches!(error, sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_)) {
            true => Self::Damaged(error.to_string()),
            false => Self::Unavailable(error.to_string()),
        }
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(found) => Self::NewerFormat { found, known: crate::connect::FORMAT_VERSION },
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error.into(),
            other => Self::Damaged(other.to_string()),
        }
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}
