//! The starter catalog and the insights report. The pages themselves are tested in a browser, in `tests/browser`.

use signpost_test_support::{Signpost, Value, json};

#[test]
fn every_starter_service_imports_with_a_secure_link_and_no_invented_figures() {
    let signpost = Signpost::keywords_only();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/data/starter/services.jsonl");
    signpost.run(&["import", file]).ok();
    let services = signpost.export();
    assert_eq!(services.len(), std::fs::read_to_string(file).unwrap().lines().count());
    assert!(services.len() >= 300);
    for service in services {
        assert!(service["url"].as_str().unwrap().starts_with("https://"), "{service}");
        assert!(
            service["attributes"].as_object().into_iter().flatten().all(|(_, value)| value.is_string()),
            "{service}"
        );
    }
}

#[test]
fn insights_count_outcomes_and_group_unmet_goals_but_leave_out_private_dialogs() {
    let inn = json!({"id": "inn", "name": "Harbour Inn", "description": "Book a hotel room."});
    let server = Signpost::keywords_only().with_services(&[inn]).serve();
    let (visitor, admin) = (server.visitor(), server.admin());
    assert_eq!(admin.get("/v1/admin/insights").ok()["success_rate"], Value::Null);

    for goal in ["groom my alpaca", "Groom my alpaca", "alpaca grooming", "file a patent"] {
        visitor.post("/v1/dialogs", json!({"goal": goal})).ok();
    }
    visitor.post("/v1/dialogs", json!({"goal": "a secret wish", "private": true})).ok();
    let turn = visitor.post("/v1/dialogs", json!({"goal": "book a hotel"})).ok();
    let dialog = format!("/v1/dialogs/{}", turn["id"].as_str().unwrap());
    visitor.post(&format!("{dialog}/answers"), json!({"turn": 0, "text": "by the harbour"})).ok();
    visitor.post(&format!("{dialog}/choice"), json!({"service": "inn"})).ok();

    let insights = admin.get("/v1/admin/insights?days=1").ok();
    assert_eq!((&insights["dialogs"], &insights["success_rate"]), (&json!(5), &json!(0.2)));
    assert_eq!(insights["mean_taps"], 1.0);
    assert_eq!(insights["unmet"][0]["dialogs"], 3);
    assert_eq!(insights["unmet"][0]["wordings"], json!(["alpaca grooming"]));
    assert_eq!(insights["unmet"][1]["goal"], "file a patent");
    assert_eq!(insights["unmet"][2], Value::Null);
    assert!(admin.get("/v1/admin/insights?days=0").problem(422).contains("`days`"));
}
