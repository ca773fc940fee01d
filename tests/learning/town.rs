//! A small catalog of places, and people with habits.

use jiff::ToSpan;
use jiff::civil::date;
use signpost_test_support::{Client, Server, Signpost, Value, ids, json};

pub const MORNING: &str = "08:00";
pub const NOON: &str = "13:00";
pub const NIGHT: &str = "23:00";
/// A day after every habit has formed.
pub const TODAY: i32 = 60;

/// Twelve of each kind of place, with ids such as `cafe-3`.
pub fn places() -> Vec<Value> {
    let kinds = [
        ("cafe", "Drinks > Café", "A place for drinks: coffee and tea."),
        ("bar", "Drinks > Bar", "A place for drinks: beer and cocktails."),
        ("juice", "Drinks > Juice stand", "A place for drinks: pressed fruit."),
        ("winery", "Drinks > Winery", "A place for drinks: local wine."),
        ("gym", "Sport > Gym", "Weights and exercise classes."),
        ("pool", "Sport > Swimming pool", "Lanes for swimming."),
        ("museum", "Culture > Museum", "Paintings and exhibitions."),
    ];
    let place = |(kind, category, description): (&str, &str, &str), number| {
        let id = format!("{kind}-{number}");
        json!({"id": id, "name": format!("No. {number} {kind}"), "description": description, "categories": [category]})
    };
    kinds.into_iter().flat_map(|kind| (0..12).map(move |number| place(kind, number))).collect()
}

pub fn town() -> Signpost {
    Signpost::keywords_only().with_services(&places())
}

/// A time on the clock of someone five hours behind UTC, this many days into 2025.
pub fn at(day: i32, clock: &str) -> String {
    format!("{}T{clock}:00-05:00", date(2025, 1, 1) + day.days())
}

pub fn visit(user: &str, service: &str, day: i32, clock: &str) -> Value {
    json!({"user": user, "service": service, "time": at(day, clock)})
}

/// The same visits, each at its time, on each of these days.
pub fn routine(user: &str, days: std::ops::Range<i32>, visits: &[(&str, &str)]) -> Vec<Value> {
    days.flat_map(|day| visits.iter().map(move |(service, clock)| visit(user, service, day, clock))).collect()
}

/// A month of a café in the morning, a gym at noon and a bar at night.
pub fn regular(user: &str) -> Vec<Value> {
    routine(user, 0..30, &[("cafe-3", MORNING), ("gym-5", NOON), ("bar-7", NIGHT)])
}

#[track_caller]
pub fn report(caller: &Client, events: &[Value]) {
    assert_eq!(caller.post("/v1/events", json!({ "events": events })).ok()["stored"], events.len());
}

/// Trains, and returns the job's result.
#[track_caller]
pub fn train(server: &Server) -> Value {
    let job = server.admin().post("/v1/admin/training?wait=true", json!({})).ok();
    assert_eq!(job["state"], "succeeded", "{job}");
    job["result"].clone()
}

pub fn who(user: &str, clock: &str) -> Value {
    json!({"user": user, "context": {"time": at(TODAY, clock)}})
}

/// A request with more fields.
pub fn with(mut request: Value, more: Value) -> Value {
    request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    request
}

pub fn labels(reply: &Value) -> Vec<String> {
    reply["questions"].as_array().unwrap().iter().map(|asked| asked["label"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
pub fn questions(caller: &Client, request: Value) -> Vec<String> {
    labels(&caller.post("/v1/suggestions/questions", request).ok())
}

#[track_caller]
pub fn services(caller: &Client, request: Value) -> Vec<String> {
    ids(&caller.post("/v1/suggestions/services", request).ok()).into_iter().map(str::to_owned).collect()
}
