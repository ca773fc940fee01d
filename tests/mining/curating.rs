//! Operators' edits and files.

use signpost_test_support::{Client, Reply, Signpost, Value, json};

use crate::{labels, page};

fn patch(admin: &Client, topic: &str, change: Value) -> Reply {
    Reply::to(admin.request("PATCH", &format!("/v1/admin/topics/{topic}")).json(&change))
}

fn filed(id: &str, category: &str) -> Value {
    json!({"id": id, "name": id, "categories": [category]})
}

#[test]
fn edits_survive_mining_importing_and_a_restart() {
    let mut catalog = vec![filed("a", "Food > Bakery"), filed("b", "Food > Deli"), filed("c", "Banks")];
    let server = Signpost::keywords_only().with_services(&catalog).serve();
    let mine = |entries: &[&str]| {
        let request = json!({"goal": "buy tea", "pages": [{"name": "shop", "html": page(entries)}]});
        assert_eq!(server.admin().post("/v1/admin/mining?wait=true", request).ok()["state"], "succeeded");
    };
    mine(&["Tea: Green, Black", "Pots", "Kettles", "Mugs", "Spoons"]);
    for (topic, change) in [
        ("green", json!({"label": "Green tea"})),
        ("green", json!({"question": "Green, then?"})),
        ("kettle", json!({"merge_into": "pot"})),
        ("kettle", json!({"merge_into": "pot"})),
        ("spoon", json!({"hidden": true})),
        ("mug", json!({"parent": "tea"})),
        ("food/deli", json!({"merge_into": "food/bakery"})),
        ("food/bakery", json!({"label": "Bread"})),
    ] {
        patch(&server.admin(), topic, change).ok();
    }
    mine(&["Tea: Green, White", "Pots", "Kettles", "Mugs", "Spoons"]);
    catalog.push(filed("d", "Food > Deli"));
    server.signpost.clone().with_services(&catalog);
    let server = server.restart();
    let admin = server.admin();
    let tea = admin.get("/v1/admin/ontologies/buy-tea").text.replace(" | sites: shop", "");
    let expected =
        "goal: buy tea\n\nTea\n  Green tea | also: Green | ask: Green, then?\n  White\n  Mugs\nPots | also: Kettles\n";
    assert_eq!(tea, expected);
    let food = admin.get("/v1/admin/topics?parent=food").ok()["topics"].clone();
    assert_eq!((labels(&food), &food[0]["services"], &food[0]["edited"]), (vec!["Bread"], &json!(3), &json!(true)));
    admin.delete("/v1/admin/edits/food/deli").ok();
    patch(&admin, "spoon", json!({"hidden": false})).ok();
    assert_eq!(admin.get("/v1/admin/topics?parent=food").ok()["total"], 2);
    assert_eq!(labels(&admin.get("/v1/admin/topics?ontology=buy-tea").ok()["topics"]), ["Tea", "Pots", "Spoons"]);
}

#[test]
fn senseless_requests_are_refused_by_name() {
    let server = Signpost::keywords_only().with_services(&[filed("a", "Food > Bakery"), filed("b", "Banks")]).serve();
    let admin = server.admin();
    assert!(patch(&admin, "food", json!({"parent": "food/bakery"})).problem(409).contains("below itself"));
    assert!(patch(&admin, "food", json!({"merge_into": "food"})).problem(409).contains("into itself"));
    assert!(patch(&admin, "zebra", json!({"hidden": true})).problem(404).contains("zebra"));
    assert!(patch(&admin, "food", json!({"label": " "})).problem(422).contains("label"));
    assert!(admin.post("/v1/admin/mining", json!({"goal": "?!", "urls": ["x"]})).problem(422).contains("goal"));
    let file = admin.request("POST", "/v1/admin/ontologies").body("goal: tea\nPots | size: big");
    assert!(Reply::to(file).problem(422).contains("line 2"));
    assert_eq!(admin.get("/v1/admin/edits").ok()["edits"], json!([]));
}

#[test]
fn a_written_ontology_round_trips_and_outlives_mining() {
    let signpost = Signpost::keywords_only();
    let written = "goal: buy tea\n\nTea | also: Brews\n  Oolong\n";
    signpost.write("tea.txt", written);
    signpost.run(&["ontology", "import", "tea.txt"]).ok();
    let export = |format| signpost.run(&["ontology", "export", "buy-tea", "--format", format]).ok();
    assert_eq!(export("text"), written);
    signpost.write("pages/shop.html", page(&["Brews: Green", "Pots", "Cups"]));
    signpost.run(&["mine", "pages", "--goal", "Buy tea"]).ok();
    assert!(export("text").contains("Tea | also: Brews | sites: shop\n  Oolong\n  Green | sites: shop\n"));
    signpost.run(&["ontology", "rename", "oolong", "Wulong"]).ok();
    assert!(export("turtle").contains("skos:prefLabel \"Wulong\""));
    assert!(export("graphviz").starts_with("digraph"));
    signpost.run(&["ontology", "remove", "buy-tea"]).ok();
    assert_eq!(signpost.run(&["ontology", "list", "--json"]).json(), json!([]));
    assert_eq!(signpost.run(&["ontology", "edits", "--json"]).json()[0]["applies"], false);
}
