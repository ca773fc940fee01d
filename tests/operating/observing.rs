//! Logs, request ids and metrics.

use signpost_test_support::{ADMIN_KEY, Signpost, Value, json, stays};

#[test]
fn the_log_follows_a_request_by_id_and_holds_no_key_user_or_goal() {
    let signpost = Signpost::keywords_only().with_services(&stays(8));
    let server = signpost.env("SIGNPOST_LOG__FILTER", "signpost=trace").env("SIGNPOST_LOG__JSON", "true").serve();
    let client = server.admin().header("x-request-id", "trace-me");
    let reply = client.post("/v1/dialogs", json!({"goal": "hotel for my zeppelin", "user": "quillon"}));
    assert_eq!(reply.headers["x-request-id"], "trace-me");
    client.get("/v1/users/quillon/export").ok();

    let log = server.log();
    let line: Value = serde_json::from_str(log.lines().rfind(|line| line.contains("trace-me")).unwrap()).unwrap();
    assert_eq!((&line["span"]["route"], &line["fields"]["status"]), (&json!("/v1/users/{user}/export"), &json!(200)));
    assert!([ADMIN_KEY, "zeppelin", "quillon"].iter().all(|secret| !log.contains(secret)), "{log}");
}

#[test]
fn goals_are_logged_when_the_operator_asks() {
    let server = Signpost::keywords_only().env("SIGNPOST_LOG__GOALS", "true").serve();
    server.admin().post("/v1/search", json!({"goal": "hotel for my zeppelin"})).ok();
    assert!(server.log().contains("hotel for my zeppelin"));
}

#[test]
fn metrics_count_requests_by_route_and_status() {
    let server = Signpost::keywords_only().with_services(&stays(8)).serve();
    server.admin().get("/v1/dialogs/first").problem(404);
    server.admin().get("/v1/dialogs/second").problem(404);
    assert_eq!(server.metric(r#"signpost_request_seconds_count{route="/v1/dialogs/{id}",status="404"}"#), 2.0);
    assert_eq!(server.metric("signpost_services"), 8.0);
}
