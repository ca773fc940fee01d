//! Counting how a catalog uses each word and short phrase.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use signpost_catalog::Entry;

use super::corpus::{Stem, Token, Vocabulary, Zone};
use super::nouns::Word;

const LONGEST_PHRASE: usize = 3;
const LONGEST_TAG: usize = 4;
const NO_WORD: u32 = u32::MAX;

/// The stems or the spellings of a phrase, padded with [`NO_WORD`].
pub(super) type Phrase = [u32; LONGEST_TAG];

/// The numbers in a phrase.
pub(super) fn parts(phrase: &Phrase) -> impl Iterator<Item = usize> + Clone {
    phrase.iter().take_while(|part| **part != NO_WORD).map(|part| *part as usize)
}

/// A phrase of the given stems or spellings.
pub(super) fn phrase(parts: impl IntoIterator<Item = u32>) -> Phrase {
    let mut parts = parts.into_iter();
    std::array::from_fn(|_| parts.next().unwrap_or(NO_WORD))
}

/// How one word or phrase is used.
#[derive(Debug, Default)]
pub(super) struct Usage {
    /// How many services state it; and how many have it in their name, as a tag, and in their opening sentences.
    pub stated: u32,
    pub named: u32,
    pub tagged: u32,
    pub described: u32,
    /// Its occurrences in sentences; those that end a noun phrase; and those of them that follow "a" or "an".
    pub uses: u32,
    pub as_head: u32,
    pub after_article: u32,
    /// The sum, over the services that state it, of the share of their words that are English.
    pub english: f32,
    /// Each way it is spelled, with a weight.
    pub spellings: Vec<(Phrase, f32)>,
    /// The last service counted, and in which zones.
    seen: (usize, u8),
}

/// The usage of every word and phrase that could be a topic.
#[derive(Default)]
pub(super) struct Census {
    pub vocabulary: Vocabulary,
    /// By spelling.
    pub words: Vec<Word>,
    pub usages: FxHashMap<Phrase, Usage>,
    pub services: usize,
    /// The sum of each service's share of English words.
    pub english: f32,
}

impl Census {
    pub fn of<'a>(entries: impl Iterator<Item = &'a Arc<Entry>>) -> Self {
        let (mut census, mut tokens) = (Self::default(), Vec::new());
        for entry in entries {
            census.vocabulary.read(&entry.service, &mut tokens);
            let unjudged = &census.vocabulary.spellings[census.words.len()..];
            census.words.extend(unjudged.iter().map(|spelling| Word::of(spelling)));
            tokens.retain(|token| !matches!(token.zone, Zone::Detail | Zone::Category));
            census.count(&tokens, entry.service.groups.is_empty());
        }
        census
    }

    /// The usage of a single stem.
    pub fn of_stem(&self, stem: Stem) -> Option<&Usage> {
        self.usages.get(&phrase([stem]))
    }

    fn count(&mut self, tokens: &[Token], public: bool) {
        let word = |token: &Token| &self.words[token.spelling as usize];
        let english = tokens.iter().filter(|token| token.stem.is_none() || word(token).is_english).count();
        let english = english as f32 / tokens.len().max(1) as f32;
        self.services += 1;
        self.english += english;
        for run in tokens.chunk_by(|_, next| next.continues) {
            let is_tag = run[0].zone == Zone::Tag && run.len() <= LONGEST_TAG;
            for (end, head) in run.iter().enumerate().filter(|(_, token)| token.stem.is_some()) {
                let modifiers = run[..end].iter().rev().take_while(|token| word(token).modifies).count();
                let longest = if word(head).heads { (modifiers + 1).min(LONGEST_PHRASE) } else { 1 };
                let whole_tag = (is_tag && end + 1 == run.len() && longest < run.len()).then_some(0);
                for start in (end + 1 - longest..=end).chain(whole_tag) {
                    let span = &run[start..=end];
                    let usage = self.usages.entry(phrase(span.iter().filter_map(|token| token.stem))).or_default();
                    usage.count_service(self.services, head.zone, is_tag && span.len() == run.len(), english);
                    // Capitals say nothing in names and at the start of a sentence, and hidden services must not
                    // choose the wording that others see.
                    let weight = match (public, head.zone) {
                        (false, _) => 1e-6,
                        (true, Zone::Opening) if start > 0 => 1.0,
                        (true, _) => 0.05,
                    };
                    usage.count_spelling(phrase(span.iter().map(|token| token.spelling)), weight);
                    if head.zone == Zone::Opening {
                        let is_head = run.get(end + 1).is_none_or(|next| !word(next).is_noun);
                        let before = (end - modifiers).checked_sub(1).map(|before| word(&run[before]));
                        usage.uses += 1;
                        usage.as_head += u32::from(is_head);
                        usage.after_article += u32::from(is_head && before.is_some_and(|before| before.is_article));
                    }
                }
            }
        }
    }
}

impl Usage {
    fn count_service(&mut self, service: usize, zone: Zone, is_whole_tag: bool, english: f32) {
        if self.seen.0 != service {
            self.seen = (service, 0);
            self.stated += 1;
            self.english += english;
        }
        let count = match zone {
            Zone::Name => &mut self.named,
            Zone::Tag if is_whole_tag => &mut self.tagged,
            Zone::Opening => &mut self.described,
            _ => return,
        };
        *count += u32::from(self.seen.1 & 1 << zone as u8 == 0);
        self.seen.1 |= 1 << zone as u8;
    }

    fn count_spelling(&mut self, spelling: Phrase, weight: f32) {
        match self.spellings.iter_mut().find(|(known, _)| *known == spelling) {
            Some((_, total)) => *total += weight,
            None => self.spellings.push((spelling, weight)),
        }
    }
}
