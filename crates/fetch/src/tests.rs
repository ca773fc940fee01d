//! Requests against servers on loopback: limits hold, secrets stay with their origin, and robots.txt is obeyed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::Query;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::Redirect;
use axum::routing::{any, get};
use axum::{Json, Router};
use serde_json::json;

use crate::*;

async fn serve(router: Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move { axum::serve(listener, router).await });
    address
}

fn anywhere() -> Policy {
    Policy { reach: Reach::Anywhere, ..Policy::default() }
}

async fn fetch(address: String, policy: Policy) -> Result<Response> {
    Fetcher::default().send(Request::get(address)?, &policy).await
}

/// Echoes the `X-Key` header and the body, and redirects `/go?to=` with a 307.
fn echo() -> Router {
    let echo = async |headers: HeaderMap, body: String| format!("{:?} {body}", headers.get("x-key"));
    let go = async |Query(query): Query<HashMap<String, String>>| Redirect::temporary(&query["to"]);
    Router::new().route("/", any(echo)).route("/go", any(go)).route("/loop", get(async || Redirect::to("/loop")))
}

#[tokio::test]
async fn the_guard_holds_for_numbers_names_and_redirects() {
    let numeric = serve(echo()).await;
    let named = numeric.replace("127.0.0.1", "localhost");
    let listed = || Policy { reach: Reach::Public { also: vec!["127.0.0.1".to_owned()] }, ..Policy::default() };
    assert!(fetch(numeric.clone(), listed()).await.is_ok());
    let redirect = format!("{numeric}/go?to={named}");
    for (address, policy) in [(numeric, Policy::default()), (named, Policy::default()), (redirect, listed())] {
        let error = fetch(address, policy).await.unwrap_err();
        assert!(matches!(error.cause, Cause::PrivateAddress), "{error}");
    }
}

#[tokio::test]
async fn headers_and_bodies_stay_with_their_origin() {
    let (home, other) = (serve(echo()).await, serve(echo()).await);
    let send = async |method, to: &str| {
        let request = Request::new(method, format!("{home}/go"))?.query("to", to).header("X-Key", "k")?.json(&1)?;
        Fetcher::default().send(request, &anywhere()).await
    };
    assert_eq!(send(Method::PUT, "/").await.unwrap().body, b"Some(\"k\") 1");
    assert_eq!(send(Method::GET, &other).await.unwrap().body, b"None ");
    assert!(matches!(send(Method::PUT, &other).await.unwrap_err().cause, Cause::Status(_)));
}

#[tokio::test]
async fn failures_name_their_cause_and_no_secret() {
    let site = serve(echo().route("/stall", get(std::future::pending::<()>))).await;
    let check = async |path: &str, policy, expected: &str| {
        let address = format!("{}{path}?key=secret", site.replace("//", "//user:secret@"));
        assert_eq!(fetch(address, policy).await.unwrap_err().to_string(), format!("{site}{path}: {expected}"));
    };
    check("/absent", anywhere(), "it answered 404 Not Found").await;
    check("/loop", anywhere(), "it redirects more than 8 times").await;
    check("/", Policy { max_bytes: 2, ..anywhere() }, "its reply is larger than the limit of 2 bytes").await;
    let hasty = Policy { timeout: Duration::from_millis(50), ..anywhere() };
    check("/stall", hasty, "it did not answer in full within 50ms").await;
    assert!(Request::get("file:///notes.txt").is_err());
}

#[tokio::test]
async fn a_download_is_kept_only_if_its_hash_is_right() {
    let site = serve(Router::new().route("/", get(async || "abc"))).await;
    let folder = tempfile::tempdir().unwrap();
    let (path, mut heard) = (folder.path().join("model"), None);
    assert!(Fetcher::default().download(&site, "00", &path, |_, _| ()).await.is_err());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    let sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    Fetcher::default().download(&site, sha256, &path, |done, total| heard = Some((done, total))).await.unwrap();
    assert_eq!((std::fs::read(path).unwrap(), heard), (b"abc".to_vec(), Some((3, Some(3)))));
}

#[tokio::test]
async fn a_visit_obeys_robots_txt_on_redirects_too_and_keeps_its_delay() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let robots = "User-agent: *\nDisallow: /\n\nUser-agent: signpost\nDisallow: /staff\nCrawl-delay: 600";
    let router = echo().route("/robots.txt", get(async move || robots));
    let site = serve(router.fallback(async move |uri: Uri| log.lock().unwrap().push(uri.to_string()))).await;
    let manners = Manners { policy: anywhere(), delay: Duration::ZERO, duration: Duration::from_secs(60) };
    let url = |path: &str| Url::parse(&format!("{site}{path}")).unwrap();
    for path in ["/staff", "/go?to=/staff"] {
        let error = Visit::new(&Fetcher::default(), manners.clone()).page(&url(path)).await.unwrap_err();
        assert!(matches!(error.cause, Cause::Disallowed), "{error}");
    }
    let mut visit = Visit::new(&Fetcher::default(), manners);
    visit.page(&url("/first")).await.unwrap();
    assert!(matches!(visit.page(&url("/second")).await.unwrap_err().cause, Cause::OutOfTime));
    assert_eq!(*seen.lock().unwrap(), ["/first"]);
}

#[tokio::test]
async fn providers_are_paged_until_there_are_enough_sites() {
    let hits = |page: &str| json!([{"url": "https://www.a.example/"}, {"url": format!("https://{page}.example/x")}]);
    let searxng = async move |Query(query): Query<HashMap<String, String>>| {
        assert_eq!((query["q"].as_str(), query["format"].as_str()), ("tea & cake", "json"));
        Json(json!({"results": hits(&format!("s{}", query["pageno"])), "unresponsive_engines": []}))
    };
    let brave = async move |headers: HeaderMap, Query(query): Query<HashMap<String, String>>| {
        assert_eq!(headers["x-subscription-token"], "key");
        let results = hits(&format!("b{}", query["offset"]));
        Json(json!({"query": {"more_results_available": false}, "web": {"results": results}}))
    };
    let url = serve(Router::new().route("/search", get(searxng)).route("/res/v1/web/search", get(brave))).await;
    let names = async |provider: SearchProvider| {
        let sites = provider.top_sites(&Fetcher::default(), "tea & cake", 3).await.unwrap();
        sites.iter().map(site_name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names(SearchProvider::Searxng { url: url.clone() }).await, "a.example s1.example s2.example");
    assert_eq!(names(SearchProvider::Brave { url, key: "key".to_owned() }).await, "a.example b0.example");
}

#[tokio::test]
async fn searxng_failures_are_not_mistaken_for_empty_results() {
    let failed = get(async || Json(json!({"results": [], "unresponsive_engines": [["bing", "timeout"]]})));
    for (route, expected) in [(failed, "bing: timeout"), (get(async || StatusCode::FORBIDDEN), "search.formats")] {
        let provider = SearchProvider::Searxng { url: serve(Router::new().route("/search", route)).await };
        let error = provider.top_sites(&Fetcher::default(), "tea", 10).await.unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}
