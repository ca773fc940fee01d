//! `POST /v1/goals/parse`.

use signpost_test_support::{Signpost, json};

use crate::{NOW, each};

#[test]
fn a_goal_comes_back_as_intents_and_normalised_constraints() {
    let server = Signpost::keywords_only().serve();
    let parse = |body| server.anonymous().post("/v1/goals/parse", body);

    let reply =
        parse(json!({"goal": "🏨 book a hotel in montréal tomorrow under $200 a night", "context": {"time": NOW}}))
            .ok();
    assert_eq!((each(&reply["intents"], "action"), each(&reply["intents"], "object")), (vec!["book"], vec!["hotel"]));
    assert_eq!(each(&reply["constraints"], "kind"), ["location", "date", "price"]);
    let [place, date, price] = [0, 1, 2].map(|at| &reply["constraints"][at]);
    assert_eq!((&place["start"], &place["end"], &place["value"]["country"]), (&json!(18), &json!(26), &json!("CA")));
    assert_eq!(date["value"], json!({"date": "2027-03-04"}));
    assert_eq!(price["value"], json!({"max": 200.0, "currency": "USD", "per": "night"}));

    assert!(parse(json!({"goal": " "})).problem(422).contains("`goal` is empty"));
    assert!(parse(json!({"goal": "x".repeat(8_001)})).problem(422).contains("the limit is 8000"));
}
