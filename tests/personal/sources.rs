//! Top-k over an attribute that another server holds.

use axum::Router;
use axum::routing::{MethodRouter, get, post};
use signpost_test_support::{ADMIN_KEY, Mock, Server, Signpost, Value, ids, json};

use crate::{HOTELS, hotel, hotel_grades, texts};

const OTHERS: u32 = 1_500;

/// The graded hotels and many others, with only the named attributes.
fn catalog(attributes: &[&str]) -> Signpost {
    let graded = HOTELS.iter().map(|(id, price, distance, _)| (id.to_string(), *price, *distance));
    let others = (0..OTHERS).map(|number| (format!("h{number}"), 30 + number * 7919 % 173, 50 + number * 613 % 1601));
    let service = |(id, price, distance): (String, u32, u32)| {
        let mut values = json!({"price": price, "distance": distance});
        values.as_object_mut().unwrap().retain(|name, _| attributes.contains(&name.as_str()));
        hotel(&id, values)
    };
    Signpost::keywords_only().with_services(&graded.chain(others).map(service).collect::<Vec<_>>())
}

fn with_source(signpost: &Signpost, server: &str) -> Signpost {
    let url = format!("{server}/v1/attributes/distance");
    signpost
        .clone()
        .env("SIGNPOST_PERSONAL__SOURCES__DISTANCE__URL", &url)
        .env("SIGNPOST_PERSONAL__SOURCES__DISTANCE__KEY", ADMIN_KEY)
}

fn best(server: &Server) -> Value {
    server.admin().put("/v1/users/u/grades", hotel_grades()).ok();
    server.admin().post("/v1/users/u/best", json!({})).ok()
}

#[test]
fn two_servers_with_half_the_attributes_each_give_the_order_of_one_with_all() {
    let whole = best(&catalog(&["price", "distance"]).serve());
    let distances = catalog(&["distance"]).env("SIGNPOST_SERVER__ANONYMOUS", "nobody").serve();
    let prices = with_source(&catalog(&["price"]), &distances.url);
    let mut lookups = Vec::new();
    for sorted_only in ["false", "true"] {
        let split = best(&prices.clone().env("SIGNPOST_PERSONAL__SOURCES__DISTANCE__SORTED_ONLY", sorted_only).serve());
        assert_eq!((&split["services"], &split["partial"]), (&whole["services"], &json!(false)));
        assert!(split["rows_read"].as_u64().unwrap() < u64::from(OTHERS), "{}", split["rows_read"]);
        lookups.push(split["lookups"].as_u64().unwrap());
    }
    assert!(lookups[1] < lookups[0]);

    let server = prices.serve();
    drop(distances);
    let without = best(&server);
    assert_eq!((&without["partial"], ids(&without).len()), (&json!(true), 10));
    assert_eq!(texts(&server.admin().get("/v1/users/u/preferences").ok()["attributes"], "text"), ["lower price"]);
}

#[test]
fn a_source_that_stalls_or_misbehaves_midway_gives_a_partial_result() {
    let prices = catalog(&["price"]).env("SIGNPOST_PERSONAL__SOURCE_MILLISECONDS", "1000");
    let check = |sorted: MethodRouter, cause: &str| {
        let marks = json!([{"value": 0, "share": 0.5}, {"value": 2000, "share": 0.5}]);
        let description = json!({"scale": {"kind": "number", "marks": marks}, "random_access": true});
        let rows = json!({"rows": HOTELS.map(|(id, _, distance, _)| json!({"service": id, "value": distance}))});
        let source = Router::new()
            .route("/v1/attributes/distance", get(axum::Json(description)))
            .route("/v1/attributes/distance/values", post(axum::Json(rows)))
            .route("/v1/attributes/distance/sorted", sorted);
        let source = Mock::serve(source);
        let reply = best(&with_source(&prices, &source.url).serve());
        assert_eq!((&reply["partial"], ids(&reply).len()), (&json!(true), 10));
        assert_eq!(reply["unavailable"], json!([format!("distance is unavailable: {cause}")]));
    };
    check(post(std::future::pending::<()>), "it did not answer in time");
    let unsorted = json!({"rows": [{"service": "elm", "value": 1}, {"service": "fir", "value": 2}]});
    check(post(axum::Json(unsorted)), "its rows are not the ones asked for, in order");
}
