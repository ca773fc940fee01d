//! A restricted service leaves no trace for a caller outside its groups.

use signpost_test_support::{Client, Server, Signpost, Value, ids, json};

/// Words that only the restricted services hold.
const TRACES: [&str; 3] = ["severance", "layoff", "redundancy"];

fn server() -> Server {
    let open = |number: usize| {
        let topic = ["payslip", "timesheet", "tax form"][number % 3];
        let description = format!("Payroll help with a {topic}.");
        json!({"id": format!("open-{number}"), "name": format!("Payroll {number}"), "description": description,
               "categories": ["Payroll"], "tags": [topic], "attributes": {"price": number}})
    };
    let restricted = |number: usize| {
        json!({"id": format!("severance-{number}"), "name": format!("Severance calculator {number}"), "groups": ["hr"],
               "description": "Payroll help for severance after a layoff.", "categories": ["Redundancy", "Payroll > Layoff"],
               "tags": ["severance"], "attributes": {"price": 0, "layoff_weeks": number}})
    };
    let services: Vec<_> = (0..12).map(open).chain((0..12).map(restricted)).collect();
    let server = Signpost::with_model().with_services(&services).serve();
    let step = |user: usize, minute: usize, goal: &str, service: &str| {
        let time = format!("2026-05-{:02}T09:{minute:02}:00Z", 1 + user % 28);
        json!({"user": format!("user{}", user % 20), "time": time, "goal": goal, "service": service})
    };
    let day = |user| [step(user, 0, "get a payslip", "open-0"), step(user, 5, "calculate severance", "severance-0")];
    server.admin().post("/v1/events", json!({"events": (0..120).flat_map(day).collect::<Vec<_>>()})).ok();
    server.admin().post("/v1/admin/training?wait=true", json!({})).ok();
    server
}

/// Everything that a caller can read without typing one of the traces.
fn replies(client: &Client) -> Vec<(&'static str, Value)> {
    let mcp = client.header("accept", "application/json, text/event-stream");
    let post = |path: &'static str, body: Value| (path, mcp.post(path, body).ok());
    let get = |path: &'static str| (path, client.get(path).ok());
    let (_, turn) = post("/v1/dialogs", json!({"goal": "payroll help", "user": "user1"}));
    let dialog = |part: &str| format!("/v1/dialogs/{}/{part}", turn["id"].as_str().unwrap());
    let find = json!({"name": "find_services", "arguments": {"goal": "payroll help"}});
    vec![
        ("free text", client.post(&dialog("answers"), json!({"turn": turn["turn"], "text": "dismissal pay"})).ok()),
        ("choice", client.post(&dialog("choice"), json!({"service": "open-0"})).ok()),
        ("first turn", turn.clone()),
        post("/v1/search", json!({"goal": "payroll help", "limit": 100, "user": "user1"})),
        post("/v1/search", json!({"goal": "severence calculater"})),
        post("/search", json!({"query": {"text": "payroll help"}, "pageSize": 100})),
        post("/v1/chat", json!({"message": "payroll help"})),
        post("/v1/suggestions/questions", json!({"user": "user1"})),
        post("/v1/suggestions/services", json!({"user": "user1"})),
        post("/v1/suggestions/tasks", json!({"goal": "get a payslip"})),
        post("/v1/suggestions/tasks", json!({"service": "open-0"})),
        post("/v1/users/user1/best", json!({"limit": 100})),
        post("/mcp", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})),
        post("/mcp", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": find})),
        get("/v1/services"),
        get("/v1/services/open-0"),
        get("/v1/users/user1/preferences"),
    ]
}

fn has_trace(reply: &Value) -> bool {
    TRACES.iter().any(|trace| reply.to_string().to_lowercase().contains(trace))
}

#[test]
fn only_members_of_a_group_learn_of_its_services() {
    let server = server();
    let (outsider, member) = (server.key("application", &["sales"]), server.key("application", &["hr", "sales"]));
    for client in [&outsider, &member.header("signpost-groups", "sales")] {
        for (route, reply) in replies(client) {
            assert!(!has_trace(&reply), "{route} leaked: {reply}");
        }
        assert_eq!(
            ids(&client.post("/v1/search", json!({"goal": "payroll help for severance", "limit": 5})).ok()).len(),
            5
        );
        assert_eq!(client.get("/v1/services").ok()["total"], 12);
        let refusal = |id: &str| client.get(&format!("/v1/services/{id}")).problem(404).replace(id, "");
        assert_eq!(refusal("severance-0"), refusal("never-imported"));
    }
    assert!(replies(&member).iter().filter(|(_, reply)| has_trace(reply)).count() > 8);
    assert!(outsider.header("signpost-groups", "hr").get("/v1/services").problem(403).contains("hr"));
    server.visitor().header("signpost-groups", "hr").get("/v1/services").problem(403);
}
