//! Export and erasure.

use signpost_test_support::{Server, Value, json};

use crate::town::*;

/// What others are shown, in the replies that learn.
fn replies(server: &Server) -> Vec<Value> {
    let ask = |user: &str| {
        let search = server.admin().post("/v1/search", with(who(user, NOON), json!({"goal": "exhibitions"}))).ok();
        let suggest = |what| server.admin().post(&format!("/v1/suggestions/{what}"), who(user, NOON)).ok();
        [search, suggest("questions"), suggest("services")]
    };
    ["stays", "leaves", "a stranger"]
        .into_iter()
        .flat_map(ask)
        .chain([server.admin().get("/v1/admin/graphs/process").ok()])
        .collect()
}

#[test]
fn after_erasure_every_reply_is_as_if_the_user_had_never_come() {
    let never_came = town().serve();
    report(&never_came.admin(), &regular("stays"));
    train(&never_came);

    let server = town().serve();
    let admin = server.admin();
    report(&admin, &regular("stays"));
    train(&server);
    let theirs = routine("leaves", 0..30, &[("museum-4", NOON), ("pool-2", "14:00")]).into_iter();
    report(&admin, &theirs.map(|visit| with(visit, json!({"goal": "exhibitions"}))).collect::<Vec<_>>());
    let dialog = admin.post("/v1/dialogs", json!({"goal": "drinks", "user": "leaves"})).ok();
    assert_eq!(train(&server)["version"], 2);
    assert_ne!(replies(&server), replies(&never_came));

    let export = admin.get("/v1/users/leaves/export").ok();
    assert_eq!(
        export["events"][0],
        json!({"user": "leaves", "time": at(0, NOON), "goal": "exhibitions", "service": "museum-4"})
    );
    assert_eq!(export["dialogs"][0]["id"], dialog["id"]);

    let erasure = admin.delete("/v1/users/leaves?wait=true").ok();
    assert_eq!((&erasure["removed"], &erasure["retired"]), (&json!(61), &json!([2])));
    assert_eq!(erasure["training"]["result"]["message"], "Version 3 serves.");
    assert_eq!(replies(&server), replies(&never_came));
    admin.post("/v1/admin/models/2/promote", json!({})).problem(404);
    admin.get(&format!("/v1/dialogs/{}", dialog["id"].as_str().unwrap())).problem(404);
    assert_eq!(
        admin.get("/v1/users/leaves/export").ok(),
        json!({"user": "leaves", "events": [], "dialogs": [], "documents": []})
    );
}

#[test]
fn erasing_the_only_user_leaves_no_model() {
    let server = town().serve();
    report(&server.admin(), &regular("u1"));
    train(&server);
    let signpost = server.signpost.clone();
    drop(server);
    assert_eq!(signpost.run(&["users", "export", "u1"]).json()["events"].as_array().unwrap().len(), 90);
    assert!(signpost.run(&["users", "erase", "u1"]).ok().starts_with("Removed 90 records. Deleted model versions: 1."));
    assert_eq!(signpost.run(&["train", "list", "--json"]).json(), json!({"serving": null, "versions": []}));
}

#[test]
fn a_visitor_erases_only_themselves_and_retires_no_model() {
    let server = town().serve();
    let visitor = server.visitor();
    report(&server.admin(), &regular("u1"));
    report(&visitor, &[visit("me", "museum-1", 0, NOON)]);
    train(&server);
    visitor.get("/v1/users/u1/export").problem(403);
    visitor.delete("/v1/users/u1").problem(403);
    assert_eq!(visitor.delete("/v1/users/me").ok(), json!({"removed": 1, "retired": []}));
    assert!(!services(&visitor, who("me", NOON)).contains(&"museum-1".to_owned()));
    assert_eq!(server.admin().get("/v1/admin/models").ok()["serving"], 1);
}
