//! Finding and fetching sites: robots.txt, the address guard, the limits, and sites that fail.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::StatusCode;
use axum::response::{Html, Redirect};
use axum::routing::get;
use axum::{Json, Router};
use signpost_test_support::{Mock, Signpost, json};

use crate::{crawling, home, labels, page, site};

const TEA: [&str; 4] = ["Tea: Green, Black", "Coffee", "Cocoa", "Careers"];

#[test]
fn a_dry_run_prints_the_menu_as_shown_and_touches_no_data() {
    let signpost = Signpost::keywords_only();
    let form = "<h2>Coffee</h2><form>Roast <select><option>Light<option>Dark</select> Weight <input></form>";
    signpost.write("saved", page(&TEA) + form);
    let topics = signpost.run(&["mine", "saved", "--dry-run", "--json"]).json()["topics"].clone();
    assert_eq!(labels(&topics), ["Tea", "Green", "Black", "Coffee", "Cocoa"]);
    assert_eq!((&topics[0]["parent"], &topics[1]["parent"]), (&json!(null), &json!("Tea")));
    assert_eq!(
        (&topics[3]["fields"], &topics[3]["choices"]),
        (&json!(["Roast", "Weight"]), &json!({"Roast": ["Light", "Dark"]}))
    );
    assert!(!signpost.folder().join("data").exists());
}

#[test]
fn a_page_in_another_encoding_is_read_by_its_header_or_reported() {
    let latin: Vec<u8> = page(&["Cafés", "Bars", "Pubs"]).chars().map(|letter| letter as u8).collect();
    let signpost = crawling(Signpost::keywords_only());
    signpost.write("saved.html", &latin);
    assert!(signpost.run(&["mine", "saved.html", "--dry-run"]).stderr.contains("not all valid UTF-8"));
    let reply = get(async move || ([("content-type", "text/html; charset=ISO-8859-1")], latin));
    let mock = Mock::serve(Router::new().route("/", reply));
    assert!(signpost.run(&["mine", &mock.url, "--dry-run"]).ok().contains("Cafés"));
}

#[test]
fn nothing_is_crawled_while_robots_txt_fails_or_stalls_but_a_missing_one_allows_all() {
    let signpost = crawling(Signpost::keywords_only());
    let mine = |signpost: &Signpost, robots| {
        let mock = Mock::serve(home(&TEA).route("/robots.txt", robots));
        (signpost.run(&["mine", &mock.url, "--dry-run"]), mock.requests())
    };
    let hasty = signpost.clone().env("SIGNPOST_MINING__PAGE_TIMEOUT_MS", "1000");
    let failures =
        [(&signpost, get(async || StatusCode::SERVICE_UNAVAILABLE)), (&hasty, get(std::future::pending::<()>))];
    for (signpost, robots) in failures {
        let (output, requests) = mine(signpost, robots);
        assert!(output.failed().contains("robots.txt cannot be read"));
        assert!(requests.iter().all(|request| request == "GET /robots.txt"), "{requests:?}");
    }
    assert!(mine(&signpost, get(async || StatusCode::NOT_FOUND)).0.ok().contains("Cocoa"));
}

#[test]
fn private_addresses_are_refused_unless_listed_and_on_redirects_too() {
    let inner = site(&TEA);
    let by_name = inner.url.replace("127.0.0.1", "localhost");
    for address in [&inner.url, &by_name] {
        assert!(
            Signpost::keywords_only().run(&["mine", address, "--dry-run"]).failed().contains("mining.private_hosts")
        );
    }
    let outer = Mock::serve(Router::new().route("/", get(async move || Redirect::to(&by_name))));
    assert!(
        crawling(Signpost::keywords_only())
            .run(&["mine", &outer.url, "--dry-run"])
            .failed()
            .contains("private or loopback")
    );
    assert!(inner.requests().is_empty());
}

#[test]
fn the_crawl_follows_the_menu_within_its_limits_and_gives_each_step_its_form() {
    let booking = get(async || Html("<form>Check-in <input type=date> Guests <input></form>"));
    let robots = get(async || "User-agent: *\nDisallow: /cars");
    let mock = Mock::serve(
        home(&["Cars", "Trains", "Hotels", "Tours"]).route("/hotels", booking).route("/robots.txt", robots),
    );
    let signpost = crawling(Signpost::keywords_only()).env("SIGNPOST_MINING__PAGES_PER_SITE", "4");
    let report = signpost.run(&["mine", &mock.url, "--goal", "book hotels", "--dry-run", "--json"]).json();
    assert_eq!(mock.requests(), ["GET /robots.txt", "GET /", "GET /hotels", "GET /trains"]);
    assert_eq!(report["topics"][2]["fields"], json!(["Check-in", "Guests"]));
    signpost.env("SIGNPOST_MINING__DEPTH", "0").run(&["mine", &mock.url, "--dry-run"]).ok();
    assert_eq!(mock.requests()[4..], ["GET /robots.txt", "GET /"]);
}

#[test]
fn given_only_a_goal_the_provider_names_the_sites_and_each_bad_one_is_reported() {
    let serving = |page: String| Mock::serve(Router::new().route("/", get(async move || Html(page))));
    let sites = [
        site(&TEA),
        Mock::serve(Router::new()),
        serving("x".repeat(5_000)),
        serving("<div id=app></div><script src=app.js></script>".to_owned()),
        serving("<title>Access Denied</title>".to_owned()),
    ];
    let results: Vec<_> = sites.iter().map(|site| json!({"url": site.url})).collect();
    let provider = Mock::serve(Router::new().route("/search", get(async move || Json(json!({"results": results})))));
    let signpost = crawling(Signpost::keywords_only()).env("SIGNPOST_MINING__PAGE_BYTES", "4000");
    assert!(signpost.run(&["mine", "--goal", "buy tea"]).failed().contains("mining.searxng_url"));
    let server = signpost.env("SIGNPOST_MINING__SEARXNG_URL", &provider.url).serve();
    let job = server.admin().post("/v1/admin/mining?wait=true", json!({"goal": "buy tea"})).ok();
    assert_eq!(job["result"]["ontology"], "buy-tea", "{job}");
    assert_eq!(job["result"]["sites"][0]["topics"], 5);
    for (at, cause) in [(1, "404"), (2, "mining.page_bytes"), (3, "only by script"), (4, "error page")] {
        assert!(job["result"]["sites"][at]["problem"].as_str().unwrap().contains(cause), "{job}");
    }
}

#[test]
fn a_failed_run_or_site_keeps_what_it_had() {
    let is_down = Arc::new(AtomicBool::new(false));
    let down = is_down.clone();
    let reply =
        async move || if down.load(Ordering::SeqCst) { Err(StatusCode::BAD_GATEWAY) } else { Ok(Html(page(&TEA))) };
    let (flaky, steady) = (Mock::serve(Router::new().route("/", get(reply))), site(&["Cups", "Pots", "Spoons"]));
    let signpost = crawling(Signpost::keywords_only());
    let mine = |sites: &[&str]| signpost.run(&[&["mine", "--goal", "buy tea"], sites].concat());
    let export = || signpost.run(&["ontology", "export", "buy tea"]).ok();
    mine(&[&flaky.url, &steady.url]).ok();
    let before = export();
    assert!(before.contains("Cocoa") && before.contains("Spoons"));
    is_down.store(true, Ordering::SeqCst);
    assert!(mine(&[&flaky.url, "absent.html"]).failed().contains("nothing has changed"));
    assert!(mine(&[&flaky.url, &steady.url]).stderr.contains("from the last run are kept"));
    assert_eq!(export(), before);
}
