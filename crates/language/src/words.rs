//! The one analyser that index, queries and topics share.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The last row is what an apostrophe leaves behind.
const STOP_WORDS: &str = "a about all also am an and any are as at be been but by can could did do does for from had \
    has have he her his how i if in into is it its me my no not of on or our please she should so some such than that \
    the their them then there these they this those to us was we were what when where which who will with would you your \
    d ll m re s t ve";

/// The stems of a text's words, without stop words.
pub fn terms(text: &str) -> Vec<String> {
    compounds(text).flat_map(parts).filter_map(term).collect()
}

/// A text's words in lower case, with camelCase and snake_case names split.
pub fn split(text: &str) -> Vec<String> {
    compounds(text).flat_map(parts).map(str::to_lowercase).collect()
}

/// The stretches of a text that are written as one: `tide`, `renewPermit`, `fleet_assign_driver`, `e-mail`.
pub fn compounds(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_letter(letter) && !is_joiner(letter))
        .map(|compound| compound.trim_matches(is_joiner))
        .filter(|compound| !compound.is_empty())
}

/// The words of a compound, as written. A script without spaces gives each pair of neighbouring characters.
pub fn parts(compound: &str) -> impl Iterator<Item = &str> {
    let mut rest = compound;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_joiner);
        let (end, next) = first_part(rest)?;
        let part = &rest[..end];
        rest = &rest[next..];
        Some(part)
    })
}

/// Where the first word ends, and where to look for the next.
fn first_part(text: &str) -> Option<(usize, usize)> {
    let mut letters = text.char_indices();
    let (_, mut previous) = letters.next()?;
    if is_unspaced(previous) {
        let Some((second, letter)) = letters.next().filter(|(_, letter)| is_unspaced(*letter)) else {
            return Some((previous.len_utf8(), previous.len_utf8()));
        };
        let end = second + letter.len_utf8();
        return Some((end, if text[end..].starts_with(is_unspaced) { second } else { end }));
    }
    for (at, letter) in letters {
        let capital_starts_word = || !previous.is_uppercase() || continues_in_lower_case(&text[at..]);
        if is_joiner(letter) || is_unspaced(letter) || (letter.is_uppercase() && capital_starts_word()) {
            return Some((at, at));
        }
        previous = letter;
    }
    Some((text.len(), text.len()))
}

/// True for the `Server` of `HTTPServer`. One small letter is not enough, or `URLs` would split.
fn continues_in_lower_case(text: &str) -> bool {
    text.chars().skip(1).take(2).filter(|letter| letter.is_lowercase()).count() == 2
}

/// The last word of a phrase, which in English is mostly the one that the others describe.
pub fn head(phrase: &str) -> &str {
    phrase.rsplit(' ').next().unwrap_or(phrase)
}

/// The term that stands for a word in any letter case, unless it is a stop word.
pub fn term(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    (!is_stop_word(&word)).then(|| stem(&word))
}

/// The term for a text written as one word, so that `renewPermit`, `Renew permit` and `renewpermit` agree.
pub fn joined(text: &str) -> String {
    stem(&text.chars().filter(|letter| is_letter(*letter)).flat_map(char::to_lowercase).collect::<String>())
}

/// The stem of a lower-case word, without its accents.
pub fn stem(word: &str) -> String {
    let stemmer = Stemmer::create(Algorithm::English);
    if word.is_ascii() {
        return stemmer.stem(word).into_owned();
    }
    let is_accent = |letter: &char| ('\u{300}'..='\u{36f}').contains(letter);
    stemmer.stem(&word.nfkd().filter(|letter| !is_accent(letter)).collect::<String>()).into_owned()
}

/// Whether a lower-case word carries no meaning of its own.
pub fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.split_whitespace().collect());
    WORDS.contains(word)
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || (!letter.is_ascii() && is_combining_mark(letter))
}

fn is_joiner(letter: char) -> bool {
    matches!(letter, '-' | '_')
}

/// Thai, Lao, kana, Chinese characters and Hangul.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_split_into_their_words() {
        let check = |text, expected| assert_eq!(split(text).join(" "), expected);
        check("renewPermit", "renew permit");
        check("fleet_assign_driver", "fleet assign driver");
        check("parseHTTPResponse for URLs", "parse http response for urls");
        check("getV2Users --from s3", "get v2 users from s3");
        check("天気予報API 雨", "天気 気予 予報 api 雨");
    }

    #[test]
    fn forms_of_a_word_share_a_term() {
        assert_eq!(terms("I'm booking the Cafés"), terms("book cafe"));
        assert_eq!(terms("cafe\u{301}s"), terms("café"));
        assert_eq!(joined("Renew permits"), joined("renewPermit"));
    }

    proptest! {
        #[test]
        fn splitting_keeps_every_letter_in_order(text in "[a-zA-Z0-9é_ .-]{0,40}") {
            let letters: String = text.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
            prop_assert_eq!(split(&text).concat(), letters);
        }

        #[test]
        fn any_text_gives_words_that_are_not_empty(text in "\\PC{0,40}") {
            prop_assert!(split(&text).iter().all(|word| !word.is_empty()));
        }
    }
}
