//! Constraints raise and lower services but drop none, settle questions, and make plans.

use signpost_test_support::{Signpost, Value, ids, json};

use crate::{each, search};

fn hotel(id: &str, attributes: Value) -> Value {
    json!({"id": id, "name": "Inn", "description": "A hotel with rooms", "provider": id, "attributes": attributes})
}

#[test]
fn a_place_raises_what_is_there_or_serves_it_and_lowers_what_is_elsewhere() {
    let services = [
        hotel("french", json!({"country": "France"})),
        hotel("anywhere", json!({})),
        hotel("canadian", json!({"serves": "Mexico, Canada"})),
        hotel("downtown", json!({"latitude": 43.65, "longitude": -79.38})),
    ];
    let server = Signpost::keywords_only().with_services(&services).serve();
    let reply = search(&server.admin(), "a hotel in Toronto");
    assert_eq!(ids(&reply), ["downtown", "canadian", "anywhere", "french"]);
    assert!(reply["services"][3]["why"].to_string().contains("Serves France, not Toronto"));

    let from_lyon = json!({"goal": "a hotel near me", "context": {"city": "Lyon", "country": "FR"}});
    assert_eq!(ids(&server.admin().post("/v1/search", from_lyon).ok())[..2], ["french", "anywhere"]);
}

#[test]
fn a_price_just_over_the_budget_loses_only_a_little() {
    let priced = |id, price: u32| hotel(id, json!({"price": price}));
    let services = [priced("dear", 300), hotel("unpriced", json!({})), priced("just-over", 101), priced("within", 90)];
    let server = Signpost::keywords_only().with_services(&services).serve();
    assert_eq!(ids(&search(&server.admin(), "a hotel under $100")), ["within", "just-over", "unpriced", "dear"]);
}

#[test]
fn an_exclusion_acts_on_credentials_and_flags() {
    let api = |id: &str, auth| json!({"id": id, "name": id, "description": "Weather forecasts", "auth": auth});
    let services = [
        api("keyed", "api_key"),
        api("open", "none"),
        hotel("asks", json!({"deposit": true})),
        hotel("trusts", json!({"deposit": false})),
    ];
    let server = Signpost::keywords_only().with_services(&services).serve();
    assert_eq!(ids(&search(&server.admin(), "weather without an API key")), ["open", "keyed"]);
    assert_eq!(ids(&search(&server.admin(), "hotel without a deposit"))[0], "trusts");
}

#[test]
fn a_dialog_does_not_ask_what_a_constraint_has_settled() {
    let kinds = ["Luxury hotels", "Airport hotels", "Beach hotels"].into_iter().cycle();
    let stay = |(number, kind)| json!({"id": format!("s{number}"), "name": format!("Stay {number}"), "description": "A hotel", "categories": [kind]});
    let server = Signpost::keywords_only().with_services(&(0..30).zip(kinds).map(stay).collect::<Vec<_>>()).serve();
    let asked = |goal: &str| {
        each(&server.admin().post("/v1/dialogs", json!({"goal": goal})).ok()["questions"], "label").join("; ")
    };
    assert!(asked("a hotel").contains("Luxury"));
    let for_cheap = asked("a cheap hotel");
    assert!(!for_cheap.contains("Luxury") && for_cheap.contains("hotels"), "{for_cheap}");
}

#[test]
fn a_goal_with_several_intents_gets_a_result_for_each() {
    let flights = json!({"id": "air", "name": "Air", "description": "Book a flight"});
    let server = Signpost::keywords_only().with_services(&[flights, hotel("inn", json!({}))]).serve();
    let plan = &search(&server.admin(), "book a flight to Oslo tomorrow and a hotel")["plan"];
    assert_eq!(each(plan, "goal"), ["book a flight to Oslo tomorrow", "a hotel in Oslo on 4 March 2027"]);
    assert_eq!([ids(&plan[0])[0], ids(&plan[1])[0]], ["air", "inn"]);
    assert!(search(&server.admin(), "book a flight")["plan"].is_null());
}
