//! Bad input and overload each get a quick problem document that names the cause.

use std::io::{Read, Write};
use std::net::TcpStream;

use signpost_test_support::{ADMIN_KEY, Reply, Server, Signpost, eventually, json};

#[test]
fn bad_requests_name_their_cause() {
    let server = Signpost::keywords_only().env("SIGNPOST_LIMITS__BODY_BYTES", "20000").serve();
    let check = |body: &str, status, cause: &str| {
        let request = server.admin().request("POST", "/v1/search").header("content-type", "application/json");
        let detail = Reply::to(request.body(body.to_owned())).problem(status);
        assert!(detail.contains(cause), "{detail:?} should mention {cause:?}");
    };
    check(r#"{"goal": "#, 400, "not valid JSON");
    check(r#"{"goal": "a"} extra"#, 400, "trailing");
    check("{}", 422, "goal");
    check(r#"["hotel"]"#, 422, "object");
    check(r#"{"goal": "  "}"#, 422, "`goal` is empty");
    check(r#"{"goal": "a\u0000"}"#, 422, "NUL");
    check(r#"{"goal": "a", "limt": 3}"#, 422, "unknown field `limt`");
    check(r#"{"goal": "a", "limit": 101}"#, 422, "100");
    check(r#"{"goal": "a", "context": {"time": "2027-01-01T10:00"}}"#, 422, "context.time");
    check(r#"{"goal": "a", "context": {"latitude": 91}}"#, 422, "latitude");
    check(&json!({"goal": "é".repeat(8_001)}).to_string(), 422, "the limit is 8000");
    check(&json!({"goal": "a".repeat(20_000)}).to_string(), 413, "limits.body_bytes");
    check(&format!(r#"{{"goal": "a", "filter": {{"tag": {}"#, "[".repeat(5_000)), 400, "recursion limit");

    server.admin().post("/v1/search", json!({"goal": r"a\u0000"})).ok();
    assert!(server.admin().get("/v1/nothing").problem(404).contains("/v1/nothing"));
    assert!(server.admin().get("/v1/search").problem(405).contains("GET"));
    assert!(server.admin().get("/v1/dialogs/a%00").problem(422).contains("NUL"));
}

#[test]
fn new_identities_do_not_escape_the_rate_limit_and_the_admin_has_none() {
    let server = Signpost::keywords_only().env("SIGNPOST_LIMITS__ANONYMOUS_REQUESTS_PER_SECOND", "1").serve();
    let as_visitor = |number: usize| server.anonymous().bearer(&format!("spv_{number:032x}")).get("/v1/services");
    let refusal = (0..200).map(as_visitor).find(|reply| reply.status != 200).expect("a refusal");
    assert_eq!(refusal.headers["retry-after"], "1");
    assert!(refusal.problem(429).contains("anonymous_requests_per_second"));
    assert!((0..20).all(|_| server.admin().get("/v1/services").is_ok()));
}

#[test]
fn visitors_cannot_keep_the_server_recounting_by_erasing_themselves() {
    let server = Signpost::keywords_only().serve();
    let erase = || server.visitor().delete("/v1/users/me");
    assert!((0..10).all(|_| erase().is_ok()));
    assert!(erase().problem(429).contains("erasures"));
    server.admin().delete("/v1/users/someone").ok();
}

/// Starts a search and holds back its body. The server asks for the body once the request has its place.
fn unfinished_search(server: &Server) -> impl FnOnce() -> String + use<> {
    let body = r#"{"goal": "hotel"}"#;
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let headers = format!(
        "Authorization: Bearer {ADMIN_KEY}\r\nContent-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    write!(
        stream,
        "POST /v1/search HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nExpect: 100-continue\r\n{headers}\r\n\r\n"
    )
    .unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    move || {
        stream.write_all(body.as_bytes()).unwrap();
        std::io::read_to_string(stream).unwrap()
    }
}

#[test]
fn overload_is_shed_while_probes_still_answer() {
    let server = Signpost::keywords_only().env("SIGNPOST_LIMITS__CONCURRENT_REQUESTS", "1").serve();
    let finish = unfinished_search(&server);
    let refusal = server.admin().get("/v1/services");
    assert_eq!(refusal.headers["retry-after"], "1");
    assert!(refusal.problem(503).contains("concurrent_requests"));
    server.anonymous().get("/health").ok();
    assert!(finish().starts_with("HTTP/1.1 200"));
    server.admin().get("/v1/services").ok();
}

#[cfg(unix)]
#[test]
fn stopping_finishes_the_requests_under_way() {
    let server = Signpost::keywords_only().serve();
    let (finish, late) = (unfinished_search(&server), server.anonymous());
    let stopping = std::thread::spawn(|| server.stop());
    eventually("new connections are refused", || late.get("/health").status == 0);
    assert!(finish().starts_with("HTTP/1.1 200"));
    assert!(stopping.join().unwrap().success());
}
