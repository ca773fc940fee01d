//! Sources at addresses, on mocks that follow the published docs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::{Path, Query};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use signpost_test_support::{Mock, Signpost, Value, json};

use crate::{counts, exported_ids, import, records, search, spec};

#[test]
fn a_credential_goes_to_its_origin_only_and_is_never_stored() {
    let reveal =
        |headers: HeaderMap| async move { records(&[if headers.contains_key("x-key") { "leaked" } else { "mirror" }]) };
    let elsewhere = Mock::serve(Router::new().route("/list", get(reveal)));
    let target = format!("{}/list", elsewhere.url);
    let guarded = move |headers: HeaderMap| async move {
        match headers.get("x-key").is_some_and(|key| key == "hush") {
            true => Redirect::temporary(&target).into_response(),
            false => StatusCode::UNAUTHORIZED.into_response(),
        }
    };
    let origin = Mock::serve(Router::new().route("/list", get(guarded)));
    let (signpost, address) = (Signpost::keywords_only(), format!("{}/list", origin.url));
    assert!(signpost.run(&["import", &address]).failed().contains("401"));
    let arguments = ["import", &address, "--auth-variable", "LIST_KEY", "--auth-header", "X-Key"];
    assert!(signpost.run(&arguments).failed().contains("LIST_KEY is not set"));

    let signpost = signpost.env("LIST_KEY", "hush");
    signpost.run(&arguments).ok();
    signpost.run(&["sources", "refresh"]).ok();
    assert_eq!(exported_ids(&signpost), ["mirror"]);
    import(&signpost, &[&format!("{}/list?token=hush", elsewhere.url), "--source", "127.0.0.1-list", "--force"]);
    assert!(signpost.run(&["sources", "refresh", "127.0.0.1-list"]).failed().contains("held a credential"));
    assert!(!signpost.run(&["sources", "--json"]).ok().contains("hush"));
}

#[derive(Default)]
struct Registry {
    /// Each record, and whether it changed lately.
    servers: Vec<(Value, bool)>,
    fails_on_page_two: bool,
}

fn registry_record(number: usize, status: &str) -> Value {
    let server =
        json!({"name": format!("org.example/buoy{number}"), "description": "Wave heights", "version": "1.0.0"});
    json!({
        "server": server, "_meta": {"io.modelcontextprotocol.registry/official": {"status": status, "isLatest": true}},
    })
}

fn registry_page(registry: &Registry, query: &HashMap<String, String>) -> Response {
    let start: usize = query.get("cursor").map_or(0, |cursor| cursor.parse().unwrap());
    if start > 0 && registry.fails_on_page_two {
        return StatusCode::BAD_GATEWAY.into_response();
    }
    let wanted = registry.servers.iter().filter(|(_, recent)| *recent || !query.contains_key("updated_since"));
    let rest: Vec<_> = wanted.map(|(record, _)| record).skip(start).collect();
    let next = (rest.len() > 30).then(|| (start + 30).to_string());
    Json(json!({"servers": rest[..rest.len().min(30)], "metadata": {"nextCursor": next}})).into_response()
}

#[test]
fn a_registry_syncs_its_changes_and_keeps_all_when_it_fails() {
    let forty = |recent| (0..40).map(|number| (registry_record(number, "active"), recent)).collect();
    let registry = Arc::new(Mutex::new(Registry { servers: forty(false), ..Registry::default() }));
    let served = registry.clone();
    let list = move |Query(query): Query<HashMap<String, String>>| async move {
        registry_page(&served.lock().unwrap(), &query)
    };
    let mock = Mock::serve(Router::new().route("/v0.1/servers", get(list)));
    let server = Signpost::keywords_only().serve();
    let admin = server.admin();
    let new = json!({"location": mock.url, "options": {"source": "buoys", "kind": "mcp_registry"}});
    assert_eq!(counts(&admin.post("/v1/admin/sources?wait=true", new).ok()["result"]), [40, 0, 0, 0]);
    let refresh = || admin.post("/v1/admin/sources/buoys/refresh?wait=true", json!({})).ok();
    let source = || admin.get("/v1/admin/sources").ok()["sources"][0].take();
    assert_eq!(counts(&refresh()["result"]), [0, 0, 40, 0]);
    assert!(mock.requests()[2].contains("updated_since="), "{:?}", mock.requests());

    for (broken, cause) in
        [(Registry::default(), "no services"), (Registry { servers: forty(true), fails_on_page_two: true }, "502")]
    {
        *registry.lock().unwrap() = broken;
        assert_eq!(refresh()["state"], "failed");
        assert!(source()["warning"].as_str().unwrap().contains(cause), "{}", source());
        assert_eq!((source()["services"].take(), search(&admin, "wave heights").len()), (json!(40), 10));
    }

    let changes = [(0, "deleted"), (1, "deprecated"), (40, "active")];
    *registry.lock().unwrap() = Registry {
        servers: changes.map(|(number, status)| (registry_record(number, status), true)).into(),
        ..Registry::default()
    };
    assert_eq!(counts(&refresh()["result"]), [1, 1, 38, 1]);
    assert_eq!(source()["warning"], Value::Null);
    assert!(!search(&admin, "buoy0").contains(&"buoys/org.example/buoy0".to_owned()));
}

#[test]
fn a_directory_fetches_only_updated_apis_and_only_from_its_origin() {
    let (elsewhere, updated) = (Mock::serve(Router::new()), Arc::new(Mutex::new("2024-01-01")));
    let (stamp, foreign) = (updated.clone(), format!("{}/spec.json", elsewhere.url));
    let list = move |headers: HeaderMap| async move {
        let own = |name: &str| format!("http://{}/v2/specs/{name}", headers["host"].to_str().unwrap());
        let api = |address: String, updated: &str| {
            json!({
                "preferred": "2", "versions": {"1": {}, "2": {"swaggerUrl": address, "updated": updated}},
            })
        };
        Json(json!({
            "till.example": api(own("Till"), *stamp.lock().unwrap()),
            "sea.example:fares": api(own("Fares"), "2020-01-01"),
            "far.example": api(foreign, "2020-01-01"),
        }))
    };
    let specs = |Path(title): Path<String>| async move { spec(&title, "2", "api.example") };
    let mock = Mock::serve(Router::new().route("/v2/list.json", get(list)).route("/v2/specs/{title}", get(specs)));
    let (signpost, address) = (Signpost::keywords_only(), format!("{}/v2/list.json", mock.url));
    let summary = import(&signpost, &[&address, "--kind", "apis-guru", "--source", "guru"]);
    assert_eq!(summary["warnings"][0]["file"], "far.example");
    assert_eq!(exported_ids(&signpost), ["guru/till.example", "guru/sea.example:fares"]);

    *updated.lock().unwrap() = "2025-01-01";
    assert_eq!(counts(&import(&signpost, &[&address])), [0, 0, 2, 0]);
    assert_eq!(mock.requests()[3..], ["GET /v2/list.json", "GET /v2/specs/Till"]);
    assert!(elsewhere.requests().is_empty());
}

fn tool_page(call: &Value) -> Value {
    match call["params"]["cursor"].as_str() {
        None => json!({"tools": [{"name": "high_water", "inputSchema": {"type": "object"}}], "nextCursor": "2"}),
        Some(_) => json!({"tools": [{"name": "low_water", "inputSchema": {"type": "object"}}]}),
    }
}

async fn stateless_server(headers: HeaderMap, Json(call): Json<Value>) -> Json<Value> {
    assert_eq!(call["method"], headers["mcp-method"].to_str().unwrap());
    assert_eq!(call["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"], "2026-07-28");
    let greeting = json!({
        "supportedVersions": ["2026-07-28"],
        "_meta": {"io.modelcontextprotocol/serverInfo": {"name": "tides", "version": "3.0"}},
    });
    Json(json!({
        "jsonrpc": "2.0", "id": call["id"],
        "result": if call["method"] == "server/discover" { greeting } else { tool_page(&call) },
    }))
}

async fn server_with_sessions(headers: HeaderMap, Json(call): Json<Value>) -> Response {
    let in_session = headers.contains_key("mcp-session-id") && headers["mcp-protocol-version"] == "2025-06-18";
    let result = match call["method"].as_str().unwrap() {
        "initialize" => json!({"protocolVersion": "2025-06-18", "serverInfo": {"name": "tides", "version": "3.0"}}),
        "notifications/initialized" if in_session => return StatusCode::ACCEPTED.into_response(),
        "tools/list" if in_session => tool_page(&call),
        _ => return StatusCode::BAD_REQUEST.into_response(),
    };
    let answer = json!({"jsonrpc": "2.0", "id": call["id"], "result": result});
    let stream = format!(
        "id: 0\r\ndata:\r\n\r\ndata: {{\"method\": \"notifications/message\"}}\n\nevent: message\ndata: {answer}\n\n"
    );
    ([("content-type", "text/event-stream"), ("mcp-session-id", "one")], stream).into_response()
}

#[test]
fn a_live_mcp_server_of_either_revision_is_one_service() {
    let mock =
        Mock::serve(Router::new().route("/new", post(stateless_server)).route("/old", post(server_with_sessions)));
    for path in ["new", "old"] {
        let (signpost, address) = (Signpost::keywords_only(), format!("{}/{path}", mock.url));
        import(&signpost, &[&address, "--kind", "mcp-server", "--source", "sea"]);
        let expected = json!({
            "id": "sea/tides", "name": "tides", "description": "", "kind": "mcp", "endpoint": address, "version": "3.0",
            "operations": [{"name": "high_water"}, {"name": "low_water"}],
        });
        assert_eq!(signpost.export(), [expected]);
    }
    assert_eq!(mock.requests().last().unwrap(), "DELETE /old");
}

#[test]
fn a_sites_manifest_is_found_at_its_older_path_too() {
    let entry = json!({"identifier": "urn:air:sea.example:agents:tides", "displayName": "Tides"});
    let mock = Mock::serve(Router::new().route("/.well-known/ai-catalog.json", get(Json(json!({"entries": [entry]})))));
    let signpost = Signpost::keywords_only();
    import(&signpost, &[&mock.url, "--kind", "ard-site"]);
    assert_eq!(exported_ids(&signpost), ["urn:air:sea.example:agents:tides"]);
}
