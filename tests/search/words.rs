//! Properties that hold with and without the model:
//! - names match however they are written, in any script and at any length;
//! - a word in a name outweighs one in a parameter, and repetition buys nothing;
//! - typos are corrected aloud, and short or real words are left alone;
//! - an exclusion removes what offers only the excluded thing, and nothing that merely mentions it;
//! - a goal that nothing fits gets no match.

use signpost_test_support::{Client, Signpost, Value, ids, json};

use crate::{search, service, why};

const LONG_OPERATION: &str = "reconcilequarterlywarehouseinventoryvariances";

fn catalog() -> Vec<Value> {
    let note = json!([{"name": "listTrips", "inputs": [{"name": "note", "description": "Assign a driver first"}]}]);
    vec![
        service("city/cancelPermit", "cancelPermit", ""),
        service("city/renewPermit", "renewPermit", ""),
        json!({"id": "trips", "name": "Trips", "description": "Lists the journeys of a fleet", "operations": note}),
        service("assign", "fleet_assign_driver", ""),
        service("forecast", "天気予報", ""),
        json!({"id": "depot", "name": "Depot", "operations": [{"name": "countPallets"}, {"name": LONG_OPERATION}]}),
        service("tables", "Seatly", "Restaurant booking for tonight"),
        service("fax", "Paperwire", "Send a fax"),
        service("stuffed", "tide-tide-tide", "tide tide tide tide tide tide tide tide"),
        service("org.example/heron", "org.example/heron", "tide tables for harbours"),
        service("strict", "Grand", "A hotel by the sea. A deposit is due on arrival."),
        service("easy", "Harbour Rest", "A hotel in town, no deposit needed"),
        service("texts", "Textly", "Send SMS messages to any phone"),
        service("mail", "Postbox", "Send mail to your customers"),
        service("mention", "Letterbox", "Send mail in bulk, cheaper than SMS"),
        service("kiosk", "Kiosk", "Check-in by e-mail before a flight"),
    ]
}

fn names_match_however_they_are_written(client: &Client) {
    for goal in ["renew permit", "renewPermit", "renewpermit", "city/renewPermit"] {
        assert_eq!(ids(&search(client, goal))[0], "city/renewPermit", "{goal}");
    }
    assert_eq!(ids(&search(client, "天気予報"))[0], "forecast");
    let found = search(client, LONG_OPERATION);
    assert_eq!(ids(&found)[0], "depot");
    assert_eq!(found["services"][0]["operations"][0]["name"], LONG_OPERATION);
}

fn the_place_of_a_word_counts_and_repetition_does_not(client: &Client) {
    assert_eq!(ids(&search(client, "assign driver"))[..2], ["assign", "trips"]);
    let found = search(client, "tide tables");
    assert_eq!(ids(&found)[0], "org.example/heron");
    assert!(why(&found["services"][0]).contains("description: “tables”, “tide”"), "{found}");
}

fn typos_are_corrected_aloud(client: &Client) {
    let found = search(client, "resturant booking");
    assert_eq!(ids(&found)[0], "tables");
    assert_eq!(found["corrections"], json!([{"from": "resturant", "to": "restaurant"}]));
    for goal in ["tax", "hovel"] {
        assert_eq!(search(client, goal)["corrections"], json!([]), "{goal}");
    }
    assert_ne!(search(client, "tax")["match"], "good");
}

fn exclusions_read_the_text(client: &Client) {
    assert_eq!(ids(&search(client, "hotel without a deposit"))[0], "easy");
    let found = search(client, "send mail, not sms");
    assert_eq!(ids(&found)[0], "mail");
    assert!(ids(&found).contains(&"mention") && !ids(&found).contains(&"texts"), "{found}");
    assert_eq!(ids(&search(client, "e-mail check-in"))[0], "kiosk");
}

fn check(signpost: Signpost) {
    let server = signpost.with_services(&catalog()).serve();
    let client = server.admin();
    names_match_however_they_are_written(&client);
    the_place_of_a_word_counts_and_repetition_does_not(&client);
    typos_are_corrected_aloud(&client);
    exclusions_read_the_text(&client);
}

#[test]
fn they_hold_on_keywords_alone() {
    check(Signpost::keywords_only());
}

#[test]
fn they_hold_with_the_model() {
    check(Signpost::with_model());
}

#[test]
fn a_goal_that_nothing_fits_has_no_match() {
    let payments = [
        service("charge", "Charges", "Take card payments online"),
        service("refund", "Refunds", "Return a payment to a customer"),
        service("invoice", "Invoices", "Issue invoices and chase late payments"),
    ];
    for signpost in [Signpost::keywords_only(), Signpost::with_model()] {
        let server = signpost.with_services(&payments).serve();
        for goal in ["groom my alpaca", "?!"] {
            let found = search(&server.admin(), goal);
            assert_eq!((&found["match"], ids(&found)), (&json!("none"), vec![]), "{goal}");
        }
        assert_eq!(search(&server.admin(), "refund a payment")["match"], "good");
    }
}
