//! Past goals raise the services that were chosen for them, within limits.

use signpost_test_support::{Client, Server, Signpost, Value, ids, json};

use crate::{search, service, why};

const GOAL: &str = "send a parcel abroad";

fn serve(signpost: Signpost) -> Server {
    let catalog = [
        service("first", "Swift", "Send a parcel abroad"),
        service("second", "Pigeon", "Send a parcel or a letter"),
        service("other", "Crumb", "Order bread and cakes"),
    ];
    signpost.with_services(&catalog).serve()
}

fn choose(client: &Client, users: &[&str], goal: &str, service: &str) {
    let events: Vec<Value> = users.iter().map(|user| json!({"user": user, "goal": goal, "service": service})).collect();
    client.post("/v1/events", json!({"events": events})).ok();
}

fn score(client: &Client, id: &str) -> f64 {
    let found = search(client, GOAL);
    found["services"][ids(&found).iter().position(|found| *found == id).unwrap()]["score"].as_f64().unwrap()
}

#[test]
fn choices_raise_a_service_for_similar_goals_and_no_words_leak() {
    for signpost in [Signpost::keywords_only(), Signpost::with_model()] {
        let server = serve(signpost);
        assert_eq!(ids(&search(&server.admin(), GOAL))[0], "first");
        choose(&server.admin(), &["a", "b", "c"], "send a parcel abroad to Ottoline", "second");

        let server = server.restart();
        let found = search(&server.admin(), GOAL);
        assert_eq!(ids(&found)[0], "second");
        assert!(why(&found["services"][0]).contains("similar goals") && !found.to_string().contains("Ottoline"));
        assert_eq!(ids(&search(&server.admin(), "order cakes"))[0], "other");
    }
}

#[test]
fn a_retry_counts_once_and_one_user_is_capped() {
    let server = serve(Signpost::keywords_only());
    let client = server.admin();
    let before = score(&client, "second");
    choose(&client, &["a", "b"], GOAL, "second");
    let once = score(&client, "second");
    choose(&client, &["a", "a", "b"], GOAL, "second");
    assert!(once > before && score(&client, "second") == once);

    let before = score(&client, "first");
    (0..20).for_each(|number| choose(&client, &["keen"], &format!("{GOAL} {number}"), "first"));
    let gained = score(&client, "first") - before;
    assert!(gained > 0.0 && gained <= 5.001, "{gained}");
}

#[test]
fn choices_teach_new_words_until_they_are_erased() {
    let server = serve(Signpost::keywords_only());
    let client = server.admin();
    choose(&client, &["a"], "xmas prezzie", "second");
    assert_eq!(ids(&search(&client, "xmas prezzie")), ["second"]);
    client.delete("/v1/users/a").ok();
    assert_eq!(search(&client, "xmas prezzie")["match"], "none");
}

#[test]
fn visitors_and_results_merely_shown_teach_others_nothing() {
    let server = serve(Signpost::keywords_only());
    let before = search(&server.admin(), GOAL);
    for visitor in [server.visitor(), server.visitor(), server.visitor()] {
        let turn = visitor.post("/v1/dialogs", json!({"goal": GOAL})).ok();
        visitor
            .post(&format!("/v1/dialogs/{}/choice", turn["id"].as_str().unwrap()), json!({"service": "second"}))
            .ok();
        assert!(search(&visitor, GOAL).to_string().contains("similar goals"));
    }
    server.admin().post("/v1/dialogs", json!({"goal": GOAL, "user": "a"})).ok();
    assert_eq!(search(&server.admin(), GOAL), before);
}
