//! The ontology behind the questions: it follows the catalog, needs no categories and hides restricted services.

use signpost_test_support::{Signpost, ids, json};

use crate::{answer, lodgings, questions, services, start};

#[test]
fn a_catalog_without_categories_gets_a_dialog() {
    let mut services = services();
    services.iter_mut().for_each(|service| service["categories"] = json!([]));
    let server = Signpost::keywords_only().with_services(&services).serve();
    let turn = start(&server.admin(), "a cabin");
    let (id, text) = (questions(&turn, "id")[0], questions(&turn, "text")[0]);
    assert_eq!(text, format!("Do you prefer a {id}?"));
    assert_eq!(ids(&answer(&server.admin(), &turn, json!({"yes": [id]})))[0], format!("cabin-{id}"));
}

#[test]
fn an_answer_about_a_topic_that_has_gone_counts_as_a_skip() {
    let server = lodgings().serve();
    let client = server.admin();
    let turn = start(&client, "a cabin");
    let feature = questions(&turn, "id")[0];
    let rest = services().into_iter().filter(|service| !service["id"].as_str().unwrap().ends_with(feature));
    server.signpost.clone().with_services(&rest.collect::<Vec<_>>());
    signpost_test_support::eventually("the import shows", || {
        client.get(&format!("/v1/services/cabin-{feature}")).status == 404
    });
    let next = answer(&client, &turn, json!({"yes": [feature]}));
    assert!(ids(&next)[0].starts_with("cabin") && !ids(&next).iter().any(|id| id.ends_with(feature)), "{next}");
}

#[test]
fn a_restricted_service_lends_no_question() {
    let mut services = services();
    services.extend((0..6).map(|number| {
        json!({"id": format!("bunker-{number}"), "name": format!("Bunker {number}"), "groups": ["staff"],
            "description": "Stay the night in a bunker with a periscope.", "categories": ["Lodging > Bunkers"]})
    }));
    let server = Signpost::keywords_only().with_services(&services).serve();
    let staff = start(&server.key("application", &["staff"]), "lodging").to_string().to_lowercase();
    assert!(staff.contains("do you prefer bunkers?") || staff.contains("periscope?"), "{staff}");

    let outsider = server.key("application", &[]);
    let mut turn = answer(&outsider, &start(&outsider, "lodging"), json!({"text": "bunker periscope"}));
    while turn["state"] == "asking" {
        let shown = format!("{}{}", turn["questions"], turn["services"]).to_lowercase();
        assert!(!shown.contains("bunker") && !shown.contains("periscope"), "{shown}");
        turn = answer(&outsider, &turn, json!({"no": questions(&turn, "id")}));
    }
}

#[test]
fn simulated_dialogs_list_the_services_that_nobody_can_reach() {
    let mut services = services();
    services.push(json!({"id": "blank", "name": "X"}));
    let report = Signpost::keywords_only().with_services(&services).run(&["eval", "dialogs", "--json"]).json();
    let report = &report["dialogs"];
    assert_eq!(report["unreachable"], json!(["blank"]));
    assert!(report["found_within_taps"][4].as_f64() > report["found_within_taps"][0].as_f64());
}
