//! Next tasks and services used together, from the ontology and then from history.

use signpost_test_support::{Client, Server, Signpost, Value, json};

use crate::each;

fn serve(signpost: Signpost) -> Server {
    let service = |id: &str, description: &str, category: &str| json!({"id": id, "name": id, "description": description, "categories": [category]});
    let mut visas = service("visas", "Apply for a diplomatic visa", "Travel > Diplomatic visa");
    visas["groups"] = json!(["embassy"]);
    let services = [
        service("inn", "Book a hotel room", "Travel > Hotel"),
        service("wheels", "Rent a car", "Travel > Rental car"),
        service("stage", "Buy theatre tickets", "Leisure > Theatre"),
        visas,
    ];
    signpost.with_services(&services).serve()
}

/// Six users each book a hotel, buy tickets and apply for a visa, in their own words and cities.
fn learn(admin: &Client) {
    let hotels =
        ["book a hotel in", "I want to book a hotel room in", "please book a cheap hotel in"].into_iter().cycle();
    let cities = ["Oslo", "Lima", "Cairo", "Sydney", "Boston", "Madrid"];
    let missions = cities.into_iter().zip(hotels).zip(1..).flat_map(|((city, hotel), day)| {
        let steps = [(format!("{hotel} {city}"), "inn"), (format!("buy theatre tickets in {city}"), "stage"), ("get a diplomatic visa".to_owned(), "visas")];
        let event = move |((goal, service), hour)| json!({"user": city, "goal": goal, "service": service, "time": format!("2026-01-0{day}T{hour}:00:00Z")});
        steps.into_iter().zip(10..).map(event)
    });
    admin.post("/v1/events", json!({"events": missions.collect::<Vec<_>>()})).ok();
    admin.post("/v1/admin/training?wait=true", json!({})).ok();
}

fn suggest(client: &Client, body: Value) -> Value {
    client.post("/v1/suggestions/tasks", body).ok()
}

#[test]
fn before_any_history_the_neighbouring_steps_serve() {
    let server = serve(Signpost::keywords_only());
    let anyone = server.anonymous();
    assert_eq!(each(&suggest(&anyone, json!({"service": "inn"}))["next"], "label"), ["find a rental car"]);
    assert_eq!(
        each(&suggest(&anyone, json!({"goal": "book a hotel in Toronto"}))["next"], "goal"),
        ["find a rental car in Toronto"]
    );
    for unknown in [json!({"goal": "groom my alpaca"}), json!({"service": "nothing"}), json!({"service": "visas"})] {
        assert_eq!(suggest(&anyone, unknown), json!({"task": null, "next": []}));
    }
    assert!(anyone.post("/v1/suggestions/tasks", json!({})).problem(422).contains("`goal`"));
    assert_eq!(server.admin().get("/v1/admin/graphs/tasks").ok()["nodes"], json!([]));
}

#[test]
fn after_training_a_choice_leads_to_the_next_task_in_the_same_place() {
    let server = serve(Signpost::with_model());
    let (admin, visitor) = (server.admin(), server.visitor());
    learn(&admin);

    let turn = visitor.post("/v1/dialogs", json!({"goal": "I need a hotel room in Toronto"})).ok();
    let chosen =
        visitor.post(&format!("/v1/dialogs/{}/choice", turn["id"].as_str().unwrap()), json!({"service": "inn"})).ok();
    assert_eq!(each(&chosen["next"], "goal"), ["buy theatre tickets in Toronto"]);
    let next = visitor.post("/v1/dialogs", json!({"goal": chosen["next"][0]["goal"]})).ok();
    assert_eq!((each(&next["services"], "id")[0], each(&next["constraints"], "text")), ("stage", vec!["Toronto"]));

    let graph = admin.get("/v1/admin/graphs/tasks").ok();
    assert!(each(&graph["edges"], "to").contains(&chosen["next"][0]["id"].as_str().unwrap()), "{graph}");
}

#[test]
fn hidden_and_deleted_services_are_never_suggested() {
    let server = serve(Signpost::keywords_only());
    let (admin, anyone) = (server.admin(), server.anonymous());
    learn(&admin);
    let together = |client: &Client| each(&client.get("/v1/services/inn").ok()["used_together"], "id").join(" ");
    let next = || each(&suggest(&anyone, json!({"service": "inn"}))["next"], "label").join("; ");
    assert_eq!([together(&admin), together(&anyone), next()], ["stage visas", "stage", "buy theatre tickets"]);

    admin.delete("/v1/admin/services/stage").ok();
    assert_eq!([together(&anyone), next()], ["", "find a rental car"]);
}
