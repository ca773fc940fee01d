//! Training, versions, promotion and roll-back.

use std::sync::atomic::{AtomicBool, Ordering};

use signpost_test_support::{Value, eventually, ids, json};

use crate::town::*;

#[test]
fn with_no_data_the_current_models_stay_and_the_reply_says_why() {
    let server = town().serve();
    let result = train(&server);
    assert_eq!((&result["version"], &result["promoted"]), (&Value::Null, &json!(false)));
    assert!(result["parts"].as_array().unwrap().iter().all(|part| part["outcome"] == "too_little_data"));
    assert!(result["parts"][0]["message"].as_str().unwrap().contains("0 choices to learn from"));
    assert_eq!(server.admin().get("/v1/admin/models").ok(), json!({"serving": null, "versions": []}));
    assert_eq!(server.admin().get("/v1/admin/graphs/process").ok(), json!({"nodes": [], "edges": []}));
    server.admin().post("/v1/admin/models/rollback", json!({})).problem(409);
    server.admin().post("/v1/admin/models/1/promote", json!({})).problem(404);
}

#[test]
fn the_same_dialogs_in_order_or_interleaved_give_identical_models() {
    let models_after = |order: Vec<i32>| {
        let server = town().serve();
        let start = |number: i32| {
            let context = json!({"time": at(number, [MORNING, NIGHT][number as usize % 2])});
            let request = json!({"goal": "drinks", "user": format!("u{}", number % 3), "context": context});
            server.admin().post("/v1/dialogs", request).ok()
        };
        let turns: Vec<Value> = (0..20).map(start).collect();
        let path = |number: i32, step| format!("/v1/dialogs/{}/{step}", turns[number as usize]["id"].as_str().unwrap());
        let answer = |number: &i32| {
            let turn = &turns[*number as usize];
            let yes = [&turn["questions"][*number as usize % 2]["id"]];
            server.admin().post(&path(*number, "answers"), json!({"turn": turn["turn"], "yes": yes})).ok()
        };
        let answered: Vec<Value> = order.iter().map(answer).collect();
        for (number, turn) in order.iter().zip(answered) {
            server.admin().post(&path(*number, "choice"), json!({"service": ids(&turn)[0]})).ok();
        }
        let result = train(&server);
        (result["parts"][0].clone(), result["parts"][1].clone())
    };
    let in_order = models_after((0..20).collect());
    assert_eq!(in_order.0["examples"], 16);
    assert!(!in_order.0["weights"].as_array().unwrap().is_empty());
    assert_eq!(models_after((0..20).map(|number| number * 7 % 20).collect()), in_order);
}

#[test]
fn versions_are_promoted_and_rolled_back_without_dropping_a_request() {
    let server = town().serve();
    let admin = server.admin();
    report(&admin, &regular("u1"));
    let suggested = || admin.post("/v1/suggestions/services", who("u1", NOON)).ok();
    let built_in = suggested();
    let finished = AtomicBool::new(false);
    std::thread::scope(|threads| {
        let operator = threads.spawn(|| {
            assert_eq!(train(&server)["version"], 1);
            let first = suggested();
            assert_ne!(first, built_in);
            assert_eq!(train(&server)["version"], 2);
            let act = |action| admin.post(&format!("/v1/admin/models/{action}"), json!({})).ok()["serving"].clone();
            assert_eq!([act("rollback"), act("rollback")], [json!(1), Value::Null]);
            assert_eq!(suggested(), built_in);
            assert_eq!(act("1/promote"), 1);
            assert_eq!(suggested(), first);
            finished.store(true, Ordering::Release);
        });
        while !operator.is_finished() {
            assert_eq!(ids(&suggested())[0], "gym-5");
        }
    });
    assert!(finished.into_inner());
    let (serving, server) = (suggested(), server.restart());
    assert_eq!(server.admin().post("/v1/suggestions/services", who("u1", NOON)).ok(), serving);
    let listed = server.admin().get("/v1/admin/models").ok();
    assert_eq!((&listed["versions"][1]["serving"], &listed["versions"][1]["events"]), (&json!(true), &json!(90)));
    assert_eq!(listed["versions"][1]["parts"][0]["metric"], "NDCG@10");
}

#[test]
fn a_model_that_is_worse_on_later_events_does_not_serve() {
    let server = town().serve();
    // For 48 days everyone goes round three places, so the last one visited never comes next. Then they settle.
    let round = ["cafe-1", "gym-1", "museum-1"];
    for user in ["u1", "u2", "u3"] {
        let visits = (0..48).map(|day| visit(user, round[day as usize % 3], day, NOON));
        report(&server.admin(), &visits.chain(routine(user, 48..60, &[("museum-1", NOON)])).collect::<Vec<_>>());
    }
    let result = train(&server);
    assert_eq!([&result["parts"][0]["outcome"], &result["parts"][1]["outcome"]], ["worse", "worse"], "{result}");
    assert!(result["parts"][0]["score"].as_f64() < result["parts"][0]["current_score"].as_f64());
    assert_eq!(services(&server.admin(), who("u1", NOON))[0], "museum-1");
    let by_hand = server.admin().post(&format!("/v1/admin/models/{}/promote", result["version"]), json!({})).ok();
    assert_eq!(by_hand["serving"], result["version"]);
}

#[test]
fn a_server_retrains_by_itself_and_keeps_only_so_many_versions() {
    let settings = [("PAUSE_MINUTES", "0"), ("NEW_EVENTS", "90"), ("VERSIONS_KEPT", "1")];
    let server = settings
        .iter()
        .fold(town(), |town, (name, value)| town.env(&format!("SIGNPOST_TRAINING__{name}"), value))
        .serve();
    for (version, user) in [(1, "u1"), (2, "u2")] {
        report(&server.admin(), &regular(user));
        eventually("it retrained", || server.admin().get("/v1/admin/models").ok()["serving"] == version);
    }
    assert_eq!(server.admin().get("/v1/admin/models").ok()["versions"].as_array().unwrap().len(), 1);
}

#[test]
fn the_command_trains_beside_a_server_and_the_process_model_can_be_drawn() {
    let server = town().serve();
    let visits = routine("u1", 0..30, &[("gym-5", "10:00"), ("juice-2", "11:00"), ("bar-7", NIGHT)]).into_iter();
    report(&server.admin(), &visits.map(|visit| with(visit, json!({"goal": "my secret"}))).collect::<Vec<_>>());
    assert!(server.signpost.run(&["train"]).ok().starts_with("Version 1 serves."));
    let drawn = || server.admin().get("/v1/admin/graphs/process").ok();
    eventually("the server took the new models", || drawn()["nodes"] != json!([]));
    let graph = drawn();
    let label =
        |id: &Value| graph["nodes"].as_array().unwrap().iter().find(|node| node["id"] == *id).unwrap()["label"].clone();
    let [edge] = &graph["edges"].as_array().unwrap()[..] else { panic!("{graph}") };
    assert_eq!([label(&edge["from"]), label(&edge["to"])], ["Gym", "Juice stand"]);
    assert!((edge["probability"].as_f64().unwrap() - (1.0 + 24.0) / (3.0 + 24.0)).abs() < 1e-6, "{edge}");
    assert!(!graph.to_string().contains("secret"));

    assert!(server.signpost.run(&["train", "list"]).ok().contains("90 events, serving"));
    assert!(server.signpost.run(&["train", "rollback"]).ok().starts_with("The built-in weights serve."));
    assert!(server.signpost.run(&["train", "promote", "9"]).failed().contains("no model version 9"));
}
