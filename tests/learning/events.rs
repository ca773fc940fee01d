//! What `POST /v1/events` stores, refuses and says.

use signpost_test_support::json;

use crate::town::*;

#[test]
fn bad_events_are_refused_by_position_and_the_others_stored() {
    let server = town().serve();
    let events = json!([
        visit("u1", "cafe-1", 0, MORNING),
        {"user": "u1", "service": "nowhere"},
        {"service": "cafe-1"},
        {"user": " ", "service": "cafe-1"},
        {"user": "u1", "service": "cafe-1", "time": "2025-02-30T08:00:00Z"},
        {"user": "u1", "service": "cafe-1", "time": "2999-01-01T08:00:00Z"},
        {"user": "u1", "service": "cafe-1", "time": "1970-01-01T00:00:00Z"},
        {"user": "u1"},
        {"user": "u1", "service": "cafe-1", "context": {"latitude": 91}},
        {"user": "u1", "goal": "a quiet place", "id": "same"},
        {"user": "u1", "goal": "sent again", "id": "same"},
    ]);
    let reply = server.admin().post("/v1/events", json!({ "events": events }));
    assert_eq!(reply.status, 207);
    let receipt = reply.json();
    assert_eq!((&receipt["stored"], &receipt["repeated"]), (&json!(2), &json!([10])));
    let causes =
        ["nowhere", "`user`", "`user` is empty", "2025-02-30", "future", "before 1980", "`goal` or", "latitude"];
    let refused = receipt["refused"].as_array().unwrap();
    assert_eq!(refused.len(), causes.len());
    for ((position, cause), refusal) in (1..).zip(causes).zip(refused) {
        assert_eq!(refusal["position"], position);
        assert!(refusal["reason"].as_str().unwrap().contains(cause), "{refusal}");
    }
    assert_eq!(server.admin().get("/v1/users/u1/export").ok()["events"].as_array().unwrap().len(), 2);

    let hopeless = server.admin().post("/v1/events", json!({"events": [{"user": "u1", "service": "nowhere"}]}));
    assert!(hopeless.problem(422).starts_with("no event was stored; `events[0]`"));
    let flood = vec![visit("u1", "cafe-1", 0, MORNING); 1001];
    assert!(server.admin().post("/v1/events", json!({ "events": flood })).problem(413).contains("1000"));
}

#[test]
fn a_caller_reports_only_for_users_it_may_name() {
    let server = town().serve();
    let batch = |user| json!({"events": [{"id": "first", "user": user, "service": "cafe-1"}]});
    server.key("read_only", &[]).post("/v1/events", batch("u1")).problem(403);
    server.visitor().post("/v1/events", batch("u1")).problem(403);
    assert_eq!(server.visitor().post("/v1/events", batch("me")).ok()["stored"], 1);
    let after_the_visitor = server.key("application", &[]).post("/v1/events", batch("u1")).ok();
    assert_eq!(after_the_visitor["stored"], 1, "a visitor cannot take another's event id");
}

#[test]
fn an_event_counts_in_the_next_reply_and_after_a_crash() {
    let server = town().serve();
    assert!(services(&server.admin(), who("u1", MORNING)).is_empty());
    report(&server.admin(), &[visit("u1", "museum-2", 0, MORNING)]);
    assert_eq!(services(&server.admin(), who("u1", MORNING)), ["museum-2"]);
    assert_eq!(questions(&server.admin(), who("u1", MORNING))[0], "Culture");
    assert_eq!(services(&server.restart().admin(), who("u1", MORNING)), ["museum-2"]);
}

#[test]
fn late_events_are_placed_by_their_time() {
    let mut events = routine("u1", 0..10, &[("gym-5", "10:00"), ("juice-2", "10:10")]);
    events.extend(routine("u1", 10..20, &[("pool-1", "10:00"), ("cafe-4", "10:10")]));
    events.push(visit("u1", "gym-5", TODAY, "10:00"));
    let suggested_after = |order: Vec<usize>| {
        let server = town().serve();
        order.into_iter().for_each(|at| report(&server.admin(), &events[at..=at]));
        server.admin().post("/v1/suggestions/services", who("u1", "10:10")).ok()
    };
    let in_order = suggested_after((0..41).collect());
    assert_eq!(in_order["services"][0]["id"], "juice-2", "it is what follows the gym");
    assert_eq!(suggested_after((0..41).map(|at| (40 + at * 17) % 41).collect()), in_order);
}
