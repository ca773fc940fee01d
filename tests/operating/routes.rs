//! Every route in the API's description, tried by every kind of caller.

use signpost_test_support::{Client, Reply, Signpost, Value, json, stays};

/// Who gets past a route's guards. Each level admits fewer callers than the one before.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Needs {
    Nothing,
    /// A key, or anonymous use being allowed.
    Admission,
    AnyKey,
    /// A key that may act for any user.
    Application,
    Admin,
}

use Needs::*;

/// A new route must join this table, unless it lies under `/v1/admin/` or `/v1/users/`.
const ROUTES: &[(&str, Needs)] = &[
    ("/health", Nothing),
    ("/ready", Nothing),
    ("/metrics", AnyKey),
    ("/search", Admission),
    ("/v1/attributes", Admission),
    ("/v1/attributes/{name}", Admission),
    ("/v1/attributes/{name}/sorted", Admission),
    ("/v1/attributes/{name}/values", Admission),
    ("/v1/chat", Admission),
    ("/v1/dialogs", Admission),
    ("/v1/dialogs/{id}", Admission),
    ("/v1/dialogs/{id}/answers", Admission),
    ("/v1/dialogs/{id}/back", Admission),
    ("/v1/dialogs/{id}/choice", Admission),
    ("/v1/events", Application),
    ("/v1/goals/parse", Admission),
    ("/v1/search", Admission),
    ("/v1/services", Admission),
    ("/v1/services/{id}", Admission),
    ("/v1/suggestions/questions", Admission),
    ("/v1/suggestions/services", Admission),
    ("/v1/suggestions/tasks", Admission),
    ("/v1/visitors", Admission),
];

fn needs(path: &str) -> Needs {
    match ROUTES.iter().find(|(listed, _)| *listed == path) {
        Some((_, needs)) => *needs,
        None if path.starts_with("/v1/admin/") => Admin,
        None if path.starts_with("/v1/users/{user}") => Application,
        None => panic!("say who may call {path}"),
    }
}

/// Well-formed enough to reach the check on its `user`.
fn body(path: &str) -> Value {
    match path {
        "/v1/events" => json!({"events": [{"user": "someone", "service": "stay-0"}]}),
        "/v1/users/{user}/grades" => json!({"grades": [{"service": "stay-0", "grade": 3}]}),
        _ => json!({}),
    }
}

fn is_let_in(client: &Client, method: &str, path: &str, body: &Value) -> bool {
    let concrete: Vec<_> = path.split('/').map(|part| if part.starts_with('{') { "someone" } else { part }).collect();
    let reply = Reply::to(client.request(&method.to_uppercase(), &concrete.join("/")).json(body));
    assert!((200..500).contains(&reply.status), "{method} {path} answered {}: {}", reply.status, reply.text);
    ![401, 403].contains(&reply.status)
}

#[test]
fn each_route_admits_just_the_callers_it_should() {
    let signpost = Signpost::keywords_only().env("SIGNPOST_LIMITS__ANONYMOUS_REQUESTS_PER_SECOND", "10000");
    let server = signpost.with_services(&stays(8)).serve();
    let revoked = server.key("admin", &[]);
    let id = server.admin().get("/v1/admin/keys").ok()["keys"][0]["id"].take();
    server.admin().delete(&format!("/v1/admin/keys/{}", id.as_str().unwrap())).ok();
    let from_afar = |client: Client| client.header("x-forwarded-for", "203.0.113.9");
    let callers = [
        ("a stranger from afar", from_afar(server.anonymous()), Nothing),
        ("a visitor from afar", from_afar(server.visitor()), Nothing),
        ("a wrong key", server.anonymous().bearer("sp_wrong"), Nothing),
        ("a revoked key", revoked, Nothing),
        ("a local stranger", server.anonymous(), Admission),
        ("a local visitor", server.visitor(), Admission),
        ("a read-only key", from_afar(server.key("read_only", &[])), AnyKey),
        ("an application key", from_afar(server.key("application", &[])), Application),
        ("an admin key", from_afar(server.key("admin", &[])), Admin),
    ];
    let description = server.anonymous().get("/openapi.json").ok();
    for (path, methods) in description["paths"].as_object().unwrap() {
        for (method, (name, client, has)) in itertools::iproduct!(methods.as_object().unwrap().keys(), &callers) {
            assert_eq!(is_let_in(client, method, path, &body(path)), *has >= needs(path), "{name}: {method} {path}");
        }
    }
    let naming_a_user = [
        ("/v1/search", json!({"goal": "hotel", "user": "someone"})),
        ("/v1/dialogs", json!({"goal": "hotel", "user": "someone"})),
        ("/v1/chat", json!({"message": "hotel", "user": "someone"})),
        ("/v1/suggestions/questions", json!({"user": "someone"})),
        ("/v1/suggestions/services", json!({"user": "someone"})),
        ("/v1/suggestions/tasks", json!({"goal": "hotel", "user": "someone"})),
    ];
    for (name, client, has) in &callers {
        for (path, body) in &naming_a_user {
            assert_eq!(is_let_in(client, "post", path, body), *has >= Application, "{name} naming a user at {path}");
        }
        assert_eq!(is_let_in(client, "post", "/mcp", &json!({})), *has >= Admission, "{name} at /mcp");
    }
}
