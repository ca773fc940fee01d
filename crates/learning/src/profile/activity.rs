//! What the collector records.

use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signpost_language::lexicon::{self, PartOfSpeech};
use signpost_language::words;

const KEYWORDS_PER_ACTIVITY: usize = 12;
const KEYWORD_BYTES: std::ops::RangeInclusive<usize> = 3..=60;
/// A word names a subject if it is a noun in this share of its uses.
const LEAST_NOUN_SHARE: f32 = 0.25;

/// The user opened one resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub time: Timestamp,
    /// A service id, an address, a path or a goal.
    pub resource: String,
    pub origin: Origin,
    /// What it was about, from [`keywords`].
    pub words: Vec<String>,
    /// Set when the resource is a service of some catalog.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service: Option<ServiceName>,
}

/// Where an activity was collected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Dialog,
    Log,
    Document,
}

/// Names a service. Catalogs can give one id to different services, which the name tells apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ServiceName {
    pub id: String,
    pub name: Option<String>,
}

/// The words, in the singular, that say what a text is about, commonest first. Words with digits are left out,
/// since they tend to be dates, account numbers and tokens.
pub fn keywords(text: &str) -> Vec<String> {
    let words = words::split(text);
    let counts = words.iter().counts();
    let by_count = words.iter().unique().sorted_by_key(|word| std::cmp::Reverse(counts[word]));
    by_count
        .filter(|word| is_keyword(word))
        .map(|word| lexicon::singular(word))
        .unique()
        .take(KEYWORDS_PER_ACTIVITY)
        .collect()
}

fn is_keyword(word: &str) -> bool {
    let names_a_subject = || {
        let usage = lexicon::usage(word);
        let is_pastime = word.ends_with("ing") && usage.can_be(PartOfSpeech::Noun);
        usage.total() == 0
            || usage.share(PartOfSpeech::Noun) >= LEAST_NOUN_SHARE
            || is_pastime
            || lexicon::is_name(word)
    };
    KEYWORD_BYTES.contains(&word.len())
        && !word.contains(char::is_numeric)
        && !words::is_stop_word(word)
        && names_a_subject()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_are_subjects_and_never_numbers() {
        let found = keywords("I want each cheap flight, hiking and Italian hotels quickly: hotels for AB12345 in Oslo");
        assert_eq!(found, ["hotel", "flight", "hiking", "italian", "oslo"]);
    }
}
