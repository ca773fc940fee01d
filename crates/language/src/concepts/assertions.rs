//! Collecting ConceptNet's assertions into the table that the graph reads.

use std::collections::BTreeMap;
use std::io::BufRead;

use itertools::Itertools;
use serde::Deserialize;

use super::{Direction, Edge, Relation, WEIGHT_STEP};
use crate::lexicon::{self, Domain, PartOfSpeech};
use crate::table::{self, TableError};
use crate::words;

/// Longer concepts are sentences, which no goal or catalog repeats.
const LONGEST_PHRASE: usize = 3;
/// Below this weight ConceptNet itself doubts an assertion.
const LEAST_WEIGHT: f32 = 1.0;
/// Words such as "plant" have thousands of edges, of which a query can use a few.
const EDGES_PER_WORD: usize = 64;
/// The dump's longest lines take a few tens of kilobytes.
const LONGEST_LINE: u64 = 1 << 20;

/// A ConceptNet dump could not be read.
#[derive(Debug, thiserror::Error)]
pub enum DumpError {
    #[error("line {line} cannot be read: {cause}")]
    Unreadable { line: u64, cause: std::io::Error },
    #[error(
        "line {0} is not a ConceptNet assertion, which is five tab-separated columns: edge, relation, start, end and JSON with a weight"
    )]
    NotAnAssertion(u64),
}

/// English assertions of the relations that search uses, without slurs.
#[derive(Debug, Default)]
pub struct Assertions {
    weights: BTreeMap<(String, Relation, String), f32>,
}

impl Assertions {
    /// Reads the official assertions format one line at a time, so memory follows what is kept.
    pub fn read_dump(mut dump: impl BufRead) -> Result<Self, DumpError> {
        #[derive(Deserialize)]
        struct Details {
            weight: f32,
        }
        let (mut assertions, mut text) = (Self::default(), String::new());
        for line in 1.. {
            text.clear();
            let read = std::io::Read::take(&mut dump, LONGEST_LINE).read_line(&mut text);
            if read.map_err(|cause| DumpError::Unreadable { line, cause })? == 0 {
                break;
            }
            if text.trim().is_empty() {
                continue;
            }
            let [_, relation, start, end, details] =
                text.splitn(5, '\t').collect_array().ok_or(DumpError::NotAnAssertion(line))?;
            if let (Some(relation), Some(start), Some(end)) =
                (Relation::from_uri(relation), english(start), english(end))
            {
                let details: Details = serde_json::from_str(details).map_err(|_| DumpError::NotAnAssertion(line))?;
                assertions.add(start, relation, end, details.weight);
            }
        }
        Ok(assertions)
    }

    /// Keeps an assertion unless it is weak, wordy or unfit to show. Concepts may have spaces or underscores.
    pub fn add(&mut self, start: &str, relation: Relation, end: &str, weight: f32) {
        let [start, end] = [start, end].map(|concept| lexicon::singular(&concept.to_lowercase().replace('_', " ")));
        if weight >= LEAST_WEIGHT && start != end && is_fit(&start) && is_fit(&end) {
            let kept = self.weights.entry((start, relation, end)).or_default();
            *kept = kept.max(weight);
        }
    }

    /// How many assertions were kept.
    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// Whether none was kept.
    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    /// The table for [`super::ConceptGraph::from_bytes`], with each word's heaviest edges first.
    pub fn to_bytes(&self) -> Result<Vec<u8>, TableError> {
        let mut edges = BTreeMap::<String, Vec<Edge>>::new();
        for ((start, relation, end), weight) in &self.weights {
            let steps = (weight / WEIGHT_STEP).round() as u8;
            let back = if *relation == Relation::Synonym { Direction::Forward } else { Direction::Backward };
            edges.entry(start.clone()).or_default().push((end, *relation, Direction::Forward, steps));
            edges.entry(end.clone()).or_default().push((start, *relation, back, steps));
        }
        for of_word in edges.values_mut() {
            of_word.sort_by_key(|(.., steps)| std::cmp::Reverse(*steps));
            of_word.truncate(EDGES_PER_WORD);
        }
        table::encode(&edges)
    }
}

impl Relation {
    /// The relation that ConceptNet writes as, for example, `/r/IsA`.
    pub fn from_uri(uri: &str) -> Option<Self> {
        match uri {
            "/r/Synonym" => Some(Self::Synonym),
            "/r/IsA" => Some(Self::IsA),
            "/r/PartOf" => Some(Self::PartOf),
            "/r/HasA" => Some(Self::HasA),
            _ => None,
        }
    }
}

/// The text of an English concept such as `/c/en/hotel_room/n/wn/artifact`, unless it is marked as no noun.
fn english(uri: &str) -> Option<&str> {
    let mut parts = uri.strip_prefix("/c/en/")?.split('/');
    parts.next().filter(|_| parts.next().is_none_or(|part| part == "n"))
}

/// Insults in ConceptNet are mostly ordinary words said of people, so WordNet alone speaks about kinds of people.
fn is_fit(concept: &str) -> bool {
    let names_people = |word: &str| {
        word == "person"
            || word == "people"
            || lexicon::senses(word, PartOfSpeech::Noun).first().is_some_and(|sense| sense.domain == Domain::Person)
    };
    !concept.is_empty()
        && concept.split(' ').count() <= LONGEST_PHRASE
        && !lexicon::is_offensive(concept)
        && !names_people(words::head(concept))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::concepts::ConceptGraph;

    fn line(relation: &str, start: &str, end: &str, weight: f32) -> String {
        format!("/a/[]\t/r/{relation}\t/c/{start}\t/c/{end}\t{{\"dataset\": \"/d/x\", \"weight\": {weight}}}\n")
    }

    #[test]
    fn a_dump_gives_its_strong_english_noun_edges() {
        let dump = [
            line("IsA", "en/yurt_camp/n/wikt/en_1", "en/campsites", 2.0),
            line("IsA", "fr/yourte", "en/campsite", 2.0),
            line("RelatedTo", "en/marshmallow", "en/campsite", 2.0),
            line("IsA", "en/doubt", "en/campsite", 0.25),
            line("IsA", "en/shit", "en/campsite", 2.0),
            line("Synonym", "en/pitch/v", "en/campsite", 2.0),
        ];
        let assertions = Assertions::read_dump(dump.concat().as_bytes()).unwrap();
        assert_eq!(assertions.len(), 1);
        let graph = ConceptGraph::from_bytes(&assertions.to_bytes().unwrap()).unwrap();
        let added: Vec<_> = graph.neighbours("campsite").into_iter().filter(|near| near.sense.is_none()).collect();
        assert_eq!(
            added.iter().map(|near| (near.word, near.direction)).collect_vec(),
            [("yurt camp", Direction::Backward)]
        );
    }

    #[test]
    fn a_line_of_another_format_is_refused_by_number() {
        let dump = line("IsA", "en/yurt", "en/tent", 1.0) + "start,end\n";
        assert!(Assertions::read_dump(dump.as_bytes()).unwrap_err().to_string().starts_with("line 2 is not"));
        assert!(ConceptGraph::from_bytes(b"not a table").is_err());
    }
}
