//! Keys, visitors, and where a request may come from.

use signpost_test_support::{Client, Server, Signpost, eventually, json, stays};

fn server() -> Server {
    Signpost::keywords_only().with_services(&stays(24)).serve()
}

fn search(client: &Client) -> u16 {
    client.post("/v1/search", json!({"goal": "hotel"})).status
}

#[test]
fn the_first_start_leaves_an_admin_key_in_a_private_file_and_not_in_the_log() {
    let server = Signpost::keywords_only().env("SIGNPOST_ADMIN_KEY", "").serve();
    let file = server.signpost.folder().join("data/admin.key");
    let secret = std::fs::read_to_string(&file).unwrap().trim().to_owned();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
    assert!(!server.log().contains(&secret));

    std::fs::remove_file(&file).unwrap();
    let server = server.restart();
    assert_eq!(server.anonymous().bearer(&secret).get("/v1/admin/keys").ok()["keys"].as_array().unwrap().len(), 1);
    assert!(!file.exists());
    server.anonymous().bearer("").get("/v1/admin/keys").problem(401);
}

#[test]
fn a_key_from_the_command_line_is_stored_hashed_and_can_be_revoked() {
    let server = server();
    let key = server.signpost.run(&["keys", "create", "portal", "--json"]).json();
    let (secret, id) = (key["secret"].as_str().unwrap(), key["id"].as_str().unwrap());
    let client = server.anonymous().bearer(secret);
    eventually("the server learns of the key", || search(&client) == 200);
    for file in std::fs::read_dir(server.signpost.folder().join("data")).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(secret));
    }
    assert!(server.signpost.run(&["keys", "list"]).ok().contains("portal"));
    server.admin().delete(&format!("/v1/admin/keys/{id}")).ok();
    assert_eq!(search(&client), 401);
}

#[test]
fn a_browser_reaches_only_its_own_dialogs() {
    let server = server();
    let browser = || {
        let page = server.anonymous().get("/");
        let cookie = page.headers["set-cookie"].to_str().unwrap();
        assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"));
        server.anonymous().header("cookie", cookie.split(';').next().unwrap())
    };
    let owner = browser();
    let turn = owner.post("/v1/dialogs", json!({"goal": "accommodation"})).ok();
    let dialog = format!("/v1/dialogs/{}", turn["id"].as_str().unwrap());
    for stranger in [browser(), server.anonymous(), server.key("application", &[])] {
        stranger.get(&dialog).problem(404);
        stranger.post(&format!("{dialog}/answers"), json!({"turn": turn["turn"], "text": "sauna"})).problem(404);
        stranger.post(&format!("{dialog}/choice"), json!({"service": "stay-0"})).problem(404);
    }
    assert_eq!(owner.get(&dialog).ok(), turn);
    assert_eq!(browser().get("/v1/users/me/export").ok()["dialogs"], json!([]));
    assert_ne!(owner.get("/v1/users/me/export").ok()["dialogs"], json!([]));
}

#[test]
fn foreign_hosts_and_origins_are_refused_and_the_log_names_the_setting() {
    let signpost = Signpost::keywords_only().env("SIGNPOST_SERVER__HOSTS", r#"["finder.example"]"#);
    let server = signpost.env("SIGNPOST_SERVER__ORIGINS", r#"["https://portal.example"]"#).serve();
    let list_tools = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"});
    for (path, body) in [("/v1/search", json!({"goal": "hotel"})), ("/mcp", list_tools)] {
        let listed =
            server.admin().header("accept", "application/json, text/event-stream").header("host", "finder.example");
        let status = |client: &Client| client.post(path, body.clone()).status;
        assert_eq!(status(&listed), 200);
        assert_eq!(status(&listed.header("origin", "https://finder.example")), 200);
        assert_eq!(status(&listed.header("origin", "https://portal.example")), 200);
        assert_eq!(status(&listed.header("host", "other.example")), 403);
        assert_eq!(status(&listed.header("origin", "https://other.example")), 403);
        assert_eq!(status(&listed.header("origin", "null")), 403);
    }
    assert!(server.log().contains("server.hosts") && server.log().contains("server.origins"));

    let allowed = |origin| {
        server.admin().header("origin", origin).get("/health").headers.contains_key("access-control-allow-origin")
    };
    assert!(allowed("https://portal.example") && !allowed("https://other.example"));
}

#[test]
fn anonymous_use_stops_at_this_machine_unless_the_operator_allows_it() {
    let relayed = |server: &Server| search(&server.anonymous().header("x-forwarded-for", "203.0.113.9"));
    let signpost = Signpost::keywords_only().env("SIGNPOST_SERVER__HOSTS", r#"["finder.example"]"#);
    let server = signpost.serve();
    assert_eq!((search(&server.anonymous()), relayed(&server)), (200, 401));
    assert_eq!(search(&server.anonymous().header("host", "finder.example")), 401);
    assert_eq!(relayed(&signpost.env("SIGNPOST_SERVER__ANONYMOUS", "anyone").serve()), 200);
}

#[test]
fn a_form_on_another_site_cannot_post() {
    let server = server();
    let form = server.anonymous().request("POST", "/v1/dialogs").header("content-type", "text/plain");
    signpost_test_support::Reply::to(form.body(r#"{"goal": "hotel"}"#)).problem(415);
}
