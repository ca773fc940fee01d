//! Mined topics in dialogs.

use signpost_test_support::{Client, Signpost, Value, ids, json};

use crate::{crawling, labels, page, service, site};

fn start(client: &Client, goal: &str) -> Value {
    client.post("/v1/dialogs", json!({"goal": goal})).ok()
}

#[test]
fn a_topic_that_only_the_sites_know_is_asked_and_leads_to_its_service() {
    let lodgings = [
        ("Alder", "yurts"),
        ("Birch", "treehouses"),
        ("Cedar", "hotels"),
        ("Damson", "hotels"),
        ("Elm", "hostels"),
        ("Fir", "hostels"),
        ("Gorse", "apartments"),
        ("Hazel", "apartments"),
        ("Ivy", "motels"),
        ("Juniper", "motels"),
        ("Larch", "villas"),
        ("Maple", "villas"),
    ];
    let catalog = lodgings.map(|(name, kind)| service(name, &format!("Book accommodation in {kind}.")));
    let server = crawling(Signpost::with_model()).with_services(&catalog).serve();
    let (admin, goal) = (server.admin(), "I need somewhere to stay, any accommodation");
    assert_eq!(admin.get("/v1/admin/topics?q=glamping").ok()["total"], 0);
    let sites = [
        site(&["Glamping: Yurts", "Hotels", "Igloos", "Sign in"]),
        site(&["Hotels", "Glamping: Treehouses", "Castles"]),
    ];
    let request = json!({"goal": "find accommodation", "urls": [sites[0].url, sites[1].url]});
    assert_eq!(admin.post("/v1/admin/mining?wait=true", request).ok()["state"], "succeeded");

    // Its topic would split these services well, but it belongs to another goal.
    let kennels = json!({"goal": "train a puppy", "pages": [{"name": "dogs", "html": page(&["Kennels: Hotels, Hostels, Villas", "Leads", "Bowls"])}]});
    assert_eq!(admin.post("/v1/admin/mining?wait=true", kennels).ok()["state"], "succeeded");

    let mut turn = start(&admin, goal);
    assert!(!labels(&turn["questions"]).contains(&"Kennels"), "{turn}");
    let answer = |turn: &Value, verdict: &str, questions: Vec<&Value>| {
        let path = format!("/v1/dialogs/{}/answers", turn["id"].as_str().unwrap());
        admin.post(&path, json!({"turn": turn["turn"], verdict: questions})).ok()
    };
    while !labels(&turn["questions"]).contains(&"Glamping") {
        let asked = labels(&turn["questions"]);
        assert!(
            !asked.is_empty() && !asked.iter().any(|label| ["Igloos", "Castles", "Sign in"].contains(label)),
            "{turn}"
        );
        turn =
            answer(&turn, "no", turn["questions"].as_array().unwrap().iter().map(|question| &question["id"]).collect());
    }
    let turn = answer(&turn, "yes", vec![&json!("glamping")]);
    assert_eq!(ids(&turn)[0], "alder");
    // An answer is evidence and no filter, so hostels, which fit the goal's words best, stay near until refused.
    let turn = answer(&turn, "no", vec![&json!("yurt"), &json!("hostel")]);
    assert_eq!(ids(&turn)[0], "birch", "{turn}");
}

#[test]
fn the_starter_has_twelve_goals_whose_topics_lead_to_services() {
    let server = Signpost::keywords_only().serve_with(&["--starter"]);
    let listed = server.admin().get("/v1/admin/ontologies").ok();
    assert_eq!(listed["ontologies"].as_array().unwrap().len(), 12);
    for ontology in listed["ontologies"].as_array().unwrap() {
        assert_eq!(ontology["linked"], ontology["topics"], "{ontology}");
    }
}
