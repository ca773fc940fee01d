//! Errors as RFC 9457 problem documents.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Map, Value};
use signpost_engine::Error;
use utoipa::ToSchema;

pub(crate) const MEDIA_TYPE: &str = "application/problem+json";

/// A handler's outcome. `?` turns an engine error into its problem.
pub(crate) type Reply<T> = Result<T, Problem>;

/// Why a request failed.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Problem {
    /// The stable identity of this kind of problem.
    #[serde(rename = "type")]
    #[schema(example = "urn:signpost:problem:invalid")]
    identity: String,
    #[schema(example = "The request is not valid")]
    title: &'static str,
    #[schema(example = 422)]
    status: u16,
    /// The cause, in words fit to show.
    #[schema(example = "`goal` is empty")]
    detail: String,
    #[serde(flatten)]
    #[schema(ignore)]
    extensions: Box<Map<String, Value>>,
    #[serde(skip)]
    retry_seconds: u64,
}

/// The kinds of problem. Each has one status, code and title.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Malformed,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    Conflict,
    TooLarge,
    MediaType,
    Invalid,
    Upstream,
    RateLimited,
    Internal,
    Unavailable,
}

impl Problem {
    pub fn new(kind: Kind, detail: impl Into<String>) -> Self {
        let (status, code, title) = match kind {
            Kind::Malformed => (400, "malformed", "The request cannot be read"),
            Kind::Unauthorized => (401, "unauthorized", "A valid key is needed"),
            Kind::Forbidden => (403, "forbidden", "The caller may not do this"),
            Kind::NotFound => (404, "not-found", "There is no such thing"),
            Kind::MethodNotAllowed => (405, "method-not-allowed", "The route does not take this method"),
            Kind::Conflict => (409, "conflict", "The request conflicts with what is stored"),
            Kind::TooLarge => (413, "too-large", "The request is too large"),
            Kind::MediaType => (415, "media-type", "The body has the wrong media type"),
            Kind::Invalid => (422, "invalid", "The request is not valid"),
            Kind::Upstream => (424, "upstream", "An outside service failed"),
            Kind::RateLimited => (429, "rate-limited", "There are too many requests"),
            Kind::Internal => (500, "internal", "The server failed"),
            Kind::Unavailable => (503, "unavailable", "The server cannot answer now"),
        };
        let identity = format!("urn:signpost:problem:{code}");
        Self { identity, title, status, detail: detail.into(), extensions: Box::default(), retry_seconds: 1 }
    }

    /// Says when to try again, where that is not in a second.
    pub fn retry_after(self, wait: std::time::Duration) -> Self {
        Self { retry_seconds: wait.as_secs() + 1, ..self }
    }

    /// The cause alone, for protocols with errors of their own.
    pub fn into_detail(self) -> String {
        self.detail
    }

    /// The same problem as Agentic Resource Discovery words it, where any invalid request is a 400.
    pub fn for_ard(mut self) -> Self {
        let code = match self.status {
            401 => "UNAUTHENTICATED",
            403 => "PERMISSION_DENIED",
            429 => "RATE_LIMIT_EXCEEDED",
            500.. => "INTERNAL_ERROR",
            _ => "INVALID_ARGUMENT",
        };
        if self.status == 422 {
            self = Self::new(Kind::Malformed, self.detail);
        }
        let message = self.detail.clone();
        self.with("errorCode", code).with("message", message)
    }

    /// Adds a member for programs to read.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.extensions.insert(name.to_owned(), serde_json::to_value(value).unwrap_or_default());
        self
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(detail) => Self::new(Kind::Invalid, detail),
            Error::TooLarge(detail) => Self::new(Kind::TooLarge, detail),
            Error::NotFound(detail) => Self::new(Kind::NotFound, detail),
            Error::Conflict(detail) => Self::new(Kind::Conflict, detail),
            Error::Unauthorized(detail) => Self::new(Kind::Unauthorized, detail),
            Error::Forbidden(detail) => Self::new(Kind::Forbidden, detail),
            Error::Upstream(detail) => Self::new(Kind::Upstream, detail),
            Error::Busy(detail) => Self::new(Kind::Unavailable, detail),
            Error::Unavailable(cause) => {
                tracing::warn!(cause, "a request could not use the database");
                Self::new(Kind::Unavailable, "the database is out of reach or full; try again shortly")
            }
            Error::Internal(cause) => {
                tracing::error!(cause, "a request failed");
                Self::new(Kind::Internal, "the server's log has the cause, under this reply's X-Request-Id")
            }
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))]),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some([(header::RETRY_AFTER, self.retry_seconds.into())])
            }
            _ => None,
        };
        (status, advice, [(header::CONTENT_TYPE, MEDIA_TYPE)], axum::Json(self)).into_response()
    }
}
