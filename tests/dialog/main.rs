//! Dialogs through the real server and the terminal.

mod asking;
mod chat;
mod keeping;
mod topics;

use signpost_test_support::{Client, Signpost, Value, json};

const KINDS: [(&str, &str); 4] =
    [("hotel", "Hotels"), ("hostel", "Hostels"), ("campsite", "Campsites"), ("cabin", "Cabins")];
const FEATURES: [&str; 4] = ["sauna", "garden", "piano", "bicycle"];

/// Sixteen places to stay, such as `hostel-sauna`, and three services of other sorts.
fn services() -> Vec<Value> {
    let stay = |(kind, category): (&str, &str), feature: &str| {
        json!({
            "id": format!("{kind}-{feature}"),
            "name": format!("The {feature} {kind}"),
            "description": format!("Stay the night in a {kind} with a {feature}."),
            "categories": [format!("Lodging > {category}")],
            "url": format!("https://{kind}.example/{feature}"),
        })
    };
    let other = |id, name, description, category| json!({"id": id, "name": name, "description": description, "categories": [category]});
    let others = [
        other("wheels", "Wheels", "Rent a car by the day.", "Transport > Car rental"),
        other("ferry", "Crossings", "Tickets for a ferry.", "Transport > Ferries"),
        other("tides", "Heron", "Tide tables for harbours.", "Other"),
    ];
    KINDS.iter().flat_map(|kind| FEATURES.map(|feature| stay(*kind, feature))).chain(others).collect()
}

fn lodgings() -> Signpost {
    Signpost::keywords_only().with_services(&services())
}

fn start(client: &Client, goal: &str) -> Value {
    client.post("/v1/dialogs", json!({"goal": goal})).ok()
}

fn route(turn: &Value, rest: &str) -> String {
    format!("/v1/dialogs/{}{rest}", turn["id"].as_str().unwrap())
}

#[track_caller]
fn answer(client: &Client, turn: &Value, mut answer: Value) -> Value {
    answer["turn"] = turn["turn"].clone();
    client.post(&route(turn, "/answers"), answer).ok()
}

/// One field of each of a turn's questions.
fn questions<'a>(turn: &'a Value, field: &str) -> Vec<&'a str> {
    turn["questions"].as_array().unwrap().iter().map(|question| question[field].as_str().unwrap()).collect()
}
