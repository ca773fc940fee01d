//! What is searched for: weighted terms, vectors, named services and exclusions.

use serde::{Deserialize, Serialize};
use signpost_language::embedding::Vector;
use signpost_language::words;

use crate::Correction;
use crate::names::Mention;

/// Words that frame a request without saying what is wanted.
const FRAMING: [&str; 24] = [
    "additionally",
    "anything",
    "find",
    "get",
    "give",
    "help",
    "just",
    "know",
    "let",
    "like",
    "look",
    "looking",
    "make",
    "need",
    "provide",
    "really",
    "show",
    "something",
    "tell",
    "thank",
    "thanks",
    "using",
    "very",
    "want",
];

/// A goal, ready to rank services by. It can be stored, and means the same on every replica.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub(crate) terms: Vec<Term>,
    /// The whole goal's, then those of its parts and of later answers.
    pub(crate) vectors: Vec<Vector>,
    /// Those of the goal with its rare words replaced by the catalog's.
    pub(crate) rewordings: Vec<Vector>,
    pub(crate) mentions: Vec<Mention>,
    /// Phrases for what is not wanted.
    pub(crate) excluded: Vec<String>,
    pub corrections: Vec<Correction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Term {
    pub stem: String,
    /// The word to show.
    pub word: String,
    pub weight: f32,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// The user said it.
    Stated,
    /// It is a second spelling of words that the user said, or only a detail of what they want.
    Incidental,
    /// The concept graph leads to it from this word.
    Related(String),
}

impl Query {
    /// A query of a text's words as they stand, with no vector, correction or expansion.
    pub fn of_words(text: &str) -> Self {
        let mut query = Self::default();
        query.add_text(text);
        query
    }

    /// Adds the words of a topic that the user accepted.
    pub fn add_topic(&mut self, label: &str) {
        self.add_text(label);
    }

    /// The meaning of the whole goal, if there is a model.
    pub fn vector(&self) -> Option<&Vector> {
        self.vectors.first()
    }

    /// Framing words count only in a text that has no others, so that "help" can still be searched for.
    pub(crate) fn add_text(&mut self, text: &str) {
        let mut stated = words::split(text);
        stated.retain(|word| !words::is_stop_word(word));
        if !stated.iter().all(|word| FRAMING.contains(&word.as_str())) {
            stated.retain(|word| !FRAMING.contains(&word.as_str()));
        }
        for word in stated {
            self.add(Term { stem: words::stem(&word), word, weight: 1.0, origin: Origin::Stated });
        }
        for compound in words::compounds(text).filter(|compound| words::parts(compound).nth(1).is_some()) {
            let (stem, word) = (words::joined(compound), compound.to_owned());
            self.add(Term { stem, word, weight: 1.0, origin: Origin::Incidental });
        }
    }

    /// A term that is given again grows as the square root of its count.
    pub(crate) fn add(&mut self, term: Term) {
        match self.terms.iter_mut().find(|known| known.stem == term.stem) {
            Some(known) => known.weight = known.weight.hypot(term.weight),
            None => self.terms.push(term),
        }
    }
}
