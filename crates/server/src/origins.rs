//! Which names the server answers to, and which sites' pages may call it.

use std::time::Duration;

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use signpost_engine::Error;
use signpost_engine::settings::Server;
use tower_http::cors::{AllowHeaders, AllowMethods, CorsLayer};
use url::{Host, Url};

use crate::extract::header_text;
use crate::observe;
use crate::problem::{Kind, Problem, Reply};

const FORWARDED_PROTO: HeaderName = HeaderName::from_static("x-forwarded-proto");

/// This server's origin as the caller knows it.
pub(crate) fn own_origin(headers: &HeaderMap) -> String {
    let scheme = if header_text(headers, FORWARDED_PROTO) == Some("https") { "https" } else { "http" };
    format!("{scheme}://{}", header_text(headers, header::HOST).unwrap_or("localhost"))
}

/// Refuses a name that another site may have pointed here. Returns whether the request was addressed to loopback.
pub(crate) fn check_host(settings: &Server, request: &Request) -> Reply<bool> {
    let authority = authority(request);
    let addressed = Url::parse(&format!("http://{authority}")).ok();
    match addressed.as_ref().and_then(Url::host) {
        Some(Host::Domain("localhost")) => Ok(true),
        Some(Host::Ipv4(address)) => Ok(address.is_loopback()),
        Some(Host::Ipv6(address)) => Ok(address.is_loopback()),
        Some(Host::Domain(name)) if settings.hosts.iter().any(|host| host.eq_ignore_ascii_case(name)) => Ok(false),
        _ => Err(refuse("Host", authority, "server.hosts")),
    }
}

/// Refuses calls from the pages of other sites, unless they are listed.
pub(crate) fn check_origin(settings: &Server, request: &Request) -> Reply<()> {
    let Some(origin) = header_text(request.headers(), header::ORIGIN) else { return Ok(()) };
    let is_own = origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(authority(request)));
    if !is_own && !settings.origins.iter().any(|listed| listed == origin) {
        return Err(refuse("Origin", origin, "server.origins"));
    }
    Ok(())
}

fn authority(request: &Request) -> &str {
    let in_target = request.uri().authority().map(|authority| authority.as_str());
    header_text(request.headers(), header::HOST).or(in_target).unwrap_or_default()
}

fn refuse(name: &str, value: &str, setting: &str) -> Problem {
    tracing::warn!(value, "refused a request for its {name}; list it in `{setting}` to allow it");
    Problem::new(Kind::Forbidden, format!("the {name} {value:?} is not listed in `{setting}`"))
}

/// Lets pages of the listed origins call the API with a key or a visitor's token, but never with the cookie.
pub(crate) fn cors(settings: &Server) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(settings.origins.iter().filter_map(|origin| origin.parse().ok()).collect::<Vec<HeaderValue>>())
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([header::RETRY_AFTER, observe::REQUEST_ID])
        .max_age(Duration::from_secs(3600))
}

/// A host or origin written any other way would never match, and the operator would not learn why.
pub(crate) fn check_settings(settings: &Server) -> Result<(), Error> {
    let is_origin =
        |origin: &&String| Url::parse(origin).is_ok_and(|url| url.origin().ascii_serialization() == **origin);
    if let Some(origin) = settings.origins.iter().find(|origin| !is_origin(origin)) {
        return Err(Error::Invalid(format!("`server.origins` holds {origin:?}; write it as https://portal.example")));
    }
    match settings.hosts.iter().find(|host| Host::parse(host).is_err() || host.contains('*')) {
        Some(host) => Err(Error::Invalid(format!("`server.hosts` holds {host:?}; write it as finder.example"))),
        None => Ok(()),
    }
}
