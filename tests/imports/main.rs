//! Imports through the binary: files and folders, safe sync, sources on mock servers, and the routes.

mod files;
mod remote;
mod routes;
mod serving;

use signpost_test_support::{Client, Signpost, Value, ids, json};

/// An OpenAPI document with two operations.
fn spec(title: &str, version: &str, host: &str) -> String {
    let paths = json!({
        "/charges": {"post": {"operationId": "createCharge", "summary": "Charge a card"}},
        "/refunds": {"post": {"operationId": "createRefund", "summary": "Refund a payment"}},
    });
    let info = json!({"title": title, "version": version, "description": "Take card payments."});
    json!({"openapi": "3.0.3", "info": info, "servers": [{"url": format!("https://{host}")}], "paths": paths})
        .to_string()
}

/// Service records whose names are their ids.
fn records(names: &[&str]) -> String {
    names.iter().map(|name| format!("{}\n", json!({"id": name, "name": name}))).collect()
}

/// Runs `signpost import` and returns its summary.
#[track_caller]
fn import(signpost: &Signpost, arguments: &[&str]) -> Value {
    signpost.run(&[&["import", "--json"], arguments].concat()).json()[0].take()
}

/// Added, changed, unchanged and removed.
#[track_caller]
fn counts(summary: &Value) -> [u64; 4] {
    ["added", "changed", "unchanged", "removed"]
        .map(|count| summary[count].as_u64().unwrap_or_else(|| panic!("{summary}")))
}

fn exported_ids(signpost: &Signpost) -> Vec<String> {
    signpost.export().iter().map(|service| service["id"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn search(client: &Client, goal: &str) -> Vec<String> {
    ids(&client.post("/v1/search", json!({"goal": goal})).ok()).into_iter().map(str::to_owned).collect()
}
