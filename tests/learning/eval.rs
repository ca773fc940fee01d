//! `signpost eval`.

use signpost_test_support::{Value, json};

use crate::town::*;

fn row<'a>(table: &'a Value, column: &str, name: &str) -> &'a Value {
    table.as_array().unwrap().iter().find(|row| row[column] == name).unwrap_or_else(|| panic!("no {name} in {table}"))
}

#[test]
fn the_papers_tables_come_from_the_log() {
    let server = town().serve();
    let day = [("cafe-3", MORNING), ("gym-5", NOON), ("juice-1", "14:00"), ("museum-2", "18:00"), ("bar-7", NIGHT)];
    report(&server.admin(), &routine("u1", 0..15, &day));
    let tables = server.signpost.run(&["eval", "--json", "--services", "3"]).json();

    let precision = |ranker| row(&tables["questions"], "ranker", ranker)["P@1"].as_f64().unwrap();
    assert_eq!(precision("AdaRank"), 1.0);
    for baseline in ["Logical Graph", "PageRank", "User frequency"] {
        assert!(precision("Random") < precision(baseline) && precision(baseline) < 0.8, "{baseline}");
    }
    assert_eq!(row(&tables["importance"], "group", "Devices")["importance"], 0.0);
    assert_eq!(tables["importance_by_user"][0]["user"], "u1");
    assert_eq!(row(&tables["services"], "ranker", "Learned blend")["hit@1"], 1.0);
    assert_eq!(tables["process"].as_array().unwrap().len(), 12);
    assert_eq!(tables["dialogs"]["services"], 3);

    let text = server.signpost.run(&["eval", "questions", "--write-letor", "lists"]).ok();
    assert!(text.lines().nth(1).unwrap().split_whitespace().eq(["ranker", "P@1", "P@2", "R@1", "R@2"]), "{text}");
    let features = std::fs::read_to_string(server.signpost.folder().join("lists/features.txt")).unwrap();
    assert_eq!(features.lines().nth(20), Some("21\tquality_of_service\tNon-functional"));
    let letor = server
        .signpost
        .run(&["eval", "--letor", "lists/train.txt", "lists/test.txt", "--metric", "map", "--json"])
        .json();
    assert_eq!(letor["letor"][1]["P@1"], precision("AdaRank without the blend"));
}

#[test]
fn search_is_measured_on_labelled_goals_and_thin_data_is_explained() {
    let signpost = town();
    let museums: Vec<_> = (0..12).map(|number| format!("museum-{number}")).collect();
    let goals =
        [json!({"goal": "paintings", "relevant": museums}), json!({"goal": "swimming", "relevant": {"gone": 2}})];
    signpost.write("goals.jsonl", format!("\u{feff}{}\r\n\r\n{}\r\n", goals[0], goals[1]));
    let tables = signpost.run(&["eval", "questions", "--goals", "goals.jsonl", "--json"]).json();
    let search = &tables["search"][0];
    assert_eq!((&search["P@1"], &search["unknown ids"]), (&json!(0.5), &json!(1)));
    assert!((search["NDCG@10"].as_f64().unwrap() - 0.5).abs() < 1e-9);
    assert!(tables["questions"]["skipped"].as_str().unwrap().starts_with("too little data"));

    signpost.write("broken.jsonl", format!("{}\n{{\"goal\": \"gym\"}}\n", goals[0]));
    assert!(signpost.run(&["eval", "--goals", "broken.jsonl"]).failed().contains("missing field `relevant` at line 2"));
    assert!(signpost.run(&["eval", "--letor", "broken.jsonl", "broken.jsonl"]).failed().contains("line 1"));
    assert!(signpost.run(&["eval", "--metric", "best"]).failed().contains("NDCG@k"));
}
