//! The one analyser that index, queries and topics share.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

const STOP_WORDS: &str = "a about all also am an and any are as at be been but by can could did do does for from had \
    has have he her his how i if in into is it its me my no not of on or our please she should so some such than that \
    the their them then there these they this those to us was we were what when where which who will with would you your";

/// The stems of a text's words, without stop words.
pub fn terms(text: &str) -> Vec<String> {
    split(text).iter().filter(|word| !is_stop_word(word)).map(|word| stem(word)).collect()
}

/// A text's words in lower case, with camelCase and snake_case names split.
pub fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text.split(|letter: char| !letter.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let (mut start, mut after_lower) = (0, false);
        for (at, letter) in run.char_indices() {
            if after_lower && letter.is_uppercase() {
                words.push(run[start..at].to_lowercase());
                start = at;
            }
            after_lower = letter.is_lowercase();
        }
        words.push(run[start..].to_lowercase());
    }
    words
}

/// The stem of a lower-case word.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// Whether a lower-case word carries no meaning of its own.
pub fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.split_whitespace().collect());
    WORDS.contains(word)
}
