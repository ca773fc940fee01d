//! A regular's history shapes their dialogs and searches, and nobody else's.

use signpost_test_support::{Server, Value, ids, json};

use crate::town::*;

fn dialog(server: &Server, user: &str, clock: &str) -> Value {
    server.admin().post("/v1/dialogs", with(who(user, clock), json!({"goal": "drinks"}))).ok()
}

#[test]
fn the_first_question_follows_the_clock_for_a_regular_and_not_for_a_new_user() {
    let server = town().serve();
    let first = |user, clock| labels(&dialog(&server, user, clock))[0].clone();
    let before_any_history = labels(&dialog(&server, "new", MORNING));
    for day in 0..30 {
        let (cafe, bar) = (format!("cafe-{}", day % 12), format!("bar-{}", day % 12));
        report(&server.admin(), &[visit("regular", &cafe, day, MORNING), visit("regular", &bar, day, NIGHT)]);
    }
    for trained in [false, true] {
        if trained {
            assert_eq!(train(&server)["parts"][0]["outcome"], "trained");
        }
        assert_eq!([first("regular", MORNING), first("regular", NIGHT)], ["Café", "Bar"], "trained: {trained}");
        assert_eq!(first("new", MORNING), first("new", NIGHT));
        assert_eq!(labels(&dialog(&server, "new", NIGHT)).len(), before_any_history.len());
    }
}

#[test]
fn a_regular_sees_their_place_at_once_but_not_for_a_goal_it_does_not_serve() {
    let server = town().serve();
    report(&server.admin(), &regular("u1"));
    let morning = dialog(&server, "u1", MORNING);
    assert_eq!(ids(&morning)[0], "cafe-3");
    assert!(morning["services"][0]["why"].to_string().contains("You use it at this time of day"), "{morning}");
    assert_eq!(ids(&dialog(&server, "u1", NIGHT))[0], "bar-7");

    let search = |goal| server.admin().post("/v1/search", with(who("u1", MORNING), json!({ "goal": goal }))).ok();
    assert!(ids(&search("paintings")).iter().all(|id| id.starts_with("museum")));
    assert!(ids(&search("drinks: local wine"))[0].starts_with("winery"));
}

#[test]
fn a_dialog_feeds_the_logical_graph_once_with_its_context() {
    let server = town().serve();
    let (admin, turn) = (server.admin(), dialog(&server, "u1", NIGHT));
    let path = format!("/v1/dialogs/{}", turn["id"].as_str().unwrap());
    let (accepted, skipped) = (&turn["questions"][0]["id"], &turn["questions"][1]["id"]);
    let next = admin
        .post(&format!("{path}/answers"), json!({"turn": turn["turn"], "yes": [accepted], "skip": [skipped]}))
        .ok();
    for _retry in 0..2 {
        admin.post(&format!("{path}/choice"), json!({"service": ids(&next)[0]})).ok();
    }
    let edges = json!([{"from": "start", "to": accepted, "passes": 1, "contexts": {"night": 1, "weekend": 1}}]);
    assert_eq!(admin.get("/v1/admin/graphs/logical?user=u1").ok()["edges"], edges);

    report(&admin, &[visit("u2", "gym-1", 0, MORNING)]);
    assert_eq!(admin.get("/v1/admin/graphs/logical?user=u1").ok()["edges"], edges);
    let everyones = admin.get("/v1/admin/graphs/logical").ok();
    assert_eq!(everyones["nodes"][0], json!({"id": "start", "label": "Start", "passes": 2}));
    assert!(
        everyones["edges"].as_array().unwrap().iter().any(|edge| edge["from"] == "sport" && edge["to"] == "sport/gym")
    );
}
