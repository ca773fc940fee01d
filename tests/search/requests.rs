//! Filters, pages, restricted services and bad requests.

use signpost_test_support::{Signpost, Value, ids, json};

use crate::{search, service};

/// More than a search keeps, so that a filter applied afterwards would miss the last ones.
const HOTELS: usize = 1_100;

#[test]
fn filters_apply_before_the_cut_and_pages_never_overlap() {
    let hotel = |number| json!({"id": format!("h{number}"), "name": format!("Hotel {number}"), "attributes": {"price": number}});
    let server = Signpost::keywords_only().with_services(&Vec::from_iter((0..HOTELS).map(hotel))).serve();
    let ask = |request: Value| server.admin().post("/v1/search", request).ok();

    let dearest = ask(json!({"goal": "hotel", "filter": {"attributes": {"price": {"min": HOTELS - 2}}}}));
    assert_eq!(ids(&dearest), ["h1098", "h1099"]);
    assert!(dearest["next_offset"].is_null());

    let (whole, first) = (ask(json!({"goal": "hotel", "limit": 14})), ask(json!({"goal": "hotel", "limit": 7})));
    let second = ask(json!({"goal": "hotel", "limit": 7, "offset": first["next_offset"]}));
    assert_eq!([ids(&first), ids(&second)].concat(), ids(&whole));
}

#[test]
fn a_restricted_service_changes_nothing_for_other_callers() {
    let public = [service("pay", "Payslips", "Payroll help for staff"), service("leave", "Leave", "Holiday for staff")];
    let secret =
        json!({"id": "secret", "name": "Severance calculator", "description": "Payroll for staff", "groups": ["hr"]});
    let server = Signpost::with_model().with_services(&public).serve();
    let outsider = server.key("application", &[]);
    let replies = || ["payroll help", "severence", "Severance calculator", "staff"].map(|goal| search(&outsider, goal));

    let before = replies();
    server.admin().put("/v1/admin/services/secret", secret).ok();
    assert_eq!(replies(), before);
    assert_eq!(ids(&search(&server.key("application", &["hr"]), "severence"))[0], "secret");
}

#[test]
fn bad_requests_are_refused_by_name() {
    let server = Signpost::keywords_only().serve();
    let check = |request: Value, cause: &str| {
        let reply = server.admin().post("/v1/search", request);
        assert!((400..500).contains(&reply.status) && reply.text.contains(cause), "{reply:?}");
    };
    check(json!({"goal": " "}), "`goal` is empty");
    check(json!({"goal": "a".repeat(8_001)}), "the limit is 8000");
    check(json!({"goal": "a", "limit": 101}), "`limit` is 101");
    check(json!({"goal": "a", "offset": 1_000}), "`offset` is 1000");
    check(json!({"goal": "a", "filter": {"colour": "red"}}), "colour");
    assert_eq!(search(&server.admin(), "anything in an empty catalog")["match"], "none");
}
