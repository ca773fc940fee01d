//! The vectors that stand for a goal.

use itertools::Itertools;
use signpost_language::embedding::{DIMENSIONS, Vector};
use signpost_language::goal::{Goal, Kind};
use signpost_language::words;

use crate::threads;

/// A goal is embedded in at most this many parts, each of at least this many words.
const MOST_PARTS: usize = 6;
const SHORTEST_PART: usize = 3;
/// A goal is short if it has no more words than this, apart from stop words and places.
const SHORT_GOAL: usize = 4;

/// The vector of the whole goal and, if it has several steps or sentences, that of each.
///
/// The whole is then the mean of its parts. That ranks nearly as well as embedding the text a second time, which would
/// be most of a search's cost.
pub fn vectors(goal: &Goal, embed: impl Fn(&str) -> Vector + Send + Sync) -> Vec<Vector> {
    let parts = match goal.intents.len() {
        0 | 1 => passages(&subject(goal)),
        _ => goal.steps().iter().map(subject).collect(),
    };
    let mut vectors = threads::map(&parts, 1, |part| embed(part));
    if parts.len() > 1 {
        let mut whole = [0.0; DIMENSIONS];
        for (part, vector) in parts.iter().zip(&vectors) {
            let weight = length(part) as f32;
            whole.iter_mut().zip(vector.values()).for_each(|(sum, value)| *sum += weight * value);
        }
        vectors.insert(0, Vector::from_values(&whole));
    }
    vectors
}

/// What a goal is about. A place would be most of the meaning of "somewhere to stay in Toronto", and draw whatever is
/// Canadian. It still counts as a keyword and as a constraint.
fn subject(goal: &Goal) -> String {
    let placeless = goal.text_without(|kind| kind == Kind::Exclusion || kind.is_place());
    if (1..=SHORT_GOAL).contains(&words::terms(&placeless).len()) { placeless } else { goal.wanted_text() }
}

/// All of a text, by sentence. A short sentence joins its neighbour, and the last passage takes whatever is left.
fn passages(text: &str) -> Vec<String> {
    let mut count = 1;
    let join = |before: String, next: String| {
        if count == MOST_PARTS || length(&before).min(length(&next)) < SHORTEST_PART {
            return Ok(before + " " + &next);
        }
        count += 1;
        Err((before, next))
    };
    sentences(text).into_iter().map(str::to_owned).coalesce(join).collect()
}

pub fn sentences(text: &str) -> Vec<&str> {
    let mut after_stop = false;
    let ends_sentence = move |letter: char| {
        std::mem::replace(&mut after_stop, matches!(letter, '.' | '?' | '!')) && letter.is_whitespace()
    };
    text.split(ends_sentence).map(str::trim).filter(|sentence| !sentence.is_empty()).collect()
}

fn length(text: &str) -> usize {
    words::compounds(text).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_short_sentence_joins_its_neighbour() {
        let text = "Hi! I run a bakery. Where can I order flour? Thanks!";
        assert_eq!(passages(text), ["Hi! I run a bakery.", "Where can I order flour? Thanks!"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn passages_are_few_and_hold_every_word_once(text in "([a-z]{1,3}[.?]? ){0,60}") {
            let passages = passages(&text);
            prop_assert!(passages.len() <= MOST_PARTS);
            prop_assert_eq!(passages.join(" "), text.trim());
        }
    }
}
