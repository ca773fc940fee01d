//! What WordNet knows about English words. Every function takes lower-case text, with spaces inside phrases.

mod forms;
mod senses;

use std::sync::LazyLock;

pub use forms::{lemma, plural, singular};
pub use senses::{Domain, Link, Sense, SenseId, SenseRecord, encode_senses, senses};
use serde::{Deserialize, Serialize};

use crate::table::Table;

static WORDS: LazyLock<Table> = LazyLock::new(|| Table::embedded(include_bytes!("../../../../data/words/lexicon.bin")));

/// The open word classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum PartOfSpeech {
    Noun,
    Verb,
    Adjective,
    Adverb,
}

impl PartOfSpeech {
    /// All four, in the order that indexes [`WordRecord::uses`].
    pub const ALL: [Self; 4] = [Self::Noun, Self::Verb, Self::Adjective, Self::Adverb];
}

/// A word as `data/words/lexicon.bin` holds it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WordRecord<'a> {
    /// By part of speech: one more than its count in WordNet's tagged texts, or zero if it is never that part.
    pub uses: [u32; 4],
    /// The sum of the constants below that hold.
    pub marks: u8,
    /// For an irregular form such as "geese" or "flew", the dictionary form.
    pub base: Option<(PartOfSpeech, &'a str)>,
    /// Its senses, commonest first within each part of speech, three little-endian bytes each.
    pub senses: &'a [u8],
}

impl WordRecord<'_> {
    /// As a noun it usually takes no article and no plural.
    pub const MASS: u8 = 1;
    /// Its commonest sense is written with a capital.
    pub const NAME: u8 = 2;
    /// Its commonest sense is a slur or an obscenity.
    pub const OFFENSIVE: u8 = 4;
}

fn record(word: &str) -> Option<WordRecord<'static>> {
    LazyLock::force(&WORDS).get(word)
}

fn is_marked(word: &str, mark: u8) -> bool {
    record(word).is_some_and(|record| record.marks & mark != 0)
}

/// How often a word serves as each part of speech.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage([u32; 4]);

impl Usage {
    /// One more than the count in WordNet's tagged texts, or zero if the word is never this part.
    pub fn count(self, part: PartOfSpeech) -> u32 {
        self.0[part as usize]
    }

    /// The sum over all parts, which is zero for an unknown word.
    pub fn total(self) -> u32 {
        self.0.iter().sum()
    }

    /// Whether the word is ever this part.
    pub fn can_be(self, part: PartOfSpeech) -> bool {
        self.count(part) > 0
    }

    /// The share of uses as this part, from 0 to 1.
    pub fn share(self, part: PartOfSpeech) -> f32 {
        self.count(part) as f32 / self.total().max(1) as f32
    }

    /// The part that the word most often is. Nouns win ties.
    pub fn commonest(self) -> Option<PartOfSpeech> {
        PartOfSpeech::ALL.into_iter().rev().filter(|part| self.can_be(*part)).max_by_key(|part| self.count(*part))
    }
}

/// How a word is used, whatever its inflection: "books" counts as the noun and the verb "book".
pub fn usage(word: &str) -> Usage {
    let own = record(word);
    Usage(PartOfSpeech::ALL.map(|part| forms::best_lemma(word, own.as_ref(), part).map_or(0, |(_, uses)| uses)))
}

/// Whether the word or phrase, in any inflection, is in the dictionary.
pub fn is_word(word: &str) -> bool {
    usage(word).total() > 0
}

/// Whether a singular noun usually goes without "a", as "weather" and "music" do.
pub fn is_mass_noun(noun: &str) -> bool {
    is_marked(noun, WordRecord::MASS)
}

/// Whether a word is mostly a proper name or made from one, as "paris" and "italian" are.
pub fn is_name(word: &str) -> bool {
    is_marked(word, WordRecord::NAME)
}

/// Whether a word is in the dictionary and is not mostly a name, as "nice" and "reading" are.
pub fn is_ordinary_word(word: &str) -> bool {
    is_word(word) && !is_name(word)
}

/// Whether a word or phrase is, or holds, a slur or an obscenity.
pub fn is_offensive(phrase: &str) -> bool {
    let offends =
        |word: &str| is_marked(word, WordRecord::OFFENSIVE) || is_marked(&singular(word), WordRecord::OFFENSIVE);
    offends(phrase) || phrase.contains(' ') && phrase.split(' ').any(offends)
}

#[cfg(test)]
mod tests {
    use super::PartOfSpeech::{Adjective, Noun, Verb};
    use super::*;

    #[test]
    fn words_have_their_usual_part_of_speech() {
        for (word, part) in
            [("hotels", Noun), ("books", Noun), ("finding", Verb), ("flew", Verb), ("cheaper", Adjective)]
        {
            assert_eq!(usage(word).commonest(), Some(part), "{word}");
        }
        assert!(usage("book").can_be(Verb));
        assert!(!is_word("zxqv"));
    }

    #[test]
    fn plurals_become_singular_and_other_words_stay() {
        let cases = "hotels:hotel cities:city boxes:box children:child movies:movie buses:bus news:news status:status \
            business:business data:data sms:sms webhooks:webhook analytics:analytics series:series services:service \
            shoes:shoe clothes:clothes ios:ios apis:api gas:gas";
        for (plural, expected) in cases.split(' ').filter_map(|case| case.split_once(':')) {
            assert_eq!(singular(plural), expected);
        }
        assert_eq!(singular("credit cards"), "credit card");
    }

    #[test]
    fn singulars_become_plural() {
        let plurals = ["hotel", "city", "day", "box", "child", "analysis", "pocket knife", "photo", "cafe"].map(plural);
        assert_eq!(
            plurals,
            ["hotels", "cities", "days", "boxes", "children", "analyses", "pocket knives", "photos", "cafes"]
        );
    }

    #[test]
    fn mass_nouns_are_told_from_count_nouns() {
        for noun in ["weather", "music", "information", "furniture", "insurance", "software", "shopping", "food"] {
            assert!(is_mass_noun(noun), "{noun}");
        }
        for noun in ["hotel", "flight", "car", "restaurant", "map", "invoice", "recipe", "ticket"] {
            assert!(!is_mass_noun(noun), "{noun}");
        }
    }

    #[test]
    fn synonyms_come_by_sense_with_the_commonest_first() {
        assert!(senses("car", Noun)[0].words.contains(&"automobile"));
        assert_eq!(senses("dentist", Noun)[0].domain, Domain::Person);
    }

    #[test]
    fn obscenities_are_known_and_words_with_a_rare_rude_sense_are_not_among_them() {
        assert!(is_offensive("shit") && is_offensive("total bullshit"));
        for word in ["cracker", "dog", "screw", "bull", "nut", "hotel", "tool"] {
            assert!(!is_offensive(word), "{word}");
        }
    }
}
