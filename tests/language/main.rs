//! Goal parsing, constraints, the concept graph and next tasks, through the built binary.

mod concepts;
mod constraints;
mod parsing;
mod requests;
mod tasks;

use signpost_test_support::{Client, Value, json};

/// A Wednesday evening in Toronto, when it is already Thursday in UTC.
const NOW: &str = "2027-03-03T21:10:00-05:00";

fn search(client: &Client, goal: &str) -> Value {
    client.post("/v1/search", json!({"goal": goal, "context": {"time": NOW}})).ok()
}

/// One field of each item of a list.
fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
