//! The web pages, which are compiled into the binary.

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rust_embed::Embed;
use signpost_engine::Engine;

use crate::App;
use crate::extract::Path;
use crate::problem::{Kind, Problem, Reply};

/// Nothing inline, nothing from elsewhere, and no string can be turned into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
const NO_SITE: &str = "'none'";

#[derive(Embed)]
#[folder = "web"]
struct Files;

pub(crate) fn router() -> Router<App> {
    Router::new()
        .route("/", get(async |request: HeaderMap| send("index.html", NO_SITE, &request)))
        .route("/admin", get(async |request: HeaderMap| send("admin.html", NO_SITE, &request)))
        .route("/embed", get(embedded_dialog))
        .route("/embed.js", get(async |request: HeaderMap| send("embed.js", NO_SITE, &request)))
        .route("/assets/{*path}", get(asset))
}

/// The one page that may be framed, and only by the sites that may call the API anyway.
async fn embedded_dialog(State(engine): State<Engine>, request: HeaderMap) -> Reply<Response> {
    send("index.html", &format!("'self' {}", engine.settings.server.origins.join(" ")), &request)
}

async fn asset(Path(path): Path<String>, request: HeaderMap) -> Reply<Response> {
    send(&format!("assets/{path}"), NO_SITE, &request)
}

/// Browsers keep a file but ask each time whether it changed, so an upgrade never leaves old scripts running.
fn send(path: &str, framing_sites: &str, request: &HeaderMap) -> Reply<Response> {
    let file = Files::get(path).ok_or_else(|| Problem::new(Kind::NotFound, format!("there is no file /{path}")))?;
    let tag = format!("\"{}\"", hex::encode(file.metadata.sha256_hash()));
    let unchanged = request.get(header::IF_NONE_MATCH).is_some_and(|held| held.as_bytes().ends_with(tag.as_bytes()));
    let headers = [
        (header::CONTENT_TYPE, format!("{}; charset=utf-8", file.metadata.mimetype())),
        (header::CONTENT_SECURITY_POLICY, format!("{POLICY}; frame-ancestors {framing_sites}")),
        (header::REFERRER_POLICY, "same-origin".to_owned()),
        (header::CACHE_CONTROL, "no-cache".to_owned()),
        (header::ETAG, tag),
    ];
    Ok(if unchanged {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, file.data).into_response()
    })
}
