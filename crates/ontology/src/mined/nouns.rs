//! What a single word can be in a topic.

use signpost_language::lexicon::PartOfSpeech::{Adjective, Noun, Verb};
use signpost_language::lexicon::{self, Domain, SenseId};
use signpost_language::words;

use crate::vague::{Vagueness, vagueness};

const LONGEST_WORD: usize = 24;
/// A word counts as a noun if it is one in this share of general English. It is low because a catalog describes things.
const NOUN_SHARE: f32 = 0.2;

/// The grammar of one spelling.
#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    pub is_english: bool,
    pub is_article: bool,
    /// It is a noun, or a word that the dictionary lacks.
    pub is_noun: bool,
    /// It can end a topic, and it can stand before the end of one.
    pub heads: bool,
    pub modifies: bool,
    pub is_abstract: bool,
}

impl Word {
    pub fn of(spelling: &str) -> Self {
        let word = spelling.to_lowercase();
        let letters = word.chars().filter(|letter| letter.is_alphabetic()).count();
        if words::is_stop_word(&word) || letters < 2 && word != "3d" || word.len() > LONGEST_WORD {
            return Self { is_article: word == "a" || word == "an", ..Self::default() };
        }
        let (usage, vagueness) = (lexicon::usage(&word), vagueness(&word));
        let is_gerund = word.ends_with("ing") && usage.can_be(Verb);
        let is_noun = vagueness != Vagueness::Grammar
            && (usage.total() == 0 || usage.share(Noun) >= NOUN_SHARE || is_gerund && usage.can_be(Noun));
        let is_adjective = usage.share(Adjective) >= 0.5 && !word.ends_with("ed");
        let usable = vagueness <= Vagueness::Abstract && !lexicon::is_offensive(&word);
        Self {
            is_english: usage.total() > 0,
            is_article: false,
            is_noun,
            heads: usable && is_noun && (!is_adjective || word.ends_with('s')),
            modifies: usable
                && (is_adjective || is_noun && usage.share(Verb) < 0.7 && lexicon::singular(&word) == word),
            is_abstract: vagueness == Vagueness::Abstract,
        }
    }
}

/// How well the dictionary alone recommends a singular noun as a topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Promise {
    /// A thing, such as a food, a vehicle or a place.
    Thing,
    Other,
    /// A quality, relation or amount, or a word that is mostly a verb.
    Poor,
}

pub(super) fn promise(noun: &str) -> Promise {
    use Domain::{Animal, Artifact, Attribute, Feeling, Food, General, Motive, Plant, Quantity, Relation, Shape, Time};
    match lexicon::senses(noun, Noun).first().map(|sense| sense.domain) {
        _ if lexicon::usage(noun).share(Verb) > 0.6 => Promise::Poor,
        Some(Animal | Artifact | Food | Plant) => Promise::Thing,
        Some(Attribute | Feeling | General | Motive | Quantity | Relation | Shape | Time) => Promise::Poor,
        _ => Promise::Other,
    }
}

/// A noun's usual sense, and the other words whose usual sense it is: "film" for "movie", but not "picture".
pub(super) fn usual_sense(noun: &str) -> Option<(SenseId, Vec<&'static str>)> {
    let usual =
        |word: &str| lexicon::senses(word, Noun).into_iter().next().filter(|_| lexicon::usage(word).share(Noun) >= 0.5);
    let sense = usual(noun)?;
    let agrees = |word: &&str| {
        word.len() > 2
            && *word != noun
            && vagueness(word) == Vagueness::None
            && usual(word).is_some_and(|own| own.id == sense.id)
    };
    Some((sense.id, sense.words.iter().copied().filter(agrees).collect()))
}
