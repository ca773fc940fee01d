//! Correcting typos against the catalog's own words.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use signpost_catalog::Scope;
use signpost_language::{lexicon, words};
use utoipa::ToSchema;

use crate::keywords::Keywords;

/// The lengths from which a word may have one typo, and two.
const ONE_TYPO: usize = 5;
const TWO_TYPOS: usize = 9;
const LONGEST_WORD: usize = 30;
/// A catalog has typos of its own. A word is taken for one if the right spelling is this many times commoner.
const COMMONER: usize = 30;
/// A word that more services than this use is meant as written.
const SHARED_TYPO: usize = 3;

/// A word of the goal that was read as another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Correction {
    /// As the goal has it.
    pub from: String,
    /// As it was read.
    pub to: String,
}

/// The lower-case words of some services, in order, each with the set of its letters.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Vocabulary(Vec<(Box<str>, u32)>);

impl Vocabulary {
    pub fn of<'a>(words: impl Iterator<Item = Cow<'a, str>>) -> Self {
        let distinct: FxHashSet<_> = words.filter(|word| is_plain(word, ONE_TYPO - 1)).collect();
        let mut words: Vec<_> = distinct.iter().map(|word| (Box::from(word.as_ref()), letter_set(word))).collect();
        words.sort_unstable();
        Self(words)
    }

    /// The words with the same first letter that lie within `typos` edits, each with its distance.
    pub fn near(&self, word: &str, typos: usize) -> impl Iterator<Item = (&str, usize)> {
        let start = self.0.partition_point(|(other, _)| other.bytes().next() < word.bytes().next());
        let end = self.0.partition_point(|(other, _)| other.bytes().next() <= word.bytes().next());
        let letters = letter_set(word);
        // An edit changes at most two members of the set of letters, which rules out nearly all words cheaply.
        let plausible = self.0[start..end].iter().filter(move |(other, other_letters)| {
            other.len().abs_diff(word.len()) <= typos && (letters ^ other_letters).count_ones() as usize <= 2 * typos
        });
        let measured = plausible.map(move |(other, _)| (other.as_ref(), strsim::osa_distance(word, other)));
        measured.filter(move |(_, distance)| *distance <= typos)
    }
}

/// What a lower-case word was probably meant to be, judging by the services within a scope.
pub fn correct(word: &str, keywords: &Keywords, scope: &Scope) -> Option<String> {
    if !is_plain(word, ONE_TYPO) || words::is_stop_word(word) {
        return None;
    }
    let own = keywords.postings(&words::stem(word)).unwrap_or_default();
    let own_uses = own.within(scope).take(SHARED_TYPO + 1).count();
    if own_uses > SHARED_TYPO || own.names_any(scope) || lexicon::is_word(word) {
        return None;
    }
    let uses = |word: &str| keywords.postings(&words::stem(word)).map_or(0, |postings| postings.within(scope).count());
    let near = keywords.spellings(word, if word.len() < TWO_TYPOS { 1 } else { 2 });
    let likely = near.map(|(other, distance)| (distance, Reverse(uses(other)), other));
    let (_, _, best) = likely.filter(|(_, Reverse(uses), _)| *uses > COMMONER * own_uses).min()?;
    Some(best.to_owned())
}

fn is_plain(word: &str, shortest: usize) -> bool {
    (shortest..=LONGEST_WORD).contains(&word.len()) && word.bytes().all(|letter| letter.is_ascii_lowercase())
}

fn letter_set(word: &str) -> u32 {
    word.bytes().fold(0, |set, letter| set | 1 << (letter % 32))
}
