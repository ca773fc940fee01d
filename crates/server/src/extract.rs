//! Extractors that refuse bad input with a problem document naming the cause. Handlers use these and never axum's.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use signpost_catalog::Groups;
use signpost_engine::{Caller, Error};

use crate::problem::{Kind, Problem, Reply};

/// Beyond this size a body is parsed off the async threads.
const SMALL_BODY: usize = 64 << 10;

/// A header's value, which is empty if it is not plain text.
pub(crate) fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// A JSON request or reply.
pub(crate) struct Json<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Reply<Self> {
        let media_type = header_text(request.headers(), header::CONTENT_TYPE);
        let essence = media_type.and_then(|value| value.split(';').next()).unwrap_or_default();
        // Demanding this type also keeps a plain form on another site from posting here.
        if !essence.trim().eq_ignore_ascii_case("application/json") {
            return Err(Problem::new(Kind::MediaType, "send the body with `Content-Type: application/json`"));
        }
        let Body(bytes) = Body::from_request(request, state).await?;
        if bytes.len() > SMALL_BODY { tokio::task::block_in_place(|| parse(&bytes)) } else { parse(&bytes) }.map(Self)
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Reply<T> {
    if holds_nul(bytes) {
        return Err(Problem::new(Kind::Invalid, "the body holds the NUL character, which no field may contain"));
    }
    let malformed = |error| Problem::new(Kind::Malformed, format!("the body is not valid JSON: {error}"));
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    // Serde would fill a struct from an array, by position.
    if bytes.trim_ascii_start().starts_with(b"[") {
        return Err(Problem::new(Kind::Invalid, "the body must be a JSON object"));
    }
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| match error.path().to_string() {
        _ if !error.inner().is_data() => malformed(error.into_inner()),
        root if root == "." => Problem::new(Kind::Invalid, error.inner().to_string()),
        field => Problem::new(Kind::Invalid, format!("`{field}`: {}", error.inner())).with("field", field),
    })?;
    reader.end().map_err(malformed)?;
    Ok(value)
}

/// JSON can spell NUL only as `\u0000`.
pub(crate) fn holds_nul(json: &[u8]) -> bool {
    let mut rest = json;
    while let Some(backslash) = rest.iter().position(|byte| *byte == b'\\') {
        if rest[backslash + 1..].starts_with(b"u0000") {
            return true;
        }
        rest = rest.get(backslash + 2..).unwrap_or_default();
    }
    false
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

/// A body of any type, within the route's size limit.
pub(crate) struct Body(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Body {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Reply<Self> {
        Bytes::from_request(request, state).await.map(Self).map_err(|rejection| match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Problem::new(
                Kind::TooLarge,
                "the body is over the size limit: `limits.body_bytes`, or the `imports` settings for an upload",
            ),
            _ => Problem::new(Kind::Malformed, rejection.body_text()),
        })
    }
}

/// Values from the path.
pub(crate) struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|rejection| Problem::new(Kind::Invalid, rejection.body_text()))
    }
}

/// Values from the query string.
pub(crate) struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|rejection| Problem::new(Kind::Invalid, rejection.body_text()))
    }
}

/// The caller, as the access layer identified them. That layer lets only an admin reach `/v1/admin/`.
pub(crate) struct Who(pub Caller);

impl<S: Send + Sync> FromRequestParts<S> for Who {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        Ok(Self(parts.extensions.remove().ok_or_else(|| Error::internal("the route lies outside the access layer"))?))
    }
}

/// The user whom the path names, if the caller may act for them, and the caller's groups.
pub(crate) struct User {
    pub name: String,
    pub groups: Groups,
}

impl<S: Send + Sync> FromRequestParts<S> for User {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        #[derive(Deserialize)]
        struct Named {
            user: String,
        }
        let Path(Named { user }) = Path::from_request_parts(parts, state).await?;
        let Who(caller) = Who::from_request_parts(parts, state).await?;
        Ok(Self { name: caller.user(&user)?, groups: caller.groups })
    }
}
