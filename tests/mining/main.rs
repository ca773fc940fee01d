//! Mining sites and curating ontologies, through the built binary and mock sites on loopback.

mod crawling;
mod curating;
mod dialogs;

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use signpost_test_support::{Mock, Signpost, Value, json};

/// Lets an installation crawl the mocks, and without pauses.
fn crawling(signpost: Signpost) -> Signpost {
    signpost.env("SIGNPOST_MINING__PRIVATE_HOSTS", r#"["127.0.0.1"]"#).env("SIGNPOST_MINING__DELAY_MS", "0")
}

/// A page whose menu has these entries, each written as `Parent: Child, Child`.
fn page(entries: &[&str]) -> String {
    let link = |label: &str| format!("<a href='/{}'>{label}</a>", label.to_lowercase().replace(' ', "-"));
    let entry = |entry: &&str| match entry.split_once(": ") {
        Some((parent, children)) => {
            let children: String = children.split(", ").map(|child| format!("<li>{}", link(child))).collect();
            format!("<li>{}<ul>{children}</ul>", link(parent))
        }
        None => format!("<li>{}", link(entry)),
    };
    format!("<title>A shop</title><nav><ul>{}</ul></nav>", entries.iter().map(entry).collect::<String>())
}

fn home(entries: &[&str]) -> Router {
    let page = page(entries);
    Router::new().route("/", get(async move || Html(page)))
}

fn site(entries: &[&str]) -> Mock {
    Mock::serve(home(entries))
}

fn service(name: &str, description: &str) -> Value {
    json!({"id": name.to_lowercase(), "name": name, "description": description})
}

/// The `label` of each element of an array.
fn labels(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}
