//! A small catalog, and a caller who writes to it and remembers what was acknowledged.

use serde_json::{Value, json};

use crate::Client;

const KINDS: [&str; 4] = ["hotel", "hostel", "cabin", "apartment"];
const FEATURES: [&str; 6] = ["pool", "garden", "kitchen", "sauna", "beach", "gym"];

/// `count` places to stay, with ids `stay-0` onwards, varied enough to give a dialog questions.
pub fn stays(count: usize) -> Vec<Value> {
    let stay = |number: usize| {
        let (kind, feature) = (KINDS[number % KINDS.len()], FEATURES[number / KINDS.len() % FEATURES.len()]);
        json!({
            "id": format!("stay-{number}"),
            "name": format!("Stay {number}"),
            "description": format!("Book accommodation in a {kind} with a {feature}."),
            "categories": [format!("Accommodation > {kind}")],
            "tags": [feature],
            "attributes": {"price": 40 + number % 200},
        })
    };
    (0..count).map(stay).collect()
}

/// What the server acknowledged for one user of the [`stays`] catalog.
#[derive(Default)]
pub struct Ledger {
    user: String,
    events: Vec<String>,
    grades: Vec<(String, Value)>,
    /// Each dialog's id and the last turn served.
    dialogs: Vec<(String, u64)>,
    /// The status of each request that failed, zero where no reply came.
    pub failures: Vec<u16>,
}

impl Ledger {
    pub fn new(user: &str) -> Self {
        Self { user: user.to_owned(), ..Self::default() }
    }

    /// How many events, grades and dialogs were acknowledged.
    pub fn acknowledged(&self) -> usize {
        self.events.len() + self.grades.len() + self.dialogs.len()
    }

    /// Reports an event, starts and answers a dialog, and grades two services. Stops at the first failure.
    pub fn write(&mut self, client: &Client) -> Option<()> {
        let serial = format!("{}-{}", self.user, self.acknowledged() + self.failures.len());
        let event = json!({"id": serial, "user": self.user, "service": "stay-1"});
        self.accept(client.post("/v1/events", json!({"events": [event]})))?;
        self.events.push(serial.clone());

        let turn = self.accept(client.post("/v1/dialogs", json!({"goal": "accommodation", "user": self.user})))?;
        let id = turn["id"].as_str().unwrap().to_owned();
        self.dialogs.push((id.clone(), turn["turn"].as_u64().unwrap()));
        let next = self.accept(client.post(&format!("/v1/dialogs/{id}/answers"), reject_first(&turn)))?;
        self.dialogs.last_mut().unwrap().1 = next["turn"].as_u64().unwrap();

        let grades = json!([{"service": "stay-0", "grade": 7}, {"service": "stay-9", "grade": 2}]);
        self.accept(client.put(&format!("/v1/users/{serial}/grades"), json!({"grades": grades})))?;
        self.grades.push((serial, grades));
        Some(())
    }

    fn accept(&mut self, reply: crate::Reply) -> Option<Value> {
        self.failures.extend((!reply.is_ok()).then_some(reply.status));
        reply.is_ok().then(|| reply.json())
    }

    /// Asserts that everything acknowledged is there, and that each dialog can be taken to its end.
    pub fn assert_kept(&self, client: &Client) {
        let export = client.get(&format!("/v1/users/{}/export", self.user)).ok();
        let stored: Vec<_> =
            export["events"].as_array().unwrap().iter().filter_map(|event| event["id"].as_str()).collect();
        for id in &self.events {
            assert!(stored.contains(&id.as_str()), "the event {id} was lost");
        }
        for (user, grades) in &self.grades {
            let stored = client.get(&format!("/v1/users/{user}/export")).ok()["documents"].to_string();
            let kept = |grade: &Value| stored.contains(&grade["service"].to_string());
            assert!(grades.as_array().unwrap().iter().all(kept), "the grades of {user} were lost");
        }
        for (id, served) in &self.dialogs {
            let turn = client.get(&format!("/v1/dialogs/{id}")).ok();
            assert!(turn["turn"].as_u64().unwrap() >= *served, "an answer in the dialog {id} was lost");
            let last = client.post(&format!("/v1/dialogs/{id}/answers"), reject_first(&turn)).ok();
            client.post(&format!("/v1/dialogs/{id}/choice"), json!({"service": last["services"][0]["id"]})).ok();
        }
    }
}

fn reject_first(turn: &Value) -> Value {
    json!({"turn": turn["turn"], "rejected": [turn["services"][0]["id"]]})
}
