//! Files, folders and standard input, from the command line.

use signpost_test_support::{Signpost, json};

use crate::{counts, exported_ids, import, records, spec};

#[test]
fn a_repeat_does_only_what_changed_and_a_dry_run_does_nothing() {
    let signpost = Signpost::keywords_only();
    signpost.write("shops.jsonl", records(&["a", "b", "c"]));
    assert_eq!(counts(&import(&signpost, &["shops.jsonl"])), [3, 0, 0, 0]);
    assert_eq!(counts(&import(&signpost, &["./shops.jsonl"])), [0, 0, 3, 0]);

    signpost.write("shops.jsonl", records(&["a", "d"]) + r#"{"id": "b", "name": "New"}"#);
    let preview = signpost.run(&["import", "shops.jsonl", "--dry-run"]).ok();
    assert!(preview.starts_with("would add d\nwould change b\nwould remove c\n"), "{preview}");
    assert_eq!(exported_ids(&signpost), ["a", "b", "c"]);
    assert_eq!(signpost.run(&["sources", "refresh"]).ok(), "shops: 1 added, 1 changed, 1 unchanged, 1 removed\n");

    assert!(signpost.run(&["sources"]).ok().starts_with("shops: 3 services from "));
    assert_eq!(counts(&signpost.run(&["sources", "remove", "shops", "--json"]).json()), [0, 0, 0, 3]);
    assert_eq!(signpost.run(&["export"]).ok(), "");
}

#[test]
fn a_broken_empty_or_missing_file_loses_nothing() {
    let signpost = Signpost::keywords_only();
    let file = signpost.write("shops.jsonl", records(&["a", "b"]));
    import(&signpost, &["shops.jsonl"]);

    signpost.write("shops.jsonl", records(&["a", "c"]) + "{\"id\": \"b\", \"na");
    let report = signpost.run(&["import", "shops.jsonl"]).ok();
    assert!(report.starts_with("warning: shops.jsonl, line 3: skipped: not valid JSON"), "{report}");
    signpost.write("shops.jsonl", "");
    assert!(signpost.run(&["import", "shops.jsonl"]).failed().contains("it is empty"));
    std::fs::remove_file(file).unwrap();
    assert!(signpost.run(&["import", "shops.jsonl"]).failed().contains("cannot read"));
    assert_eq!(exported_ids(&signpost), ["a", "b", "c"]);
    assert!(signpost.run(&["sources"]).ok().contains("warning: the last import failed, and its services were kept"));

    signpost.write("shops.jsonl", records(&["a", "c"]));
    assert_eq!(counts(&import(&signpost, &["shops.jsonl"])), [0, 0, 2, 1]);
    assert!(!signpost.run(&["sources"]).ok().contains("warning"));
}

#[test]
fn an_id_that_another_source_owns_is_reported_and_left_alone() {
    let signpost = Signpost::keywords_only();
    signpost.write("one/shops.jsonl", records(&["a"]));
    signpost.write("two/shops.jsonl", records(&["b"]) + r#"{"id": "a", "name": "Rival"}"#);
    signpost.write("three.jsonl", records(&["a"]));
    import(&signpost, &["one/shops.jsonl"]);
    let warning = json!({
        "file": "shops.jsonl", "position": "line 2", "message": "skipped: the id \"a\" belongs to the source \"shops\"",
    });
    assert_eq!(import(&signpost, &["two/shops.jsonl"])["warnings"], json!([warning]));
    assert!(signpost.run(&["import", "three.jsonl"]).failed().contains("belongs to the source"));
    assert!(signpost.run(&["import", "three.jsonl", "--source", "shops"]).failed().contains("`force`"));
    assert_eq!(signpost.export()[0]["name"], "a");

    signpost.run(&["sources", "remove", "shops"]).ok();
    assert_eq!(counts(&import(&signpost, &["two/shops.jsonl"])), [1, 0, 1, 0]);
}

#[test]
fn a_folder_is_one_source_whose_parts_are_not_services() {
    let signpost = Signpost::keywords_only();
    let old = signpost.write("all/pay-1.json", spec("Pay", "1", "pay.example"));
    signpost.write("all/aid/services.csv", "id,organization_id,name,status\ns1,o1,Hot meals,active");
    signpost.write("all/aid/organizations.csv", "id,name\no1,Parish Aid");
    signpost.write("all/README.md", "# Our catalog");
    signpost.write("all/.git/index.jsonl", records(&["hidden"]));
    let summary = import(&signpost, &["all"]);
    assert_eq!(
        summary["warnings"],
        json!([{"file": "README.md", "position": "", "message": "skipped: its format is not known"}])
    );
    assert_eq!(exported_ids(&signpost), ["all/s1", "all/Pay"]);

    std::fs::remove_file(old).unwrap();
    signpost.write("all/pay-2.json", spec("Pay", "2", "pay.example"));
    signpost.write("all/aid/organizations.csv", "id,name\no1,Town Aid");
    assert_eq!(counts(&import(&signpost, &["all"])), [0, 2, 0, 0]);
    signpost.write("all/pay-2.json", "{\"openapi\": ");
    assert_eq!(counts(&import(&signpost, &["all"])), [0, 0, 1, 0]);
    assert_eq!(exported_ids(&signpost), ["all/s1", "all/Pay"]);
}

#[test]
fn standard_input_removes_nothing_unless_its_source_is_named() {
    let signpost = Signpost::keywords_only();
    for (names, arguments) in
        [(["a"], &[][..]), (["b"], &[]), (["c"], &["--source", "feed"]), (["d"], &["--source", "feed"])]
    {
        signpost.run_with_input(&[&["import", "-"], arguments].concat(), records(&names)).ok();
    }
    assert_eq!(exported_ids(&signpost), ["a", "b", "d"]);
    assert!(signpost.run(&["sources", "refresh", "feed"]).failed().contains("cannot be refreshed"));
}

#[test]
fn an_export_imports_to_the_same_catalog() {
    let (first, second) = (Signpost::keywords_only(), Signpost::keywords_only());
    first.write("pay.json", spec("Pay", "1", "ann:hush@pay.example"));
    first.write("shops.csv", "name,price,password\nCrumb,2.5,hush");
    first.run(&["import", "pay.json", "shops.csv", "--groups", "staff"]).ok();
    first.run(&["import", "pay.json"]).ok();
    let exported = first.run(&["export"]).ok();
    assert!(!exported.contains("hush") && exported.matches(r#""groups":["staff"]"#).count() == 2, "{exported}");
    second.run_with_input(&["import", "-"], &exported).ok();
    assert_eq!(second.run(&["export"]).ok(), exported);
}

#[test]
fn a_usage_log_counts_once_and_its_bad_rows_are_named() {
    let signpost = Signpost::keywords_only().with_services(&[json!({"id": "a", "name": "Tides"})]);
    signpost.write(
        "log.csv",
        "user,service,time\nann,a,2024-03-05 08:30\nann,a,2024-03-05 08:30\nann,gone,2024-03-06 08:30\nbo,a,soon",
    );
    let arguments = ["log.csv", "--time-zone", "UTC"];
    let summary = import(&signpost, &arguments);
    assert_eq!(summary["events"], json!({"stored": 2, "repeated": 0, "refused": 2}));
    assert_eq!([&summary["warnings"][0]["position"], &summary["warnings"][1]["position"]], ["line 5", "line 4"]);
    assert_eq!(import(&signpost, &arguments)["events"], json!({"stored": 0, "repeated": 2, "refused": 2}));
    assert_eq!(signpost.run(&["sources", "--json"]).json().as_array().unwrap().len(), 1);
}

#[test]
fn a_record_that_moves_between_files_in_two_steps_stays() {
    let signpost = Signpost::keywords_only();
    signpost.write("all/old.jsonl", records(&["a", "b"]));
    import(&signpost, &["all"]);
    signpost.write("all/new.jsonl", records(&["b", "c"]));
    assert_eq!(counts(&import(&signpost, &["all"])), [1, 0, 2, 0]);
    signpost.write("all/old.jsonl", records(&["a"]));
    assert_eq!(counts(&import(&signpost, &["all"])), [0, 0, 3, 0]);
}

#[test]
fn the_tables_of_a_broken_package_are_not_taken_for_services() {
    let signpost = Signpost::keywords_only();
    signpost.write("aid/services.csv", b"id,organization_id,name,status\ns1,o1,Caf\xe9,active");
    signpost.write("aid/organizations.csv", "id,name\no1,Parish Aid");
    assert!(signpost.run(&["import", "aid"]).failed().contains("services.csv, line 2: this is not UTF-8"));
    assert_eq!(exported_ids(&signpost), [""; 0]);
}

#[test]
fn a_mistaken_folder_or_source_is_named() {
    let signpost = Signpost::keywords_only();
    signpost.write("notes/a.md", "# One");
    signpost.write("notes/b.md", "# Two");
    assert_eq!(signpost.run(&["import", "notes"]).failed().matches("the known ones are").count(), 1);
    assert!(signpost.run(&["export", "--source", "notes"]).failed().contains("no source named"));
    assert!(signpost.run(&["ask", "tides"]).stderr.contains("the catalog is empty"));
}

#[test]
fn each_location_of_one_command_is_one_source_even_if_it_repeats_or_shares_a_name() {
    let signpost = Signpost::keywords_only();
    signpost.write("one/shops.jsonl", records(&["a"]));
    signpost.write("two/shops.jsonl", records(&["b"]));
    let report = signpost.run(&["import", "one/shops.jsonl", "two/shops.jsonl", "one/shops.jsonl"]).ok();
    let openings: Vec<_> = report.lines().filter_map(|line| line.split(',').next()).collect();
    assert_eq!(openings, ["shops: 1 added", "shops-2: 1 added", "shops: 0 added"]);
}
