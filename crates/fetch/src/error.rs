//! What can go wrong with a request.

use std::time::Duration;

use reqwest::StatusCode;
use url::{Position, Url};

/// The outcome of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// A failed request.
#[derive(Debug, thiserror::Error)]
#[error("{address}: {cause}")]
pub struct Error {
    /// The address without its user, password and query, any of which may be a secret.
    pub address: String,
    pub cause: Cause,
}

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("{0}")]
    InvalidRequest(String),
    #[error("it is a private or loopback address")]
    PrivateAddress,
    #[error("it cannot be reached ({0})")]
    Unreachable(String),
    #[error("it did not answer in full within {0:?}")]
    TimedOut(Duration),
    #[error("it answered {0}")]
    Status(StatusCode),
    #[error("its reply is larger than the limit of {0} bytes")]
    TooLarge(u64),
    #[error("it redirects more than {0} times")]
    TooManyRedirects(usize),
    #[error("its reply is not what was expected ({0})")]
    InvalidReply(String),
    #[error("robots.txt does not allow it")]
    Disallowed,
    #[error("nothing may be crawled, because robots.txt cannot be read: {0}")]
    NoRobots(Box<Cause>),
    #[error("the time allowed for the site has run out")]
    OutOfTime,
    #[error("its SHA-256 is {found}, where {expected} was expected")]
    WrongHash { expected: String, found: String },
    #[error("it cannot be saved ({0})")]
    Io(#[from] std::io::Error),
}

impl Cause {
    pub(crate) fn at(self, url: &Url) -> Error {
        let (scheme, place) = (&url[..Position::BeforeUsername], &url[Position::BeforeHost..Position::AfterPath]);
        Error { address: format!("{scheme}{place}"), cause: self }
    }

    /// Names the innermost cause, since the outer ones only say "error sending request".
    pub(crate) fn of(error: reqwest::Error, timeout: Duration) -> Self {
        if error.is_timeout() {
            return Self::TimedOut(timeout);
        }
        let error = error.without_url();
        let mut innermost: &dyn std::error::Error = &error;
        while let Some(source) = innermost.source() {
            innermost = source;
        }
        match innermost.downcast_ref() {
            Some(Self::PrivateAddress) => Self::PrivateAddress,
            _ => Self::Unreachable(innermost.to_string()),
        }
    }
}
