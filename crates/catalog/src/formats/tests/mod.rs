//! Each reader keeps what its format says, drops credentials, and bounds whatever a file can make it do.

mod apis;
mod lists;
mod soap;
mod tables;

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{Input, Naming, Reading, SavedSet, Sibling, read};

const LIMIT: u64 = 1 << 20;

/// Files by path. The first is the one to read.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl SavedSet for Files<'_> {
    fn beside(&self, path: &str) -> Arc<[Sibling]> {
        let folder = |path: &str| path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        let beside = self.0.iter().filter(|(other, _)| folder(other) == folder(path));
        beside.map(|(path, text)| Sibling::new((*path).to_owned(), text.as_bytes())).collect()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let file = self.0.iter().find(|(other, _)| *other == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or_else(|| "there is no such file".to_owned())
    }
}

#[track_caller]
fn saved(files: &[(&str, &str)]) -> Reading {
    read(&Input { saved_set: Some(&Files(files)), ..Input::new(files[0].0, files[0].1.as_bytes(), LIMIT) }).unwrap()
}

#[track_caller]
fn alone(path: &str, content: impl AsRef<[u8]>) -> Reading {
    read(&Input::new(path, content.as_ref(), LIMIT)).unwrap()
}

#[track_caller]
fn refusal(path: &str, content: impl AsRef<[u8]>) -> String {
    read(&Input::new(path, content.as_ref(), LIMIT)).unwrap_err().to_string()
}

fn services(reading: &Reading) -> Value {
    reading.found.iter().map(|found| json!(found.service)).collect()
}

fn warnings(reading: &Reading) -> Vec<String> {
    reading.warnings.iter().map(|(position, message)| format!("{position}: {message}")).collect()
}

/// One field of each item of a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().into_iter().flatten().map(|item| item[field].clone()).collect()
}

fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}

#[test]
fn a_broken_record_is_reported_by_line_and_the_others_are_read() {
    let reading = alone(
        "a.jsonl",
        "{\"id\": \"a\", \"name\"\n\n{\"id\": \"b\", \"name\": \"B\"}\n{\"id\": \"c\"}\n{\"id\": 4, \"name\": \"D\", \"tags\": 1}",
    );
    assert_eq!(each(&services(&reading), "id"), json!(["b"]));
    let warnings = warnings(&reading);
    assert!(warnings[0].starts_with("line 1: skipped: not valid JSON"), "{warnings:?}");
    assert_eq!(warnings[1], "line 4: skipped: missing field `name`");
    assert!(warnings[2].starts_with("line 5: skipped: `tags`"), "{warnings:?}");
}

#[test]
fn records_read_the_same_however_they_are_saved() {
    let line = r#"{"id": "7", "name": "Café", "tags": ["x"]}"#;
    let utf16: Vec<u8> = format!("\u{feff}{line}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, line.as_bytes()).unwrap();
    for content in [
        utf16,
        packer.finish().unwrap(),
        format!("[\n{line}\n]").into(),
        format!("{{\"services\": [{line}]}}").into(),
        r#"{"ID": 7, "Name": " Café ", "url": null, "tags": "x"}"#.into(),
        "# mine\n- id: 7\n  name: Café\n  tags: [x]\n".into(),
    ] {
        assert_eq!(services(&alone("stdin", content)), services(&alone("a.jsonl", line)));
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, &vec![b' '; LIMIT as usize + 1]).unwrap();
    let aliases: String =
        (1..12).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9))).collect();
    for (content, cause) in [
        (b" \n".to_vec(), "it is empty"),
        (b"Dear reader".to_vec(), "the known ones are service records"),
        (b"<!DOCTYPE html><html></html>".to_vec(), "its format is not known"),
        (b"{\"openapi\": \"3.0.0\",\n \"info\": }".to_vec(), "line 2: not valid JSON"),
        (b"openapi: 3.0.0\ninfo: {title: [}\n".to_vec(), "line 2: not readable as YAML"),
        (b"name,city\nA,Leeds\nB,Z\xfcrich\n".to_vec(), "line 3: this is not UTF-8"),
        (packer.finish().unwrap(), "imports.max_file_bytes"),
        (format!("a0: &a0 [x]\n{aliases}").into(), "not readable as YAML"),
        (format!("a: {}", "[".repeat(5000)).into(), "not readable as YAML"),
        (b"<!DOCTYPE d [<!ENTITY a \"aa\"><!ENTITY b \"&a;&a;\">]><d>&b;</d>".to_vec(), "entities"),
    ] {
        let refusal = refusal("upload", content);
        assert!(refusal.contains(cause), "{refusal:?} does not say {cause:?}");
    }
}

fn named(file: &str, before: &[String], csv: &str) -> Vec<String> {
    let mut reading = alone(file, csv);
    Naming::new("shops", before.iter().map(String::as_str)).name(file, before, &mut reading);
    reading.found.into_iter().map(|found| found.service.id).collect()
}

#[test]
fn made_ids_outlast_a_new_order_and_a_new_version() {
    let first = named("shops.csv", &[], "name,city\nCrumb,Leeds\nCrumb,York\nLoaf,York\nLoaf,York");
    assert!(first.iter().all(|id| id.starts_with("shops/")) && first[0].ends_with("/Crumb"), "{first:?}");
    let sorted = named("shops.csv", &first, "name,city\nLoaf,York\nLoaf,York\nCrumb,York\nCrumb,Leeds");
    assert_eq!(sorted, [2, 3, 1, 0].map(|row| first[row].clone()));
    let old = named("shops.csv", &[], "name\nTill (v1)");
    assert_eq!(named("shops.csv", &old, "name\nTill (v2)"), ["shops/Till (v1)"]);
    assert_eq!(named("shops.csv", &old, "name\nScales"), ["shops/Scales"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_was_read_once_is_read_the_same_from_its_export(name in "\\PC*[a-z]", text in "(?s).{0,60}") {
        let first = services(&alone("a.jsonl", json!({"id": "a", "name": name, "description": text}).to_string()));
        prop_assert_eq!(services(&alone("a.jsonl", first[0].to_string())), first);
    }

    #[test]
    fn made_ids_are_distinct(names in prop::collection::vec("[ab2]/?[ab]?", 1..12)) {
        let ids = named("shops.csv", &[], &format!("name\n{}", names.join("\n")));
        prop_assert_eq!(ids.iter().collect::<std::collections::HashSet<_>>().len(), names.len());
    }
}
