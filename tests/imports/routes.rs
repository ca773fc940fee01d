//! Uploads, edits by hand and browsing, over HTTP.

use signpost_test_support::{Reply, Server, Signpost, Value, ids, json};

use crate::{counts, import, records, search};

fn upload(server: &Server, query: &str, content: impl Into<String>) -> Reply {
    Reply::to(server.admin().request("POST", &format!("/v1/admin/imports?{query}")).body(content.into()))
}

#[test]
fn an_upload_is_a_job_whose_result_is_the_summary() {
    let server = Signpost::keywords_only()
        .env("SIGNPOST_LIMITS__BODY_BYTES", "1000")
        .env("SIGNPOST_IMPORTS__MAX_FILE_BYTES", "4000")
        .serve();
    let sheet = format!("name,description\nCrumb,{}", "Fresh bread. ".repeat(100));
    assert_eq!(counts(&upload(&server, "name=shops.csv&dry_run=true&wait=true", &sheet).ok()["result"]), [1, 0, 0, 0]);
    assert_eq!(server.admin().get("/v1/admin/sources").ok(), json!({"sources": []}));

    let started = upload(&server, "name=shops.csv", &sheet);
    assert_eq!(started.status, 202);
    let job = server.admin().get(&format!("/v1/admin/jobs/{}?wait=true", started.json()["id"].as_str().unwrap())).ok();
    assert_eq!(counts(&job["result"]), [1, 0, 0, 0]);
    assert_eq!(search(&server.admin(), "bread"), ["shops/Crumb"]);

    let failed = upload(&server, "wait=true", "Dear reader").ok();
    assert!(failed["state"] == "failed" && failed["error"].as_str().unwrap().contains("WSDL"), "{failed}");
    assert!(upload(&server, "", sheet.repeat(4)).problem(413).contains("imports"));
    assert!(upload(&server, "source=a/b", &sheet).problem(422).contains("name"));
    assert_eq!(counts(&server.admin().delete("/v1/admin/sources/shops").ok()), [0, 0, 0, 1]);
    server.admin().delete("/v1/admin/sources/shops").problem(404);
}

#[test]
fn a_request_reaches_only_the_files_and_variables_set_aside_for_it() {
    let signpost = Signpost::keywords_only().env("SIGNPOST_IMPORTS__FOLDERS", r#"["open"]"#);
    signpost.write("open/shops.jsonl", records(&["bakery"]));
    signpost.write("closed.jsonl", records(&["vault"]));
    signpost.write("pet.json", r#"{"properties": {"vaultCode": {}}}"#);
    let server = signpost.serve();
    let add = |body: Value| server.admin().post("/v1/admin/sources?wait=true", body);
    assert_eq!(counts(&add(json!({"location": "open"})).ok()["result"]), [1, 0, 0, 0]);
    assert!(add(json!({"location": "open/../closed.jsonl"})).problem(422).contains("imports.folders"));
    assert!(
        add(json!({"location": "open", "options": {"auth_variable": "HOME"}}))
            .problem(422)
            .contains("SIGNPOST_SOURCE_")
    );

    let spec =
        "swagger: '2.0'\ninfo: {title: Pets}\npaths: {/a: {get: {responses: {200: {schema: {$ref: pet.json}}}}}}";
    let job = upload(&server, "name=api.yaml&wait=true", spec).ok();
    assert!(job["result"]["warnings"][0]["message"].as_str().unwrap().contains("not followed"), "{job}");
    assert!(!signpost.run(&["export"]).ok().contains("vault"));
}

#[test]
fn edits_by_hand_show_at_once_and_outlast_imports() {
    let signpost = Signpost::keywords_only();
    signpost.write("shops.jsonl", records(&["bakery", "butcher"]));
    import(&signpost, &["shops.jsonl"]);
    let server = signpost.serve();
    let admin = server.admin();
    assert_eq!(admin.post("/v1/admin/services", json!({"id": "a/b c", "name": "Florist"})).status, 201);
    assert_eq!(search(&admin, "florist"), ["a/b c"]);
    assert!(admin.post("/v1/admin/services", json!({"id": "bakery", "name": "Rival"})).problem(409).contains("shops"));
    assert!(
        admin.put("/v1/admin/services/bakery", json!({"name": "B", "colour": 1})).problem(422).contains("`colour`")
    );
    admin.put("/v1/admin/services/bakery", json!({"name": "Patisserie"})).ok();
    admin.delete("/v1/admin/services/butcher").ok();
    admin.delete("/v1/admin/services/butcher").problem(404);
    assert_eq!(search(&admin, "butcher"), [""; 0]);

    signpost.write("shops.jsonl", records(&["bakery", "butcher", "grocer"]));
    let summary = import(&signpost, &["shops.jsonl"]);
    assert_eq!((counts(&summary), summary["warnings"].as_array().unwrap().len()), ([1, 0, 1, 0], 2));
    assert_eq!(search(&admin, "patisserie"), ["bakery"]);
    assert_eq!(counts(&import(&signpost, &["shops.jsonl", "--force"])), [1, 1, 1, 0]);
}

#[test]
fn browsing_pages_by_name_and_hides_restricted_services() {
    let services = [
        json!({"id": "3", "name": "cobbler", "categories": ["Shops > Shoes"]}),
        json!({"id": "2", "name": "Baker", "categories": ["Shops"]}),
        json!({"id": "1", "name": "Audit", "groups": ["staff", "board"]}),
    ];
    let server = Signpost::keywords_only().with_services(&services).serve();
    let (public, staff) = (server.anonymous(), server.key("application", &["staff"]));
    let page = public.get("/v1/services?offset=1&limit=1").ok();
    assert_eq!((ids(&page), &page["total"]), (vec!["3"], &json!(2)));
    assert_eq!(ids(&staff.get("/v1/services").ok()), ["1", "2", "3"]);
    assert_eq!(ids(&public.get("/v1/services?category=shops&q=COB").ok()), ["3"]);
    assert_eq!(public.get("/v1/services/1").problem(404).replace('1', "9"), public.get("/v1/services/9").problem(404));
    assert_eq!(staff.get("/v1/services/1").ok()["groups"], json!(["staff"]));
    assert!(public.get("/v1/services?limit=0").problem(422).contains("limit"));
}

#[test]
fn restricting_a_source_reaches_the_services_that_are_not_read_again() {
    let signpost = Signpost::keywords_only();
    signpost.write("all/one.jsonl", records(&["edited", "plain"]));
    signpost.write("all/two.jsonl", records(&["broken"]));
    import(&signpost, &["all"]);
    signpost.serve().admin().put("/v1/admin/services/edited", json!({"name": "By hand"})).ok();
    signpost.write("all/two.jsonl", "{");
    assert_eq!(counts(&import(&signpost, &["all", "--groups", "hr, sales"])), [0, 3, 0, 0]);
    let services = signpost.export();
    assert!(services.iter().all(|service| service["groups"] == json!(["hr", "sales"])), "{services:?}");
    assert_eq!(services[0]["name"], "By hand");

    let lifted = signpost.run(&["import", "all", "--groups", ""]).ok();
    assert!(lifted.contains("\"edited\" was not read again, so it stays for hr and sales"), "{lifted}");
    assert_eq!(ids(&signpost.serve().anonymous().get("/v1/services").ok()), ["plain"]);
}
