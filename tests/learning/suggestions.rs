//! Suggested questions and services: by context, for strangers, and without a trace of what must not count.

use signpost_test_support::{Signpost, json};

use crate::town::*;

#[test]
fn suggestions_follow_the_clock_with_built_in_and_with_trained_models() {
    let server = town().serve();
    let admin = server.admin();
    (0..4).for_each(|user| report(&admin, &regular(&format!("u{user}"))));
    for trained in [false, true] {
        if trained {
            assert_eq!(train(&server)["promoted"], true);
        }
        for user in ["u1", "a stranger"] {
            let first = [MORNING, NOON, NIGHT].map(|clock| services(&admin, who(user, clock))[0].clone());
            assert_eq!(first, ["cafe-3", "gym-5", "bar-7"], "{user}, trained: {trained}");
        }
        assert_eq!(questions(&admin, who("u1", NOON)), ["Sport", "Drinks", "Culture"]);
        let below_drinks = |clock| questions(&admin, with(who("u1", clock), json!({"topic": "drink"})))[0].clone();
        assert_eq!([below_drinks(MORNING), below_drinks(NIGHT)], ["Café", "Bar"]);
    }
    assert!(admin.post("/v1/suggestions/questions", json!({"topic": "nothing"})).problem(404).contains("nothing"));
    assert!(admin.post("/v1/suggestions/services", json!({"limit": 101})).problem(422).contains("limit"));
}

#[test]
fn suggestions_follow_the_place_and_the_device() {
    let server = town().serve();
    let habits = [
        ("gym-1", json!({"place": "Work"})),
        ("cafe-1", json!({"place": "home"})),
        ("museum-1", json!({"device": "tablet"})),
    ];
    for (service, context) in &habits {
        let visits = routine("u1", 0..10, &[(service, NOON)]).into_iter();
        report(&server.admin(), &visits.map(|visit| with(visit, json!({ "context": context }))).collect::<Vec<_>>());
    }
    for (service, context) in habits {
        let context = with(context, json!({"time": at(TODAY, NOON)}));
        assert_eq!(services(&server.admin(), json!({"user": "u1", "context": context}))[0], service);
    }
}

#[test]
fn anonymous_visitors_steer_only_their_own_suggestions() {
    let server = town().serve();
    let admin = server.admin();
    report(&admin, &regular("u1"));
    let seen_by_others =
        || ["questions", "services"].map(|what| admin.post(&format!("/v1/suggestions/{what}"), who("u2", NOON)).ok());
    let before = seen_by_others();
    for _ in 0..8 {
        let visitor = server.visitor();
        report(&visitor, &routine("me", 0..20, &[("museum-9", NOON)]));
        assert_eq!(services(&visitor, who("me", NOON))[0], "museum-9");
    }
    assert_eq!(seen_by_others(), before);
    assert_eq!(
        train(&server)["parts"][1]["examples"],
        69,
        "of the regular's first 72 visits, three were to new places"
    );
}

#[test]
fn one_busy_user_does_not_outvote_several() {
    let server = town().serve();
    report(&server.admin(), &routine("busy", 0..500, &[("museum-9", NOON)]));
    (0..10).for_each(|user| report(&server.admin(), &[visit(&format!("u{user}"), "gym-1", TODAY, NOON)]));
    assert_eq!(services(&server.admin(), who("a stranger", NOON)), ["gym-1", "museum-9"]);
}

#[test]
fn restricted_and_deleted_services_leave_no_trace() {
    let mut catalog = places();
    let restricted = |id, category| json!({"id": id, "name": id, "categories": [category], "groups": ["staff"]});
    catalog.extend([restricted("severance", "Payroll"), restricted("vault", "Culture > Archive")]);
    let server = Signpost::keywords_only().with_services(&catalog).serve();
    let (staff, public) = (server.key("application", &["staff"]), server.key("application", &[]));
    report(&public, &regular("u1"));
    let seen_in_public =
        || ["questions", "services"].map(|what| public.post(&format!("/v1/suggestions/{what}"), who("u2", NOON)).ok());
    let before = seen_in_public();
    for user in 0..10 {
        report(&staff, &routine(&format!("s{user}"), 0..10, &[("severance", NOON), ("vault", NOON)]));
    }
    assert_eq!(seen_in_public(), before);
    assert!(services(&staff, who("s1", NOON)).contains(&"severance".to_owned()));
    assert!(!services(&public, who("s1", NOON)).contains(&"severance".to_owned()));
    public.post("/v1/suggestions/questions", json!({"topic": "payroll"})).problem(404);
    assert_eq!(questions(&public, json!({"topic": "culture"})), ["Museum"]);
    let refusal =
        |id| public.post("/v1/events", json!({"events": [visit("u1", id, 0, NOON)]})).problem(422).replace(id, "");
    assert_eq!(refusal("severance"), refusal("nowhere"));

    server.admin().delete("/v1/admin/services/gym-5").ok();
    assert!(!services(&public, who("u1", NOON)).contains(&"gym-5".to_owned()));
}
