//! Runs the built binary and mock servers for the end-to-end tests.
//!
//! ```text
//! let server = Signpost::keywords_only().with_services(&[json!({"id": "a", "name": "Tide tables"})]).serve();
//! let found = server.admin().post("/v1/search", json!({"goal": "tides"})).ok();
//! assert_eq!(ids(&found), ["a"]);
//! ```

mod client;
mod command;
mod mock;
mod server;
mod traffic;

use std::time::{Duration, Instant};

pub use client::{Client, Reply};
pub use command::{Output, Signpost, binary};
pub use mock::Mock;
pub use serde_json::{Value, json};
pub use server::{ADMIN_KEY, Server};
pub use traffic::{Ledger, stays};

/// Long enough for a crowded machine. It only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// The ids of a reply's `services`, in order.
#[track_caller]
pub fn ids(reply: &Value) -> Vec<&str> {
    let services = reply["services"].as_array().unwrap_or_else(|| panic!("no services in {reply}"));
    services.iter().map(|service| service["id"].as_str().expect("a service has an id")).collect()
}

/// Waits for something that another process or a background task brings about.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "it never came true that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
