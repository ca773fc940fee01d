//! The one gate that every request passes: where it may come from, who is calling, and what they may reach.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::Response;
use cookie::{Cookie, SameSite};
use signpost_engine::settings::{Anonymous, Server};
use signpost_engine::{Caller, Error, random_id};
use tower_http::cors::{AllowHeaders, AllowMethods, CorsLayer};
use url::{Host, Url};

use crate::problem::{Kind, Problem, Reply};
use crate::{App, observe};

const VISITOR_COOKIE: &str = "signpost_visitor";
const VISITOR_TOKEN_PREFIX: &str = "spv_";
const GROUPS: HeaderName = HeaderName::from_static("signpost-groups");
const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
const FORWARDED_PROTO: HeaderName = HeaderName::from_static("x-forwarded-proto");

/// What a path demands of its caller.
#[derive(PartialEq, Eq)]
enum Zone {
    /// Probes come by address, with no key, and tell nothing.
    Probe,
    /// Pages and the API's description, which hold no data.
    Page,
    Api,
    Metrics,
    Admin,
}

impl Zone {
    fn of(path: &str) -> Self {
        match path {
            "/health" | "/ready" => Self::Probe,
            "/metrics" => Self::Metrics,
            _ if path.starts_with("/v1/admin") => Self::Admin,
            _ if path == "/search" || path.starts_with("/mcp") || path.starts_with("/v1/") => Self::Api,
            _ => Self::Page,
        }
    }
}

pub(crate) async fn admit(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Reply<Response> {
    let speaks_ard = request.uri().path() == "/search";
    pass(app, peer, request, next).await.map_err(|problem| if speaks_ard { problem.for_ard() } else { problem })
}

async fn pass(app: App, peer: SocketAddr, mut request: Request, next: Next) -> Reply<Response> {
    let (settings, zone) = (&app.engine.settings.server, Zone::of(request.uri().path()));
    if !app.is_open() && request.uri().path() != "/health" {
        return Err(Problem::new(Kind::Unavailable, "the server is still starting"));
    }
    if zone == Zone::Probe {
        return Ok(next.run(request).await);
    }
    let local_host = check_host_and_origin(settings, &request, &zone)?;
    if request.uri().path_and_query().is_some_and(|target| target.as_str().contains("%00")) {
        return Err(Problem::new(Kind::Invalid, "the address holds the NUL character"));
    }
    if zone == Zone::Page {
        return Ok(with_visitor_cookie(request, next).await);
    }
    let headers = request.headers();
    let (caller, address) = (identify(&app, headers), client_address(settings, headers, peer));
    // A caller with a wrong key is counted too, which slows guessing.
    app.load.count(caller.as_ref().unwrap_or(&Caller::default()), address)?;
    let caller = caller?;
    // A proxy on this machine makes every caller a loopback peer.
    let relayed =
        settings.behind_proxy || headers.contains_key(FORWARDED_FOR) || headers.contains_key(header::FORWARDED);
    authorize(settings, &caller, &zone, local_host && peer.ip().to_canonical().is_loopback() && !relayed)?;
    let route = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
    if request.method() == Method::DELETE && route == Some("/v1/users/{user}") {
        app.load.count_erasure(&caller, address)?;
    }
    let _place = app.load.enter()?;
    request.extensions_mut().insert(caller);
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// This server's origin as the caller knows it.
pub(crate) fn own_origin(headers: &HeaderMap) -> String {
    let scheme = if text(headers, FORWARDED_PROTO) == Some("https") { "https" } else { "http" };
    format!("{scheme}://{}", text(headers, header::HOST).unwrap_or("localhost"))
}

/// Refuses a name that another site may have pointed here, and calls from pages of other sites. Returns whether the
/// request was addressed to loopback.
fn check_host_and_origin(settings: &Server, request: &Request, zone: &Zone) -> Reply<bool> {
    let headers = request.headers();
    let authority = text(headers, header::HOST).or(request.uri().authority().map(|a| a.as_str())).unwrap_or_default();
    let addressed = Url::parse(&format!("http://{authority}")).ok();
    let local = match addressed.as_ref().and_then(Url::host) {
        Some(Host::Domain("localhost")) => true,
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) if settings.hosts.iter().any(|host| host.eq_ignore_ascii_case(name)) => false,
        _ => return Err(refuse("Host", authority, "server.hosts")),
    };
    let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(authority));
    match text(headers, header::ORIGIN).filter(|_| *zone != Zone::Page) {
        Some(origin) if !is_own(origin) && !settings.origins.iter().any(|listed| listed == origin) => {
            Err(refuse("Origin", origin, "server.origins"))
        }
        _ => Ok(local),
    }
}

fn refuse(name: &str, value: &str, setting: &str) -> Problem {
    tracing::warn!(value, "refused a request for its {name}; list it in `{setting}` to allow it");
    Problem::new(Kind::Forbidden, format!("the {name} {value:?} is not listed in `{setting}`"))
}

fn identify(app: &App, headers: &HeaderMap) -> Reply<Caller> {
    let unknown =
        || Problem::new(Kind::Unauthorized, "the key is unknown or revoked; send `Authorization: Bearer KEY`");
    let caller = match text(headers, header::AUTHORIZATION) {
        Some(credentials) => {
            let bearer = credentials.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
            let secret = bearer.ok_or_else(unknown)?.1.trim();
            app.engine.authenticate(secret).or_else(|| visitor(secret)).ok_or_else(unknown)?
        }
        None => cookie_visitor(headers).unwrap_or_default(),
    };
    let Some(stated) = headers.get(GROUPS) else { return Ok(caller) };
    let stated = String::from_utf8_lossy(stated.as_bytes());
    Ok(caller
        .in_groups(stated.split(',').map(str::trim).filter(|group| !group.is_empty()).map(Into::into).collect())?)
}

fn authorize(settings: &Server, caller: &Caller, zone: &Zone, from_this_machine: bool) -> Result<(), Error> {
    let anonymous_allowed = match settings.anonymous {
        Anonymous::Nobody => false,
        Anonymous::Loopback => from_this_machine,
        Anonymous::Anyone => true,
    };
    match (zone, caller.role) {
        (Zone::Admin, Some(_)) if !caller.is_admin() => Err(Error::Forbidden("this route needs an admin key".into())),
        (Zone::Admin, None) => Err(Error::Unauthorized("this route needs an admin key".into())),
        (Zone::Metrics, None) => Err(Error::Unauthorized("metrics need a key; a read-only one will do".into())),
        (_, None) if !anonymous_allowed => {
            Err(Error::Unauthorized("a key is needed, because `server.anonymous` does not admit this caller".into()))
        }
        _ => Ok(()),
    }
}

/// A proxy appends the address it saw, so only the last one can be trusted.
fn client_address(settings: &Server, headers: &HeaderMap, peer: SocketAddr) -> IpAddr {
    let forwarded =
        || headers.get_all(FORWARDED_FOR).iter().next_back()?.to_str().ok()?.rsplit(',').next()?.trim().parse().ok();
    settings.behind_proxy.then(forwarded).flatten().unwrap_or(peer.ip()).to_canonical()
}

/// A new visitor's secret. It needs no storing: whoever holds it is that visitor, and it grants nothing else.
pub(crate) fn new_visitor_token() -> String {
    format!("{VISITOR_TOKEN_PREFIX}{}", random_id())
}

fn visitor(token: &str) -> Option<Caller> {
    let secret = token.strip_prefix(VISITOR_TOKEN_PREFIX)?;
    (secret.len() == 32 && secret.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| Caller::visitor(token))
}

fn cookie_visitor(headers: &HeaderMap) -> Option<Caller> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    visitor(cookies.find(|cookie| cookie.name() == VISITOR_COOKIE)?.value())
}

/// Gives a browser its identity with the first page it opens.
async fn with_visitor_cookie(request: Request, next: Next) -> Response {
    let known = cookie_visitor(request.headers()).is_some();
    let secure = own_origin(request.headers()).starts_with("https:");
    let mut response = next.run(request).await;
    if !known && text(response.headers(), header::CONTENT_TYPE).is_some_and(|media| media.starts_with("text/html")) {
        // Lax, not strict: a visitor who arrives by a link from elsewhere must not be given a new identity.
        let cookie = Cookie::build((VISITOR_COOKIE, new_visitor_token())).same_site(SameSite::Lax);
        let cookie = cookie.path("/").http_only(true).secure(secure).max_age(cookie::time::Duration::days(365));
        response.headers_mut().extend(cookie.to_string().parse().map(|value| (header::SET_COOKIE, value)));
    }
    response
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
