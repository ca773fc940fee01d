//! Search through the built binary.

mod learning;
mod meaning;
mod requests;
mod words;

use signpost_test_support::{Client, Value, json};

fn service(id: &str, name: &str, description: &str) -> Value {
    json!({"id": id, "name": name, "description": description})
}

fn search(client: &Client, goal: &str) -> Value {
    client.post("/v1/search", json!({"goal": goal})).ok()
}

fn why(result: &Value) -> String {
    result["why"].to_string()
}
