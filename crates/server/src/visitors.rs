//! Browsers that have no key, each known by a secret token in a cookie or a header.

use axum::extract::Request;
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::Response;
use cookie::{Cookie, SameSite};
use signpost_engine::{Caller, random_id};

use crate::extract::header_text;
use crate::origins::own_origin;

const COOKIE: &str = "signpost_visitor";
const TOKEN_PREFIX: &str = "spv_";

/// A new visitor's secret. It needs no storing: whoever holds it is that visitor, and it grants nothing else.
pub(crate) fn new_token() -> String {
    format!("{TOKEN_PREFIX}{}", random_id())
}

pub(crate) fn by_token(token: &str) -> Option<Caller> {
    let secret = token.strip_prefix(TOKEN_PREFIX)?;
    (secret.len() == 32 && secret.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| Caller::visitor(token))
}

pub(crate) fn by_cookie(headers: &HeaderMap) -> Option<Caller> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    by_token(cookies.find(|cookie| cookie.name() == COOKIE)?.value())
}

/// Gives a browser its identity with the first page it opens.
pub(crate) async fn with_cookie(request: Request, next: Next) -> Response {
    let known = by_cookie(request.headers()).is_some();
    let secure = own_origin(request.headers()).starts_with("https:");
    let mut response = next.run(request).await;
    if !known
        && header_text(response.headers(), header::CONTENT_TYPE).is_some_and(|media| media.starts_with("text/html"))
    {
        // Lax, not strict: a visitor who arrives by a link from elsewhere must not be given a new identity.
        let cookie = Cookie::build((COOKIE, new_token())).same_site(SameSite::Lax);
        let cookie = cookie.path("/").http_only(true).secure(secure).max_age(cookie::time::Duration::days(365));
        response.headers_mut().extend(cookie.to_string().parse().map(|value| (header::SET_COOKIE, value)));
    }
    response
}
