//! What is asked, and what answers do: every service can be reached, a wrong answer can be outweighed, nothing settled
//! is asked, and questions stop when they would not help.

use signpost_test_support::{Client, Signpost, Value, ids, json};

use crate::{FEATURES, KINDS, answer, lodgings, questions, services, start};

/// Answers the first question truthfully for someone who wants `wanted`, until it leads or nothing is asked.
fn steer(client: &Client, mut turn: Value, wanted: &str) -> (Value, Vec<String>) {
    let mut asked = Vec::new();
    while turn["state"] == "asking" && ids(&turn)[0] != wanted {
        let (id, label) = (questions(&turn, "id")[0].to_owned(), questions(&turn, "label")[0].to_lowercase());
        let fits = label.split(' ').all(|word| wanted.contains(word.trim_end_matches('s')));
        turn = answer(client, &turn, json!({if fits { "yes" } else { "no" }: [id]}));
        asked.push(id);
    }
    (turn, asked)
}

#[test]
fn yes_and_no_reach_every_service_without_repeating_a_question() {
    let server = lodgings().serve();
    for wanted in KINDS.iter().flat_map(|(kind, _)| FEATURES.map(|feature| format!("{kind}-{feature}"))) {
        let (turn, mut asked) = steer(&server.admin(), start(&server.admin(), "I need lodging"), &wanted);
        assert_eq!(ids(&turn)[0], wanted, "after {asked:?}");
        let count = asked.len();
        asked.sort();
        asked.dedup();
        assert!(count <= 7 && asked.len() == count, "{asked:?}");
    }
}

#[test]
fn a_wrong_yes_is_outweighed() {
    let server = lodgings().serve();
    let client = server.admin();
    let first = start(&client, "lodging");
    let wrong = questions(&first, "id").into_iter().find(|id| id.starts_with("lodging/")).unwrap();
    let misled = answer(&client, &first, json!({"yes": [wrong]}));
    let kind = wrong.trim_start_matches("lodging/");
    assert!(ids(&misled)[..4].iter().all(|id| id.starts_with(kind)), "{misled}");
    assert!(misled["services"][0]["why"].to_string().contains("You chose"));

    let wanted = if kind == "cabin" { "hotel-piano" } else { "cabin-piano" };
    let rejected = answer(&client, &misled, json!({"rejected": ids(&misled)[..4]}));
    assert!(!ids(&rejected).iter().any(|id| id.starts_with(kind)));
    assert_eq!(ids(&steer(&client, rejected, wanted).0)[0], wanted);
}

#[test]
fn what_the_goal_or_an_answer_settles_is_not_asked() {
    let server = lodgings().serve();
    let client = server.admin();
    let turn = start(&client, "a hostel, but no piano");
    assert!(!questions(&turn, "id").is_empty());
    for settled in ["lodging", "lodging/hostel", "piano"] {
        assert!(!questions(&turn, "id").contains(&settled), "{turn}");
    }

    let first = start(&client, "lodging");
    let skipped = answer(&client, &first, json!({"skip": [questions(&first, "id")[0]]}));
    assert_eq!(ids(&skipped), ids(&first));
    assert!(!questions(&skipped, "id").contains(&questions(&first, "id")[0]));
    let none = answer(&client, &first, json!({"no": questions(&first, "id")}));
    assert!(questions(&none, "id").iter().all(|id| !questions(&first, "id").contains(id)), "{none}");
}

#[test]
fn a_clear_goal_needs_no_question_and_rejecting_everything_ends_in_no_match() {
    let server = lodgings().serve();
    let client = server.admin();
    let mut turn = start(&client, "tide tables for harbours");
    assert_eq!((turn["state"].as_str(), ids(&turn)[0]), (Some("done"), "tides"));
    while !ids(&turn).is_empty() {
        turn = answer(&client, &turn, json!({"rejected": ids(&turn)}));
    }
    assert_eq!(turn["state"], "no_match");
}

#[test]
fn an_unfit_goal_gets_no_questions_and_new_words_are_a_fresh_try() {
    let server = lodgings().serve();
    let turn = start(&server.admin(), "groom my alpaca");
    assert_eq!((&turn["state"], &turn["questions"], &turn["services"]), (&json!("no_match"), &json!([]), &json!([])));
    assert_eq!(ids(&answer(&server.admin(), &turn, json!({"text": "rent a car"})))[0], "wheels");
}

#[test]
fn free_text_offers_topics_by_meaning_and_accepting_one_changes_path() {
    let server = Signpost::with_model().with_services(&services()).serve();
    let client = server.admin();
    let offered = answer(&client, &start(&client, "a hotel for the night"), json!({"text": "automobile hire"}));
    assert_eq!(offered["alternates"], true);
    assert!(questions(&offered, "label")[0].to_lowercase().contains("car"), "{offered}");
    assert_eq!(ids(&answer(&client, &offered, json!({"yes": [questions(&offered, "id")[0]]})))[0], "wheels");

    let refined = answer(&client, &start(&client, "lodging"), json!({"text": "in Toronto"}));
    assert_eq!((&refined["alternates"], &refined["constraints"][0]["kind"]), (&json!(false), &json!("location")));
}

#[test]
fn a_constraint_can_be_replaced_or_dropped() {
    let server = lodgings().serve();
    let client = server.admin();
    let texts =
        |turn: &Value| turn["constraints"].as_array().unwrap().iter().map(|it| it["text"].clone()).collect::<Vec<_>>();
    let first = start(&client, "a cabin in Toronto without a sauna");
    assert!(!ids(&first)[..3].contains(&"cabin-sauna"));
    let moved = answer(&client, &first, json!({"text": "in Ottawa"}));
    assert!(texts(&moved).contains(&json!("Ottawa")) && !texts(&moved).contains(&json!("Toronto")), "{moved}");
    let dropped = answer(&client, &moved, json!({"drop": [texts(&moved)[0]]}));
    assert_eq!(texts(&dropped), ["Ottawa"]);
    assert!(ids(&dropped)[..4].contains(&"cabin-sauna"), "{dropped}");
}

#[test]
fn a_filter_holds_even_against_an_accepted_topic() {
    let server = lodgings().serve();
    let client = server.admin();
    let turn = client.post("/v1/dialogs", json!({"goal": "lodging", "filter": {"category": "Lodging > Cabins"}})).ok();
    let turn = answer(&client, &turn, json!({"yes": [questions(&turn, "id")[0]]}));
    assert!(ids(&turn).len() == 4 && ids(&turn).iter().all(|id| id.starts_with("cabin")), "{turn}");
}
