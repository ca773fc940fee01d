//! Why a use case failed. Each message names the cause in words fit to show to the caller.

use signpost_store::StoreError;

/// The result of a use case.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The first six kinds are the caller's to fix; the rest are not.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Conflict(String),
    /// The caller did not say who they are.
    #[error("{0}")]
    Unauthorized(String),
    #[error("{0}")]
    Forbidden(String),
    /// An outside site or service that the request relies on failed.
    #[error("{0}")]
    Upstream(String),
    /// Too much is under way. The same request may succeed shortly.
    #[error("{0}")]
    Busy(String),
    /// The database is out of reach or full. The message is for the operator, not the caller.
    #[error("{0}")]
    Unavailable(String),
    /// A fault of ours. The message is for the operator, not the caller.
    #[error("{0}")]
    Internal(String),
}

impl Error {
    /// Wraps a failure that no input should be able to cause.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::Internal(cause.to_string())
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        let kind = match error {
            StoreError::Unavailable(_) => Self::Unavailable,
            StoreError::Conflict | StoreError::NotEmpty => Self::Conflict,
            StoreError::Nul | StoreError::UnknownDatabase => Self::Invalid,
            StoreError::NewerFormat { .. } | StoreError::Damaged(_) => Self::Internal,
        };
        kind(error.to_string())
    }
}
