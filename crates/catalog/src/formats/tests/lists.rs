//! Backstage, HSDS, the public-apis list and discovery manifests.

use serde_json::json;

use super::{alone, each, saved, services, warnings};

#[test]
fn backstage_follows_locations_and_definitions_within_the_saved_set() {
    let entity = |kind: &str, name: &str, spec: &str| {
        format!("---\napiVersion: backstage.io/v1alpha1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {spec}\n")
    };
    let root = entity("Location", "all", "{targets: [./apis/all.yaml]}")
        + &entity("System", "tills", "{domain: retail}")
        + &entity("User", "ann", "{}");
    let apis = [
        entity("Location", "back", "{target: ../root.yaml}"),
        entity(
            "API",
            "pay",
            "{type: openapi, system: tills, owner: 'group:default/money', lifecycle: deprecated, definition: {$text: pay.yaml}}",
        ),
        entity(
            "API",
            "stock",
            "{type: graphql, definition: 'type Query { \"Left: all\" items(first: Int): [Item] count: Int }'}",
        ),
        entity("API", "post", "{type: grpc, definition: \"service P {\\n rpc Send(A) returns (B);\\n}\"}"),
        entity("API", "far", "{type: openapi, definition: {$text: 'https://far.example/api.yaml'}}"),
    ];
    let pay = "openapi: 3.0.0\ninfo: {title: P, version: 1.10}\npaths: {/a: {get: {operationId: charge}}}";
    let reading = saved(&[("root.yaml", &root), ("apis/all.yaml", &apis.concat()), ("apis/pay.yaml", pay)]);
    let services = services(&reading);
    assert_eq!(
        each(&services, "id"),
        json!(["api:default/pay", "api:default/stock", "api:default/post", "api:default/far"])
    );
    assert_eq!(
        [&services[0]["categories"][0], &services[0]["provider"], &services[0]["version"]],
        ["retail > tills", "money", "1.10"]
    );
    assert_eq!(services[0]["deprecated"], true);
    let operations = [0, 1, 2].map(|at| each(&services[at]["operations"], "name"));
    assert_eq!(operations, [json!(["charge"]), json!(["items", "count"]), json!(["Send"])]);
    assert!(warnings(&reading).concat().contains("nothing is fetched"));
}

#[test]
fn hsds_takes_places_hours_and_eligibility_from_its_sibling_files() {
    let reading = saved(&[
        ("services.csv", "id,organization_id,name,status\ns1,o1,Hot meals,active\ns2,o1,Old advice,defunct"),
        ("organizations.csv", "id,name,url\no1,Parish Aid,https://aid.example"),
        ("services_at_location.csv", "id,service_id,location_id\nx,s1,l1"),
        ("locations.csv", "id;name;latitude;longitude\nl1;Hall;53,8;-1,5"),
        ("physical_addresses.csv", "id,location_id,address_1,city\na,l1,1 Elm St,Leeds"),
        ("regular_schedules.csv", "id,service_id,weekday,opens_at,closes_at\nr,s1,1,09:00:00,17:00:00"),
        ("eligibility.csv", "id,service_id,eligibility\ne,s1,adult"),
        ("services_taxonomy.csv", "id,service_id,taxonomy_id\nt,s1,meals"),
        ("taxonomy.csv", "id,name,parent_id\nmeals,Meals,food\nfood,Food,"),
        ("contacts.csv", "id,name\nc,Front desk"),
    ]);
    let services = services(&reading);
    let attributes = json!({
        "address": "1 Elm St", "city": "Leeds", "eligibility": "adult", "hours": "Monday 09:00-17:00",
        "latitude": 53.8, "longitude": -1.5, "locations": "Hall", "status": "active",
    });
    assert_eq!(services[0]["attributes"], attributes);
    assert_eq!([&services[0]["provider"], &services[0]["categories"][0]], ["Parish Aid", "Food > Meals"]);
    assert_eq!(services[1]["deprecated"], true);
    assert_eq!(reading.parts.len(), 9);
}

#[test]
fn hsds_json_and_tables_give_the_same_service() {
    let hall = json!({"name": "Hall", "addresses": [{"city": "Leeds"}], "phones": [{"number": "1"}]});
    let nested = json!({
        "id": "s", "name": "Meals", "status": "active", "organization": {"name": "Aid"},
        "attributes": [{"taxonomy_term": {"name": "Food"}}], "service_at_locations": [{"location": hall}],
    });
    // The hall's many phones for other services neither hide its own nor count as this service's.
    let others: String = (0..60).map(|number| format!("p{number},l,other{number},2\n")).collect();
    let tables = saved(&[
        ("services.csv", "id,organization_id,name,status\ns,o,Meals,active"),
        ("organizations.csv", "id,name\no,Aid"),
        ("service_at_location.csv", "id,service_id,location_id\nx,s,l"),
        ("locations.csv", "id,name\nl,Hall"),
        ("addresses.csv", "id,location_id,city\na,l,Leeds"),
        ("phones.csv", &format!("id,location_id,service_id,number\n{others}p,l,,1")),
        ("attributes.csv", "id,link_id,taxonomy_term_id\na,s,t"),
        ("taxonomy_terms.csv", "id,name\nt,Food"),
    ]);
    assert_eq!(services(&tables)[0]["attributes"]["phone"], "1");
    assert_eq!(services(&tables), services(&alone("a.json", nested.to_string())));
}

#[test]
fn the_markdown_list_gives_a_service_for_each_row() {
    let list = "# APIs\n### Art & Design\nAPI | Description | Auth | HTTPS | CORS\n|:--|:--|:--|\n\
        | [Inks](https://inks.example/a_(b)) | Red \\| blue | `apiKey` | Yes | Unknown | |\n\n**[Back](#index)**";
    let expected = json!([{
        "id": "Inks", "name": "Inks", "description": "Red | blue", "url": "https://inks.example/a_(b)", "kind": "rest",
        "categories": ["Art & Design"], "attributes": {"https": true}, "auth": "api_key",
    }]);
    assert_eq!(services(&alone("stdin", list)), expected);
}

#[test]
fn a_manifest_keeps_identifiers_and_reads_inline_data() {
    let inner = json!({
        "identifier": "urn:air:sea.example:tools:wind", "displayName": "Wind", "data": {"tools": [{"name": "gusts"}]},
    });
    let manifest = json!({"specVersion": "1.0", "host": {"displayName": "Sea"}, "entries": [
        {"identifier": "urn:air:sea.example:agents:tides", "displayName": "Tides",
        "type": "application/a2a-agent-card+json",
         "url": "https://sea.example/card", "capabilities": ["HighWater"],
         "representativeQueries": ["when is high tide"]},
        {"identifier": "urn:air:sea.example:all:more", "displayName": "More", "data": {"entries": [inner]}},
        {"displayName": "Nameless"},
    ]});
    let reading = alone("ard.json", manifest.to_string());
    let services = services(&reading);
    assert_eq!(each(&services, "provider"), json!(["Sea", "sea.example"]));
    assert_eq!([&services[0]["kind"], &services[0]["description"]], ["a2a", "For example: when is high tide"]);
    assert_eq!([&services[0]["operations"][0]["name"], &services[1]["operations"][0]["name"]], ["HighWater", "gusts"]);
    assert_eq!(warnings(&reading), ["entry 3: skipped: it has no `identifier`"]);
}
