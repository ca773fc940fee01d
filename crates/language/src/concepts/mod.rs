//! The concept graph: what a word is a kind of, is part of and has, from ConceptNet and WordNet.

mod assertions;

use std::sync::{Arc, LazyLock};

pub use assertions::{Assertions, DumpError};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::lexicon::{self, PartOfSpeech, Sense, SenseId};
use crate::table::{Table, TableError};

/// ConceptNet gives WordNet's edges this weight.
const WORDNET_WEIGHT: f32 = 2.0;
/// Stored weights are whole numbers of this step.
const WEIGHT_STEP: f32 = 0.1;

/// How two concepts are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Relation {
    Synonym,
    IsA,
    PartOf,
    HasA,
}

/// Which end of an edge the word that was asked about is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// The word is the subject: from "hotel", `IsA` forward leads to "building".
    Forward,
    /// The neighbour is the subject: from "hotel", `IsA` backward leads to "motel".
    Backward,
}

/// A concept one edge away from a word.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour<'a> {
    /// A lower-case word or phrase.
    pub word: &'a str,
    pub relation: Relation,
    pub direction: Direction,
    /// On ConceptNet's scale, where one contributor's word counts 1 and WordNet's counts 2.
    pub weight: f32,
    /// The reading of the asked word that the edge belongs to. ConceptNet's own edges mix all readings.
    pub sense: Option<Reading>,
}

/// One of a word's noun senses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reading {
    pub id: SenseId,
    /// Zero for the word's commonest sense.
    pub rank: usize,
}

/// An edge as a table holds it: the other word, how it is related, and its weight in steps.
type Edge<'a> = (&'a str, Relation, Direction, u8);

/// ConceptNet's edges together with WordNet's nouns. Clones share the data.
#[derive(Clone)]
pub struct ConceptGraph(Arc<Table>);

impl Default for ConceptGraph {
    fn default() -> Self {
        Self::built_in()
    }
}

impl ConceptGraph {
    /// The compact graph that ships in the binary.
    pub fn built_in() -> Self {
        static EXCERPT: LazyLock<Arc<Table>> =
            LazyLock::new(|| Arc::new(Table::embedded(include_bytes!("../../../../data/words/conceptnet.bin"))));
        Self(EXCERPT.clone())
    }

    /// The graph with the edges that [`Assertions::to_bytes`] wrote, in place of the built-in ConceptNet excerpt.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TableError> {
        Ok(Self(Arc::new(Table::copied(bytes)?)))
    }

    /// The neighbours of a lower-case noun or noun phrase, singular or plural. WordNet's come first, by sense.
    pub fn neighbours(&self, word: &str) -> Vec<Neighbour<'_>> {
        let word = lexicon::singular(word);
        let senses = lexicon::senses(&word, PartOfSpeech::Noun);
        let from_wordnet = senses.iter().enumerate().flat_map(|(rank, sense)| sense_neighbours(sense, rank));
        let edges: Vec<Edge> = self.0.get(&word).unwrap_or_default();
        let from_conceptnet = edges.into_iter().map(|(word, relation, direction, steps)| Neighbour {
            word,
            relation,
            direction,
            weight: f32::from(steps) * WEIGHT_STEP,
            sense: None,
        });
        let all = from_wordnet.chain(from_conceptnet).filter(|neighbour| neighbour.word != word);
        all.unique_by(|neighbour| (neighbour.word, neighbour.relation, neighbour.direction)).collect()
    }
}

fn sense_neighbours<'a>(sense: &Sense, rank: usize) -> Vec<Neighbour<'a>> {
    let reading = Some(Reading { id: sense.id, rank });
    let neighbour =
        |word, relation, direction| Neighbour { word, relation, direction, weight: WORDNET_WEIGHT, sense: reading };
    let mut found: Vec<_> =
        sense.words.iter().map(|word| neighbour(*word, Relation::Synonym, Direction::Forward)).collect();
    for link in &sense.links {
        let words = Sense::get(link.to).into_iter().flat_map(|other| other.words);
        found.extend(words.map(|word| neighbour(word, link.relation, link.direction)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(word: &str, relation: Relation, direction: Direction, other: &str) -> bool {
        let graph = ConceptGraph::built_in();
        graph
            .neighbours(word)
            .iter()
            .any(|near| (near.relation, near.direction, near.word) == (relation, direction, other))
    }

    #[test]
    fn the_built_in_graph_has_each_relation_in_both_directions() {
        assert!(has("hotels", Relation::IsA, Direction::Backward, "hostel"));
        assert!(has("hostel", Relation::IsA, Direction::Forward, "hotel"));
        assert!(has("hotel room", Relation::PartOf, Direction::Forward, "hotel"));
        assert!(has("car", Relation::Synonym, Direction::Forward, "automobile"));
        assert!(has("car", Relation::HasA, Direction::Forward, "seat"));
        assert!(!ConceptGraph::built_in().neighbours("accommodation").is_empty());
    }

    #[test]
    fn no_neighbour_is_offensive() {
        let graph = ConceptGraph::built_in();
        for word in ["person", "woman", "man", "homosexual", "feces", "sex", "buttocks", "nonsense", "dog"] {
            assert_eq!(graph.neighbours(word).iter().find(|near| lexicon::is_offensive(near.word)), None);
        }
    }
}
