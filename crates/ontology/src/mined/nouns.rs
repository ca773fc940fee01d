//! What a single word can be in a topic.

use signpost_language::lexicon::PartOfSpeech::{Adjective, Noun, Verb};
use signpost_language::lexicon::{self, Domain, SenseId};
use signpost_language::words;

use crate::vague::{Vagueness, vagueness};

const LONGEST_WORD: usize = 24;
/// Shorter verbs begin other nouns by chance, as "let" does "letter".
const SHORTEST_VERB: usize = 4;
/// A word counts as a noun if it is one in this share of general English. It is low because a catalog describes things.
const NOUN_SHARE: f32 = 0.2;

/// These give away the part of speech of a word that the dictionary hardly knows.
const MODIFIER_ENDINGS: [&str; 7] = ["able", "ally", "ed", "essly", "ional", "ive", "tly"];
const VERB_ENDINGS: [&str; 5] = ["ate", "ed", "ify", "ing", "ize"];

/// Endings that make a word from a verb, each with the ending of that verb's participle.
const DERIVATIONS: [(&str, &str); 9] = [
    ("ing", "ing"),
    ("ed", "ed"),
    ("er", "ing"),
    ("or", "ing"),
    ("ment", "ing"),
    ("tion", "ting"),
    ("ssion", "ssing"),
    ("ication", "ying"),
    ("ation", "ing"),
];

const THING: f32 = 1.1;
const QUALITY: f32 = 0.75;
const MOSTLY_A_VERB: f32 = 0.7;
const SPECIAL: f32 = 1.1;
/// A word with more uses than this in WordNet's tagged texts is an everyday one.
const EVERYDAY_USES: u32 = 40;
const RARE_USES: u32 = 10;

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
    pub is_empty: bool,
}

impl Word {
    pub fn of(spelling: &str) -> Self {
        let word = spelling.to_lowercase();
        let letters = word.chars().filter(|letter| letter.is_alphabetic()).count();
        if words::is_stop_word(&word) || letters < 2 && word != "3d" || word.len() > LONGEST_WORD {
            return Self { is_article: word == "a" || word == "an", ..Self::default() };
        }
        let usage = Some(lexicon::usage(&word)).filter(|usage| !is_coined_noun(&word, *usage)).unwrap_or_default();
        let vagueness = vagueness(&word);
        let (is_gerund, is_plural) = (is_gerund(&word), lexicon::singular(&word) != word);
        let is_noun = vagueness != Vagueness::Grammar
            && (usage.total() == 0 && !ends_in(&word, &MODIFIER_ENDINGS)
                || usage.share(Noun) >= NOUN_SHARE
                || (is_gerund || is_plural) && usage.can_be(Noun));
        let is_adjective = usage.share(Adjective) >= 0.5 && !word.ends_with("ed");
        let usable = vagueness <= Vagueness::Abstract && !lexicon::is_offensive(&word);
        Self {
            is_english: usage.total() > 0,
            is_article: false,
            is_noun,
            heads: usable && is_noun && (!is_adjective || is_plural),
            modifies: is_adjective && vagueness <= Vagueness::Empty
                || usable && is_noun && (is_gerund || usage.share(Verb) < 0.7) && !is_plural,
            is_abstract: vagueness == Vagueness::Abstract,
            is_empty: vagueness == Vagueness::Empty,
        }
    }
}

/// Whether a rare word that the dictionary has only as a verb is a word joined to a common noun, as "podcast" and
/// "download" are. Such words have become nouns since, and are treated as if the dictionary lacked them.
fn is_coined_noun(word: &str, usage: lexicon::Usage) -> bool {
    let is_compound = |(at, _)| {
        let (first, second) = word.split_at(at);
        let head = lexicon::usage(second);
        second.len() > 3 && head.can_be(Noun) && head.total() > RARE_USES && lexicon::is_word(first)
    };
    (1..=RARE_USES).contains(&usage.total())
        && usage.share(Verb) >= 1.0
        && !ends_in(word, &VERB_ENDINGS)
        && word.char_indices().skip(2).any(is_compound)
}

fn ends_in(word: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| word.ends_with(ending))
}

/// How well the dictionary alone recommends a singular noun as a topic, as a factor around 1. Things are better than
/// qualities and amounts, and special words better than everyday ones.
pub(super) fn promise(noun: &str) -> f32 {
    use Domain::{Animal, Artifact, Attribute, Feeling, Food, General, Motive, Plant, Quantity, Relation, Shape, Time};
    let usage = lexicon::usage(noun);
    let sort = match domain(noun) {
        Some(Animal | Artifact | Food | Plant) => THING,
        Some(Attribute | Feeling | General | Motive | Quantity | Relation | Shape | Time) => QUALITY,
        _ => 1.0,
    };
    let grammar = if usage.share(Verb) > 0.6 && !noun.ends_with("ing") { MOSTLY_A_VERB } else { 1.0 };
    sort * grammar * if usage.total() > EVERYDAY_USES { 1.0 } else { SPECIAL }
}

/// Whether a noun stands for things or people, which are counted even where terse descriptions leave out the article.
pub(super) fn is_always_counted(noun: &str) -> bool {
    matches!(domain(words::head(noun)), Some(Domain::Animal | Domain::Artifact | Domain::Person | Domain::Location))
}

/// Whether a noun stands for a subject or a stuff, which is counted only where the catalog is seen to count it.
pub(super) fn is_seldom_counted(noun: &str) -> bool {
    use Domain::{Attribute, Cognition, Food, Phenomenon, State, Substance, Time};
    matches!(domain(words::head(noun)), Some(Attribute | Cognition | Food | Phenomenon | State | Substance | Time))
}

/// Whether the plural names things that the same word as a verb is not about, as with "books" and "book a room".
pub(super) fn is_also_a_verb(plural: &str) -> bool {
    let singular = lexicon::singular(plural);
    singular != plural
        && lexicon::usage(&singular).can_be(Verb)
        && !singular.ends_with("ing")
        && domain(&singular) != Some(Domain::Act)
}

/// Whether a word is a noun in most of its uses.
pub(super) fn is_plain_noun(word: &str) -> bool {
    lexicon::usage(word).share(Noun) >= 0.5
}

/// The verb that a singular word is made from, such as "track" for "tracker" and "tracking", or else the word itself.
pub(super) fn root(word: &str) -> String {
    // Going by way of the "-ing" form lets the dictionary undo a doubled letter or a lost "e", as in "planner".
    let verb = |(ending, replacement): &(&str, &str)| {
        let doing = [word.strip_suffix(ending)?, replacement].concat();
        let verb = lexicon::lemma(&doing, Verb)?;
        (verb.len() >= SHORTEST_VERB || doing == word).then(|| verb.into_owned())
    };
    DERIVATIONS.iter().find_map(verb).unwrap_or_else(|| word.to_owned())
}

/// Whether a singular noun is more often a verb, as "shipping", "following" and "quote" are.
pub(super) fn is_doubtful(noun: &str) -> bool {
    let usage = lexicon::usage(noun);
    is_gerund(noun) || usage.share(Verb) > 1.0 - NOUN_SHARE && usage.can_be(Noun)
}

fn is_gerund(word: &str) -> bool {
    word.ends_with("ing") && lexicon::usage(word).can_be(Verb)
}

fn domain(noun: &str) -> Option<Domain> {
    lexicon::senses(noun, Noun).first().map(|sense| sense.domain)
}

/// A noun's usual sense, which it shares with its synonyms: "film" with "movie", but not with "picture".
pub(super) fn usual_sense(noun: &str) -> Option<SenseId> {
    lexicon::senses(noun, Noun).first().filter(|_| is_plain_noun(noun)).map(|sense| sense.id)
}
