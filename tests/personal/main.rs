//! Preferences and profiles, through the built binary.

mod grades;
mod profile;
mod sources;

use signpost_test_support::{Value, json};

/// Id, price, distance from the airport, and the grade of someone who wants a cheap, quiet stay.
const HOTELS: [(&str, u32, u32, u8); 10] = [
    ("alder", 180, 200, 1),
    ("birch", 150, 400, 1),
    ("cedar", 60, 150, 4),
    ("elm", 170, 1500, 4),
    ("fir", 90, 600, 4),
    ("hazel", 40, 1400, 7),
    ("larch", 70, 900, 7),
    ("maple", 130, 1000, 4),
    ("pine", 120, 100, 1),
    ("rowan", 50, 1100, 7),
];

fn hotel(id: &str, attributes: Value) -> Value {
    json!({"id": id, "name": id, "description": "A hotel with rooms.", "attributes": attributes})
}

fn hotels() -> Vec<Value> {
    HOTELS.iter().map(|(id, price, distance, _)| hotel(id, json!({"price": price, "distance": distance}))).collect()
}

fn hotel_grades() -> Value {
    json!({"grades": HOTELS.map(|(id, .., grade)| json!({"service": id, "grade": grade}))})
}

/// The texts at `field` in each item of a list.
fn texts<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
