//! Stored dialogs: retries, rewinds, restarts, answers at once, ownership, choices and bad input.

use signpost_test_support::{Value, ids, json};

use crate::{answer, lodgings, questions, route, start};

#[test]
fn a_retry_gets_the_same_turn_even_after_a_restart_and_a_different_answer_rewinds() {
    let server = lodgings().serve();
    let first = start(&server.admin(), "lodging");
    let yes = json!({"yes": [questions(&first, "id")[0]]});
    let second = answer(&server.admin(), &first, yes.clone());
    let third = answer(&server.admin(), &second, json!({"text": "with a garden"}));

    let server = server.restart();
    let client = server.admin();
    assert_eq!(answer(&client, &first, yes), second);
    assert_eq!(client.get(&route(&first, "")).ok(), third);
    assert_eq!(client.get(&route(&first, "?turn=0")).ok(), first);

    let rewound = answer(&client, &first, json!({"no": [questions(&first, "id")[0]]}));
    assert_eq!((&rewound["turn"], &rewound["goal"]), (&json!(1), &json!("lodging")));
    assert_ne!(ids(&rewound), ids(&second));
    for _ in 0..2 {
        assert_eq!(client.post(&route(&first, "/back"), json!({"turn": 1})).ok(), first);
    }
    assert_eq!(client.get(&route(&first, "")).ok(), first);
}

#[test]
fn answers_at_once_all_succeed_and_one_of_them_stands() {
    let server = lodgings().serve();
    let (client, first) = (server.admin(), start(&server.admin(), "lodging"));
    let replies: Vec<Value> = std::thread::scope(|scope| {
        let send = |id| {
            scope.spawn({
                let (client, first) = (&client, &first);
                move || answer(client, first, json!({"rejected": [id]}))
            })
        };
        let senders: Vec<_> = ids(&first).into_iter().cycle().take(15).map(send).collect();
        senders.into_iter().map(|sender| sender.join().unwrap()).collect()
    });
    assert!(replies.iter().all(|reply| reply["turn"] == 1));
    assert!(replies.contains(&client.get(&route(&first, "")).ok()));
}

#[test]
fn two_processes_take_turns_at_one_dialog() {
    let signpost = lodgings();
    let servers = [signpost.serve(), signpost.serve()];
    let first = start(&servers[0].admin(), "lodging");
    let reject = |server: usize, turn: &Value, at: usize| {
        answer(&servers[server].admin(), turn, json!({"rejected": [ids(turn)[at]]}))
    };
    reject(0, &first, 0);
    // The first process still holds a turn 1 that the second now replaces.
    let replaced = reject(1, &first, 1);
    let third = reject(0, &replaced, 2);
    assert_eq!(third["answers"][0]["rejected"], json!([ids(&first)[1]]));
}

#[test]
fn a_dialog_belongs_to_whoever_began_it() {
    let server = lodgings().serve();
    let (owner, stranger) = (server.visitor(), server.visitor());
    let turn = start(&owner, "lodging");
    stranger.get(&route(&turn, "")).problem(404);
    stranger.post(&route(&turn, "/answers"), json!({"turn": 0, "text": "piano"})).problem(404);
    stranger.post(&route(&turn, "/choice"), json!({"service": "tides"})).problem(404);
    assert_eq!(owner.get(&route(&turn, "")).ok(), turn);
}

#[test]
fn a_choice_is_one_event_and_a_private_dialog_leaves_none() {
    let server = lodgings().serve();
    let client = server.admin();
    for (user, private) in [("ann", false), ("bo", true)] {
        let turn = client.post("/v1/dialogs", json!({"goal": "lodging", "user": user, "private": private})).ok();
        for _ in 0..2 {
            assert!(client.post(&route(&turn, "/choice"), json!({"service": "cabin-piano"})).ok()["next"].is_array());
        }
        let done = client.get(&route(&turn, "")).ok();
        assert_eq!((&done["state"], &done["chosen"]), (&json!("done"), &json!("cabin-piano")));
        let kept = client.get(&format!("/v1/users/{user}/export")).ok();
        assert_eq!(kept["events"].as_array().unwrap().len(), usize::from(!private));
        assert_eq!(kept.to_string().contains("lodging"), !private);
    }
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let server = lodgings().serve();
    let client = server.admin();
    assert!(client.post("/v1/dialogs", json!({"goal": " "})).problem(422).contains("`goal` is empty"));
    assert!(client.get("/v1/dialogs/nope").problem(404).contains("nope"));
    let turn = start(&client, "lodging");
    let asked = questions(&turn, "id")[0];
    for (body, status, cause) in [
        (json!({"turn": 0, "yes": ["unicorn"]}), 422, "unicorn"),
        (json!({"turn": 0, "yes": [asked], "no": [asked]}), 422, "more than one"),
        (json!({"turn": 0, "rejected": ["unicorn"]}), 422, "unicorn"),
        (json!({"turn": 0, "drop": ["unicorn"]}), 422, "unicorn"),
        (json!({"turn": 0, "maybe": [asked]}), 422, "maybe"),
        (json!({"turn": 0, "text": ""}), 422, "`text` is empty"),
        (json!({"turn": 7, "no": [asked]}), 409, "turn 7"),
    ] {
        assert!(client.post(&route(&turn, "/answers"), body).problem(status).contains(cause), "{cause}");
    }
    assert!(client.post(&route(&turn, "/choice"), json!({"service": "unicorn"})).problem(404).contains("unicorn"));
    assert_eq!(client.get(&route(&turn, "")).ok(), turn);
}
