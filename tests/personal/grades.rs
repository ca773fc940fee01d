//! Learning from grades, named preferences, and what a user can see and change.

use signpost_test_support::{Client, Server, Signpost, Value, ids, json};

use crate::{hotel, hotel_grades, hotels, texts};

/// The graded hotels, and three that nobody graded.
fn serve() -> Server {
    let others = [
        hotel("dear", json!({"price": 200, "distance": 50})),
        hotel("unknown", json!({})),
        hotel("ideal/1", json!({"price": 30, "distance": 1600})),
    ];
    Signpost::keywords_only().with_services(&[hotels(), others.to_vec()].concat()).serve()
}

fn best(user: &Client) -> Value {
    user.post("/v1/users/me/best", json!({"limit": 100})).ok()
}

fn search(user: &Client, goal: &str) -> Value {
    user.post("/v1/search", json!({"goal": goal, "limit": 100})).ok()
}

#[test]
fn grades_give_directions_rules_and_an_order_that_search_and_dialogs_follow() {
    let server = serve();
    let user = server.visitor();
    let learned = user.put("/v1/users/me/grades", hotel_grades()).ok();
    let mut directions = texts(&learned["attributes"], "text");
    directions.sort_unstable();
    assert_eq!(directions, ["higher distance", "lower price"]);
    assert_eq!(learned["agreeing"], 10);
    let top_rule = texts(&learned["rules"], "text")[0];
    assert!(["excellent if ", "price ≤ 70", "distance ≥ 900"].iter().all(|part| top_rule.contains(part)), "{top_rule}");

    let server = server.restart();
    let user = user.at(&server.url);
    let order = best(&user);
    assert_eq!((ids(&order)[0], ids(&order)[12]), ("ideal/1", "dear"));
    assert!((3..10).contains(&ids(&order).iter().position(|id| *id == "unknown").unwrap()));
    assert!(order["services"][0]["why"].to_string().contains("excellent if"));
    let by_rules = user.post("/v1/users/me/best", json!({"limit": 4, "by": "rules", "goal": "hotel"})).ok();
    assert!(ids(&by_rules).iter().all(|id| ["ideal/1", "hazel", "larch", "rowan"].contains(id)), "{by_rules}");

    for reply in [search(&user, "hotel"), user.post("/v1/dialogs", json!({"goal": "hotel"})).ok()] {
        assert!(ids(&reply)[..4].contains(&"ideal/1"), "{reply}");
        assert!(reply["services"][0]["why"].to_string().contains("Suits your preferences: "), "{reply}");
    }
    assert!(!search(&server.visitor(), "hotel").to_string().contains("your preferences"));
}

#[test]
fn a_user_can_change_take_back_and_reset() {
    let server = serve();
    let user = server.visitor();
    let before = search(&user, "hotel");
    user.put("/v1/users/me/grades", hotel_grades()).ok();
    let stated =
        json!({"stated": {"price": {"best": "higher", "weight": 1}, "distance": {"best": "higher", "weight": 0}}});
    assert_eq!(texts(&user.put("/v1/users/me/preferences", stated).ok()["attributes"], "text"), ["higher price"]);
    assert_eq!(ids(&best(&user))[0], "dear");

    user.put(
        "/v1/users/me/grades",
        json!({"grades": [{"service": "ideal/1", "grade": 2}, {"service": "elm", "grade": 5}]}),
    )
    .ok();
    let left = user.delete("/v1/users/me/grades/ideal/1").ok();
    assert_eq!(left["grades"].as_array().unwrap().len(), 10);
    assert_eq!(left["grades"][9], json!({"service": "elm", "name": "elm", "grade": 5}));

    user.delete("/v1/users/me/preferences").ok();
    assert_eq!(user.get("/v1/users/me/preferences").ok()["grades"], json!([]));
    assert_eq!(search(&user, "hotel"), before);
}

#[test]
fn bad_grades_are_refused_or_explained_and_the_earlier_state_stays() {
    let server = serve();
    let user = server.visitor();
    let grade =
        |service, grade| json!({"grades": [{"service": "dear", "grade": 7}, {"service": service, "grade": grade}]});
    let alike = user.put("/v1/users/me/grades", grade("elm", 7)).ok();
    assert!(alike["note"].as_str().unwrap().contains("all alike"));
    assert_eq!(alike["attributes"], json!([]));

    let earlier = user.put("/v1/users/me/grades", hotel_grades()).ok();
    let refusal = |path: &str, body| user.put(&format!("/v1/users/me/{path}"), body).problem(422);
    assert!(refusal("grades", grade("elm", 8)).contains("the grade 8 for \"elm\" is not from 1 to 7"));
    assert!(refusal("grades", grade("elm", 0)).contains("`grades[1]`"));
    assert!(refusal("grades", grade("nowhere", 3)).contains("\"nowhere\""));
    assert!(refusal("preferences", json!({"user_type": "pirate"})).contains("\"pirate\""));
    assert!(refusal("preferences", json!({"stated": {"stars": {"best": "higher", "weight": 1}}})).contains("stars"));
    assert!(refusal("preferences", json!({"stated": {"price": {"best": "lower", "weight": 2}}})).contains("weight"));
    assert_eq!(user.get("/v1/users/me/preferences").ok(), earlier);
}

#[test]
fn the_sample_is_varied_and_never_repeats_a_graded_service() {
    let server = serve();
    let user = server.visitor();
    let first = user.get("/v1/users/me/sample?limit=4").ok();
    let price = |service: &Value| service["attributes"]["price"].as_str().unwrap().parse::<u32>().unwrap();
    let prices: Vec<_> = first["services"].as_array().unwrap().iter().map(price).collect();
    assert!(prices.iter().any(|price| *price <= 60) && prices.iter().any(|price| *price >= 170), "{prices:?}");

    user.put("/v1/users/me/grades", hotel_grades()).ok();
    let next = user.get("/v1/users/me/sample?goal=hotel").ok();
    assert_eq!((ids(&next).len(), ids(&next)[2]), (3, "unknown"));
    assert_eq!(user.get("/v1/users/me/sample?goal=alpaca").ok()["services"], json!([]));
}

#[test]
fn operators_words_work_softly_on_computed_attributes_and_make_user_types() {
    let priced = |id, price: u32, currency| hotel(id, json!({"price": price, "currency": currency}));
    let services =
        [priced("a-far-over", 90, "GBP"), priced("b-just-over", 101, "USD"), priced("c-within", 9000, "JPY")];
    let server = Signpost::keywords_only().with_services(&services).serve();
    let (admin, user) = (server.admin(), server.visitor());
    assert_eq!(ids(&search(&user, "an expensive hotel"))[0], "c-within", "built-in words read the plain price");
    let definitions = json!({
        "computed": {"rate": {"from": "currency", "values": {"USD": 1, "GBP": 2, "JPY": 0.01}}, "dollars": "price * rate"},
        "preferences": {"thrifty": {"attribute": "dollars", "best": "lower", "limit": 100}},
        "user_types": {"student": {"thrifty": 1}},
    });
    admin.put("/v1/admin/preferences", definitions).ok();
    assert!(admin.put("/v1/admin/preferences", json!({"computed": {"x": "1 +"}})).problem(422).contains("computed.x"));

    let found = search(&user, "a thrifty hotel");
    assert_eq!(ids(&found), ["c-within", "b-just-over", "a-far-over"]);
    let score = |at: usize| found["services"][at]["score"].as_f64().unwrap();
    assert!(score(0) - score(1) < score(1) - score(2), "{found}");
    assert!(found["services"][1]["why"].to_string().contains("Counts as thrifty: dollars is 101"));

    let dialog = user.post("/v1/dialogs", json!({"goal": "a hotel"})).ok();
    let answers = format!("/v1/dialogs/{}/answers", dialog["id"].as_str().unwrap());
    assert_eq!(ids(&user.post(&answers, json!({"turn": dialog["turn"], "text": "thrifty"})).ok())[0], "c-within");

    user.put("/v1/users/me/preferences", json!({"user_type": "student"})).ok();
    assert_eq!(ids(&best(&user)), ["c-within", "b-just-over", "a-far-over"]);
}

#[test]
fn the_user_type_that_grades_resemble_is_named() {
    let server = serve();
    let word = |attribute, best| json!({"attribute": attribute, "best": best});
    let definitions = json!({
        "preferences": {"cheap": word("price", "lower"), "grand": word("price", "higher"), "quiet": word("distance", "higher")},
        "user_types": {"student": {"cheap": 7, "quiet": 2}, "manager": {"grand": 1, "quiet": 1}},
    });
    server.admin().put("/v1/admin/preferences", definitions).ok();
    assert_eq!(server.visitor().put("/v1/users/me/grades", hotel_grades()).ok()["closest_type"], "student");
}

#[test]
fn a_restricted_service_leaves_no_trace() {
    let mut secret = hotel("secret", json!({"price": 1, "distance": 99999, "clearance": 5}));
    secret["groups"] = json!(["staff"]);
    let replies = |services: &[Value]| {
        let server = Signpost::keywords_only().with_services(services).serve();
        server.admin().get("/v1/attributes").ok();
        let user = server.visitor();
        [
            user.put("/v1/users/me/grades", hotel_grades()).text,
            user.put("/v1/users/me/grades", json!({"grades": [{"service": "secret", "grade": 7}]})).text,
            best(&user).to_string(),
            user.get("/v1/users/me/sample").text,
            user.get("/v1/attributes").text,
            user.get("/v1/attributes/price").text,
            user.post("/v1/attributes/price/sorted", json!({})).text,
            user.post("/v1/attributes/price/values", json!({"services": ["secret", "elm"]})).text,
        ]
    };
    assert_eq!(replies(&[hotels(), vec![secret]].concat()), replies(&hotels()));
}
