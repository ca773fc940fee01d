//! The editable format reads as people save it, names the line at fault, and survives a round trip.

use proptest::prelude::*;
use signpost_catalog::formats::{Unreadable, text};

use super::*;
use crate::{Field, Origin, Topic};

const TEA: &str = "goal: buy tea\nalso: get a brew\n\nLeaves | also: Loose tea | field: Weight = 50 g; 100 g | sites: a.example\n  \
    Green | ask: Green, then?\nGifts\n  Green\n";

fn read(file: &[u8]) -> Result<GoalOntology, Unreadable> {
    read_text(&text(file)?)
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = read_text(TEA).unwrap();
    assert_eq!(OntologyFormat::Text.write(&clean), TEA);
    let utf16: Vec<u8> = format!("\u{feff}{TEA}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        TEA.replace('\n', "\r\n"),
        TEA.replace("\n  ", "\n\t- ").replace("goal:", "\u{feff}# Ours\n\nGoal :").replace("also", "ALSO"),
        TEA.replace('\n', "  \n\n"),
    ];
    for file in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(read(&file).unwrap(), clean);
    }
}

#[test]
fn faults_name_their_line() {
    let check = |file: &[u8], expected: &str| {
        let message = read(file).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    };
    check(b"Green tea", "line 1: the file must start with");
    check(b"goal: tea", "line 1: the file lists no topics");
    check(b"goal: tea\nGreen | colour: green", "line 2: after `|` comes");
    check(b"goal: tea\nCaf\xe9", "line 2: this is not UTF-8");
    check(b"goal: tea\nPots\n  Cups\nCups\n  Pots", "line 5: \"Pots\" ends up below itself");
}

#[test]
fn exports_quote_their_text() {
    let ontology = read_text("goal: tea\nPots\n  \"Big\" & \\\\small | sites: a; b").unwrap();
    let turtle = OntologyFormat::Turtle.write(&ontology);
    assert!(turtle.contains(r#"skos:prefLabel "\"Big\" & \\small""#), "{turtle}");
    assert!(turtle.contains("skos:broader <urn:signpost:topic:pot>"), "{turtle}");
    let dot = OntologyFormat::Graphviz.write(&ontology);
    assert!(dot.contains(r#"t1 [label="\"Big\" &amp; \\small (2 sites)"]"#) && dot.contains("t0 -> t1"), "{dot}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn any_text_survives_a_round_trip(texts in prop::array::uniform5("[-#*a|;=:\\\\é]{0,4}(goal|also|b)[ |;:=\\\\]?c")) {
        let [goal, label, synonym, caption, question] = texts;
        let mut ontology = GoalOntology { goal, ..GoalOntology::default() };
        let fields = vec![Field { caption, choices: vec![synonym.clone()] }];
        ontology.draft.add(Topic { label: label.clone(), synonyms: vec![synonym], fields, question, ..Topic::new(&label, Origin::Site) });
        prop_assert_eq!(read_text(&OntologyFormat::Text.write(&ontology)).unwrap(), ontology);
    }
}
