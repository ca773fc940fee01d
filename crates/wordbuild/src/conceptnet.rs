//! The ConceptNet 5.7 excerpt, from the two forms in which its package holds it.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Deserializer;
use signpost_language::concepts::{Assertions, Relation};
use signpost_language::lexicon::{self, PartOfSpeech};

use crate::read_text;

#[derive(Deserialize)]
struct Fact {
    #[serde(alias = "start")]
    subject: String,
    #[serde(alias = "rel")]
    predicate: String,
    #[serde(alias = "end")]
    object: String,
    weight: f32,
}

#[derive(Deserialize)]
struct Term {
    facts: Vec<Fact>,
}

pub fn compile(corpus: &Path) -> Result<Vec<u8>> {
    let slice = read_text(corpus, "conceptnet/slice.jsonl")?;
    let mut facts: Vec<Fact> = Deserializer::from_str(&slice).into_iter().collect::<Result<_, _>>()?;
    for shard in corpus.join("child/shards").read_dir().context("cannot list child/shards")? {
        let text = std::io::read_to_string(GzDecoder::new(File::open(shard?.path())?))?;
        for term in Deserializer::from_str(&text).into_iter::<Term>() {
            facts.extend(term?.facts);
        }
    }
    let mut assertions = Assertions::default();
    for fact in &facts {
        let [start, end] =
            [&fact.subject, &fact.object].map(|concept| concept.trim_start_matches("/c/en/").replace('_', " "));
        // The excerpt has lost its parts of speech, and its crowd-written phrases are often misspelt.
        let is_noun = |concept: &str| lexicon::usage(concept).commonest() == Some(PartOfSpeech::Noun);
        if let Some(relation) = relation(&fact.predicate).filter(|_| is_noun(&start) && is_noun(&end)) {
            assertions.add(&start, relation, &end, fact.weight);
        }
    }
    println!("{} assertions kept of {}", assertions.len(), facts.len());
    Ok(assertions.to_bytes()?)
}

fn relation(predicate: &str) -> Option<Relation> {
    match predicate {
        "rdfs:subClassOf" => Some(Relation::IsA),
        "mgx:partOf" => Some(Relation::PartOf),
        "mgx:hasA" => Some(Relation::HasA),
        "mgx:synonym" => Some(Relation::Synonym),
        uri => Relation::from_uri(uri),
    }
}
