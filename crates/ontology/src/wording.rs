//! Labels and grammatical questions.

use itertools::Itertools;
use signpost_language::lexicon::{self, Domain, PartOfSpeech};

const DETERMINERS: [&str; 7] = ["a", "an", "the", "your", "my", "our", "all"];
const PREPOSITIONS: [&str; 11] = ["of", "for", "to", "in", "on", "by", "with", "at", "from", "as", "up"];
const ACTIVITY_ENDINGS: [&str; 12] =
    ["ation", "ction", "ition", "ment", "ance", "ity", "ism", "ing", "ogy", "omy", "ony", "phy"];
/// The dictionary lists these as words of their own.
const PLURALS: [&str; 5] = ["clothes", "credentials", "goods", "odds", "people"];
/// These have such an ending, yet mostly name one occasion or one thing.
const OCCASIONS: [&str; 8] =
    ["appointment", "auction", "booking", "document", "meeting", "payment", "reservation", "tournament"];
const DEEPEST_SPORT: usize = 5;

/// A label as it is shown: with single spaces, and a capital unless its first word has its own, as "eCommerce" does.
pub(crate) fn label(text: &str) -> String {
    let text =
        text.split(|letter: char| letter == '_' || letter.is_whitespace()).filter(|word| !word.is_empty()).join(" ");
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if !letters.clone().take_while(|letter| *letter != ' ').any(char::is_uppercase) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => text,
    }
}

/// The question for a label that someone wrote: a noun phrase, an adjective, a list of them or a task.
pub(crate) fn question(label: &str, countable: bool) -> String {
    let phrase = in_sentence(label);
    match is_task(&phrase) {
        true => format!("Do you want to {phrase}?"),
        false => preference(&phrase, countable),
    }
}

/// A label as something to do: "Budget hotel" with "find" gives "find a budget hotel".
pub fn task_label(verb: &str, label: &str) -> String {
    let phrase = in_sentence(label);
    if is_task(&phrase) { phrase } else { format!("{verb} {}", noun_phrase(&phrase, true)) }
}

/// The question for a phrase that is spelled as it would be within a sentence.
pub(crate) fn preference(phrase: &str, countable: bool) -> String {
    format!("Do you prefer {}?", noun_phrase(phrase, countable))
}

/// A singular noun gets an article only if the dictionary and `countable` both allow one.
fn noun_phrase(phrase: &str, countable: bool) -> String {
    let lower = phrase.to_lowercase();
    let words = lower.split(' ').collect_vec();
    let head = words.iter().skip(1).position(|word| PREPOSITIONS.contains(word)).unwrap_or(words.len() - 1);
    let (head, usage) = (words[head], lexicon::usage(words[head]));
    let is_plural = lexicon::singular(head) != head || head.ends_with("ics") || PLURALS.contains(&head);
    let is_adjective = usage.share(PartOfSpeech::Adjective) > 0.6 && !is_plural;
    let takes_article = countable
        && usage.can_be(PartOfSpeech::Noun)
        && !(is_plural || is_uncounted(head) || lexicon::is_name(head) || head.ends_with("'s"))
        && !words.iter().any(|word| ["and", "or"].contains(word) || DETERMINERS.contains(word));
    let before = match (is_adjective, takes_article) {
        (true, _) => "something ",
        (_, true) if starts_with_vowel_sound(phrase) => "an ",
        (_, true) => "a ",
        _ => "",
    };
    format!("{before}{phrase}")
}

/// Whether a singular noun goes without "a" when it is a topic: a mass noun, an activity or a sport.
fn is_uncounted(noun: &str) -> bool {
    let Some(sense) = lexicon::senses(noun, PartOfSpeech::Noun).into_iter().next() else { return false };
    let is_abstract = !matches!(sense.domain, Domain::Artifact | Domain::Person | Domain::Location | Domain::Group);
    let mut broader = std::iter::successors(Some(sense), |sense| sense.broader().next()).skip(1).take(DEEPEST_SPORT);
    lexicon::is_mass_noun(noun)
        || ["wear", "ware"].iter().any(|ending| noun.ends_with(ending))
        || is_abstract && ACTIVITY_ENDINGS.iter().any(|ending| noun.ends_with(ending)) && !OCCASIONS.contains(&noun)
        || broader.any(|sense| sense.domain == Domain::Act && ["sport", "game"].contains(&sense.words[0]))
}

/// A label as it would stand within a sentence: lists joined by a word, and capitals only for names and initials.
pub(crate) fn in_sentence(label: &str) -> String {
    let label = self::label(label.trim_end_matches(['?', '!', '.', ':'])).replace('/', ", ");
    let label = match label.rsplit_once(", ") {
        Some((most, last)) if !last.contains('&') && !last.contains("and ") => format!("{most} or {last}"),
        _ => label,
    };
    let shouts = label.len() > 5 && !label.chars().any(char::is_lowercase);
    let word = |word: &str| {
        let lower = word.to_lowercase();
        let bare = lower.trim_matches(|letter: char| !letter.is_alphanumeric());
        let has_own_capitals = !shouts
            && word.chars().skip(1).any(char::is_uppercase)
            && (!word.contains('-') || !lexicon::is_word(bare.rsplit('-').next().unwrap_or(bare)));
        let is_name =
            lexicon::is_name(bare) || !lexicon::is_word(bare) && bare.len() < 3 && !PREPOSITIONS.contains(&bare);
        if has_own_capitals || is_name { word.to_owned() } else { lower }
    };
    label.split_whitespace().map(word).join(" ").replace(" & ", " and ")
}

/// Whether a phrase reads as a command, such as "book a flight".
fn is_task(phrase: &str) -> bool {
    let mut words = phrase.split(' ');
    let (Some(first), second) = (words.next(), words.next()) else { return false };
    let usage = lexicon::usage(first);
    let is_bare_verb = lexicon::lemma(first, PartOfSpeech::Verb).is_some_and(|lemma| lemma == first);
    is_bare_verb
        && match second {
            Some(second) if DETERMINERS.contains(&second) => true,
            Some("and" | "or") | None => usage.share(PartOfSpeech::Verb) > 0.97,
            Some(_) => usage.share(PartOfSpeech::Verb) > 0.85,
        }
}

fn starts_with_vowel_sound(phrase: &str) -> bool {
    let first = phrase.split([' ', '-']).next().unwrap_or_default();
    if first.len() <= 4 && !first.chars().any(char::is_lowercase) {
        return first.starts_with(|letter| "AEFHILMNORSX8".contains(letter));
    }
    let first = first.to_lowercase();
    let starts = |beginnings: &[&str]| beginnings.iter().any(|beginning| first.starts_with(beginning));
    starts(&["a", "e", "i", "o", "u", "hour", "honest", "heir"])
        && !starts(&["eu", "one", "uni", "us", "ut", "uk", "uri"])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn questions_are_grammatical() {
        for (label, expected) in [
            ("Budget Hotel", "Do you prefer a budget hotel?"),
            ("Budget hotels", "Do you prefer budget hotels?"),
            ("apartment", "Do you prefer an apartment?"),
            ("University", "Do you prefer a university?"),
            ("Italian Restaurant", "Do you prefer an Italian restaurant?"),
            ("SMS gateway", "Do you prefer an SMS gateway?"),
            ("Weather", "Do you prefer weather?"),
            ("Accommodation", "Do you prefer accommodation?"),
            ("Appointment", "Do you prefer an appointment?"),
            ("Tennis", "Do you prefer tennis?"),
            ("Financial", "Do you prefer something financial?"),
            ("Health_and_Fitness", "Do you prefer health and fitness?"),
            ("Arts & Entertainment", "Do you prefer arts and entertainment?"),
            ("Video, Images", "Do you prefer video or images?"),
            ("Bill of Lading", "Do you prefer a bill of lading?"),
            ("Book a Flight", "Do you want to book a flight?"),
            ("NEW ARRIVALS", "Do you prefer new arrivals?"),
        ] {
            assert_eq!(question(label, true), expected);
        }
    }

    proptest! {
        #[test]
        fn any_label_gives_a_question(label in "\\PC{0,30}") {
            prop_assert!(question(&label, true).starts_with("Do you "));
        }
    }
}
