//! The one gate that every request passes: where it may come from, who is calling, and what they may reach.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::Response;
use signpost_engine::settings::{Anonymous, Server};
use signpost_engine::{Caller, Error};

use crate::extract::header_text;
use crate::problem::{Kind, Problem, Reply};
use crate::{App, origins, visitors};

const GROUPS: HeaderName = HeaderName::from_static("signpost-groups");
const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");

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
    let local_host = origins::check_host(settings, &request)?;
    if zone != Zone::Page {
        origins::check_origin(settings, &request)?;
    }
    if request.uri().path_and_query().is_some_and(|target| target.as_str().contains("%00")) {
        return Err(Problem::new(Kind::Invalid, "the address holds the NUL character"));
    }
    if zone == Zone::Page {
        return Ok(visitors::with_cookie(request, next).await);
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

fn identify(app: &App, headers: &HeaderMap) -> Reply<Caller> {
    let unknown =
        || Problem::new(Kind::Unauthorized, "the key is unknown or revoked; send `Authorization: Bearer KEY`");
    let caller = match header_text(headers, header::AUTHORIZATION) {
        Some(credentials) => {
            let bearer = credentials.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
            let secret = bearer.ok_or_else(unknown)?.1.trim();
            app.engine.authenticate(secret).or_else(|| visitors::by_token(secret)).ok_or_else(unknown)?
        }
        None => visitors::by_cookie(headers).unwrap_or_default(),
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
