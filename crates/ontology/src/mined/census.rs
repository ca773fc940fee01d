//! Counting how a catalog uses each word and short phrase.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::Entry;

use super::corpus::{Lemma, Token, Vocabulary, Zone};
use super::nouns::Word;

const LONGEST_PHRASE: usize = 3;
const LONGEST_TAG: usize = 4;
const NO_WORD: u32 = u32::MAX;

/// The lemmas or the spellings of a phrase, padded with [`NO_WORD`].
pub(super) type Phrase = [u32; LONGEST_TAG];

/// The numbers in a phrase.
pub(super) fn parts(phrase: &Phrase) -> impl Iterator<Item = usize> + Clone {
    phrase.iter().take_while(|part| **part != NO_WORD).map(|part| *part as usize)
}

/// A phrase of the given lemmas or spellings.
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
    /// How many of them are named or tagged for it, or repeat it in their description.
    pub focused: u32,
    /// How many pairs of them share their first category.
    pub pairs_in_category: u64,
    /// Its occurrences in sentences; those that end a noun phrase; and those of them that follow "a" or "an".
    pub uses: u32,
    pub as_head: u32,
    pub after_article: u32,
    /// Those of its occurrences in sentences that plainly start with a verb.
    pub as_verb: u32,
    /// The sum, over the services that state it, of the share of their words that are English.
    pub english: f32,
    /// Each way it is spelled, with a weight.
    pub spellings: Vec<(Phrase, f32)>,
    /// The last service counted, and which of the counts above it has added to.
    seen: (usize, u8),
    /// The last category counted, and how many of its services were.
    run: (usize, u32),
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
    /// The chance that two services share their first category.
    pub chance_of_one_category: f32,
    /// The share of a noun's services that are focused on it, over all nouns.
    pub mean_focus: f32,
}

/// The service being counted.
#[derive(Clone, Copy)]
struct Counted {
    number: usize,
    category: usize,
    english: f32,
}

impl Census {
    pub fn of<'a>(entries: impl Iterator<Item = &'a Arc<Entry>>) -> Self {
        let (mut census, mut tokens) = (Self::default(), Vec::new());
        let by_category = entries.sorted_by_key(|entry| entry.service.categories.first()).collect_vec();
        let groups = by_category.chunk_by(|a, b| a.service.categories.first() == b.service.categories.first());
        let share = |group: &[_]| group.len() as f32 / by_category.len() as f32;
        census.chance_of_one_category = groups.clone().map(|group| share(group).powi(2)).sum();
        for (category, entry) in groups.enumerate().flat_map(|(at, group)| std::iter::repeat(at).zip(group)) {
            census.vocabulary.read(&entry.service, &mut tokens);
            let unjudged = &census.vocabulary.spellings[census.words.len()..];
            census.words.extend(unjudged.iter().map(|spelling| Word::of(spelling)));
            tokens.retain(|token| !matches!(token.zone, Zone::Detail | Zone::Category));
            census.count(&tokens, category, entry.service.groups.is_empty());
        }
        let is_noun =
            |usage: &&Usage| usage.spellings.iter().any(|(spelling, _)| census.words[spelling[0] as usize].heads);
        let nouns =
            census.usages.iter().filter(|(lemmas, _)| lemmas[1] == NO_WORD).map(|(_, usage)| usage).filter(is_noun);
        let (focused, stated) = nouns.fold((1, 1), |(focused, stated), it| (focused + it.focused, stated + it.stated));
        Self { mean_focus: focused as f32 / stated as f32, ..census }
    }

    /// The usage of a single lemma.
    pub fn of_lemma(&self, lemma: Lemma) -> Option<&Usage> {
        self.usages.get(&phrase([lemma]))
    }

    fn count(&mut self, tokens: &[Token], category: usize, public: bool) {
        let word = |token: &Token| &self.words[token.spelling as usize];
        let english = tokens.iter().filter(|token| token.lemma.is_none() || word(token).is_english).count();
        // One unknown word is allowed for, or every new word would make a short text look foreign.
        let english = ((english + 1) as f32 / tokens.len().max(1) as f32).min(1.0);
        self.services += 1;
        self.english += english;
        let service = Counted { number: self.services, category, english };
        for run in tokens.chunk_by(|_, next| next.continues) {
            let is_tag = run[0].zone == Zone::Tag && run.len() <= LONGEST_TAG;
            for (end, head) in run.iter().enumerate().filter(|(_, token)| token.lemma.is_some()) {
                let modifiers = run[..end].iter().rev().take_while(|token| word(token).modifies).count();
                let longest = if word(head).heads { (modifiers + 1).min(LONGEST_PHRASE) } else { 1 };
                let whole_tag = (is_tag && end + 1 == run.len() && longest < run.len()).then_some(0);
                for start in (end + 1 - longest..=end).chain(whole_tag).filter(|start| !run[*start].is_bound) {
                    let span = &run[start..=end];
                    let usage = self.usages.entry(phrase(span.iter().filter_map(|token| token.lemma))).or_default();
                    usage.count_service(service, head.zone, is_tag && span.len() == run.len());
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
                        usage.as_verb += u32::from(self.vocabulary.is_used_as_verb(run, start));
                        // The article in "a cloud-based tool" is not the cloud's.
                        let ends_phrase = run.get(end + 1).is_none_or(|next| next.lemma.is_none());
                        usage.after_article += u32::from(ends_phrase && before.is_some_and(|before| before.is_article));
                    }
                }
            }
        }
    }
}

impl Usage {
    fn count_service(&mut self, service: Counted, zone: Zone, is_whole_tag: bool) {
        if self.seen.0 != service.number {
            self.seen = (service.number, 0);
            self.stated += 1;
            self.english += service.english;
            let before = if self.run.0 == service.category { self.run.1 } else { 0 };
            self.pairs_in_category += u64::from(before);
            self.run = (service.category, before + 1);
        }
        let seen = &mut self.seen.1;
        let mut once = |mark: u8, count: &mut u32| {
            let is_first = *seen & 1 << mark == 0;
            *seen |= 1 << mark;
            *count += u32::from(is_first);
            is_first
        };
        let is_focus = match zone {
            Zone::Name => once(0, &mut self.named),
            Zone::Tag if is_whole_tag => once(1, &mut self.tagged),
            Zone::Opening => !once(2, &mut self.described),
            _ => false,
        };
        if is_focus {
            once(3, &mut self.focused);
        }
    }

    fn count_spelling(&mut self, spelling: Phrase, weight: f32) {
        match self.spellings.iter_mut().find(|(known, _)| *known == spelling) {
            Some((_, total)) => *total += weight,
            None => self.spellings.push((spelling, weight)),
        }
    }
}
