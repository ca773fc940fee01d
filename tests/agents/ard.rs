//! `POST /search`, as the Agentic Resource Discovery draft describes it.

use signpost_test_support::{Value, json};

use crate::installation;

fn field<'a>(page: &'a Value, name: &str) -> Vec<&'a Value> {
    page["results"].as_array().unwrap().iter().map(|entry| &entry[name]).collect()
}

#[test]
fn an_entry_has_a_urn_a_score_and_an_address_that_works() {
    let server = installation().serve();
    let page =
        server.anonymous().post("/search", json!({"query": {"text": "track a parcel"}, "federation": "none"})).ok();
    let entry = &page["results"][0];
    assert_eq!((&entry["identifier"], &entry["score"]), (&json!("urn:air:localhost:acme/ship%20it"), &json!(100)));
    let path = entry["url"].as_str().unwrap().strip_prefix(&server.url).unwrap();
    assert_eq!(server.anonymous().get(path).ok()["name"], entry["displayName"]);
}

#[test]
fn pages_follow_on_and_filters_apply_before_them() {
    let server = installation().serve();
    let query = json!({"text": "accommodation", "filter": {"tags": ["pool", "gym"], "publisher": "localhost"}});
    let page = |size: usize, token: &Value| {
        server.anonymous().post("/search", json!({"query": query, "pageSize": size, "pageToken": token})).ok()
    };
    let (whole, first) = (page(100, &Value::Null), page(5, &Value::Null));
    let second = page(5, &first["pageToken"]);
    assert_eq!((field(&whole, "score").len(), &second["pageToken"]), (8, &Value::Null));
    for name in ["identifier", "score"] {
        assert_eq!([field(&first, name), field(&second, name)].concat(), field(&whole, name));
    }
}

#[test]
fn an_entry_from_a_manifest_comes_back_as_it_was_published() {
    let signpost = installation();
    let published = json!({"identifier": "urn:air:heron.example:server:tides", "displayName": "Tide tables",
                           "type": "application/mcp-server-card+json", "url": "https://heron.example/card.json"});
    signpost.write("ard.json", json!({"specVersion": "1.0", "entries": [published]}).to_string());
    signpost.run(&["import", "ard.json"]).ok();
    let query = json!({"text": "tide tables", "filter": {"type": [published["type"]]}});
    let page = signpost.serve().anonymous().post("/search", json!({"query": query})).ok();
    for (name, value) in published.as_object().unwrap() {
        assert_eq!(field(&page, name), [value]);
    }
}

#[test]
fn errors_carry_the_standards_fields() {
    let server = installation().serve();
    let refused = server.anonymous().post("/search", json!({"query": {"text": "hotel", "filter": {"colour": "red"}}}));
    assert_eq!((refused.status, &refused.json()["errorCode"]), (400, &json!("INVALID_ARGUMENT")));
    assert!(refused.json()["message"].as_str().unwrap().contains("capabilities"));
    assert_eq!(server.anonymous().bearer("wrong").post("/search", json!({})).json()["errorCode"], "UNAUTHENTICATED");
}
