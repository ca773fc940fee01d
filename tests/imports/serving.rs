//! Imports beside running servers.

use signpost_test_support::{Signpost, Value, eventually, ids, json};

use crate::{counts, import, records, search, spec};

#[test]
fn copies_and_versions_are_one_result_that_keeps_its_history() {
    let signpost = Signpost::keywords_only();
    signpost.write("rival.json", spec("Abacus", "1", "abacus.example"));
    signpost.write("old.json", spec("Till", "1.9.0", "api.till.example"));
    signpost.write("new.json", spec("Till", "1.10.0", "api.till.example"));
    signpost.write("trial.json", spec("Till", "1.10.0", "staging.till.example"));
    signpost.run(&["import", "rival.json", "old.json"]).ok();
    assert_eq!(counts(&import(&signpost, &["old.json"])), [0, 0, 1, 0]);
    let server = signpost.serve();
    assert_eq!(search(&server.admin(), "card payments"), ["rival/Abacus", "old/Till"]);
    let events: Vec<Value> =
        (0..5).map(|_| json!({"user": "ann", "goal": "card payments", "service": "old/Till"})).collect();
    server.admin().post("/v1/events", json!({"events": events})).ok();

    import(&signpost, &["new.json"]);
    let copies = import(&signpost, &["trial.json"])["copies"].take();
    assert_eq!(copies[1], json!({"id": "trial/Till", "shown_as": "new/Till"}));
    eventually("the server has the copy", || server.admin().get("/v1/services/trial/Till").is_ok());
    let asked = json!({"goal": "card payments", "user": "ann"});
    assert_eq!(ids(&server.admin().post("/v1/search", asked.clone()).ok()), ["new/Till", "rival/Abacus"]);
    assert_eq!(ids(&server.admin().post("/v1/dialogs", asked).ok()), ["new/Till", "rival/Abacus"]);
    let old = server.anonymous().get("/v1/services/old/Till").ok();
    assert_eq!([&old["version"], &old["copies"][0]["version"]], ["1.9.0", "1.10.0"]);
}

#[test]
fn a_large_addition_can_be_searched_as_soon_as_it_shows_and_then_gets_its_topics() {
    let signpost = Signpost::keywords_only().with_services(&[json!({"id": "tides", "name": "Tide tables"})]);
    let (server, kinds) = (signpost.serve(), ["Marinas", "Boatyards"]);
    let berth = |at: usize| json!({"id": format!("berth-{at}"), "name": "Berth", "categories": [kinds[at % 2]]});
    let upload = server.admin().post("/v1/admin/imports?name=berths.json", (0..20_000).map(berth).collect());
    assert!(upload.is_ok());
    eventually("the berths show", || server.admin().get("/v1/services/berth-19999").is_ok());
    assert!(search(&server.admin(), "berth")[0].starts_with("berth-"));
    eventually("their topics are asked", || {
        let turn = server.admin().post("/v1/dialogs", json!({"goal": "berth"})).ok();
        kinds.contains(&turn["questions"][0]["label"].as_str().unwrap_or_default())
    });
}

#[test]
fn a_spec_of_forty_megabytes_imports_while_searches_go_on() {
    let signpost = Signpost::keywords_only().with_services(&[json!({"id": "tides", "name": "Tide tables"})]);
    let example = "x".repeat(40_000);
    let paths: String = (0..1000)
        .map(|number| format!("  /berths/{number}:\n    get: {{summary: Find a berth, x-example: '{example}'}}\n"))
        .collect();
    let size = signpost
        .write("big.yaml", format!("openapi: 3.0.0\ninfo: {{title: Marina}}\npaths:\n{paths}"))
        .metadata()
        .unwrap()
        .len();
    let limited = signpost.clone().env("SIGNPOST_IMPORTS__MAX_FILE_BYTES", &(size - 1).to_string());
    let refusal = limited.run(&["import", "big.yaml"]).failed();
    assert!(
        refusal.contains(&format!("{} bytes", size - 1)) && refusal.contains("imports.max_file_bytes"),
        "{refusal}"
    );

    let server = signpost.serve();
    let importing = std::thread::spawn(move || import(&signpost, &["big.yaml"]));
    eventually("the import has ended", || {
        assert_eq!(search(&server.admin(), "tide tables"), ["tides"]);
        importing.is_finished()
    });
    assert_eq!(counts(&importing.join().unwrap()), [1, 0, 0, 0]);
    eventually("the server has it", || search(&server.admin(), "berth") == ["big/Marina"]);
}

#[test]
fn only_an_edited_entry_is_embedded_again() {
    let catalog = |first: &str| -> String {
        let name = |number| if number == 0 { first.to_owned() } else { format!("Ferry {}", number % 50) };
        (0..2000).map(|number| format!("{}\n", json!({"id": format!("f{number}"), "name": name(number)}))).collect()
    };
    let signpost = Signpost::with_model();
    signpost.write("ferries.jsonl", catalog("Ferry"));
    import(&signpost, &["ferries.jsonl"]);
    let server = signpost.serve().restart();
    (0..50).for_each(|_| assert!(!search(&server.visitor(), "ferry").is_empty()));
    assert_eq!(server.metric("signpost_embedded_passages_total"), 0.0);

    signpost.write("ferries.jsonl", catalog("Hovercraft"));
    let job = server.admin().post("/v1/admin/sources/ferries/refresh?wait=true", json!({})).ok();
    assert_eq!(counts(&job["result"]), [0, 1, 1999, 0]);
    assert_eq!(server.metric("signpost_embedded_passages_total"), 1.0);
}

#[test]
fn a_scheduled_source_is_refreshed_unasked() {
    let signpost = Signpost::keywords_only();
    signpost.write("shops.jsonl", records(&["bakery"]));
    import(&signpost, &["shops.jsonl", "--every", "1s"]);
    let server = signpost.serve();
    signpost.write("shops.jsonl", records(&["butcher"]));
    eventually("the change shows", || search(&server.admin(), "butcher") == ["butcher"]);
    assert_eq!(server.admin().get("/v1/services/bakery").status, 404);
}
