//! Finding the services that each topic leads to.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use signpost_catalog::{Catalog, Entry, Slot};

use super::corpus::{Lemma, Root, Token, Vocabulary, Zone};
use super::nouns;
use crate::vague::{Vagueness, vagueness};
use crate::{Fit, Member, Origin, Topic};

/// Each batch pays once for analysing the topics' wordings and the common words.
const BATCH: usize = 8_192;

/// Adds to each topic the services whose text holds its label or a synonym. Each service is judged on its own.
pub fn link(catalog: &Catalog, topics: &mut [&mut Topic]) {
    link_entries(&catalog.entries().collect::<Vec<_>>(), topics);
}

pub(super) fn link_entries(entries: &[&Arc<Entry>], topics: &mut [&mut Topic]) {
    let found: Vec<_> = entries.par_chunks(BATCH).map(|batch| Linker::new(topics).members(batch)).collect();
    for (at, topic) in topics.iter_mut().enumerate() {
        if found.iter().any(|batch| !batch[at].is_empty()) {
            topic.add_members(found.iter().flat_map(|batch| &batch[at]).copied());
        }
    }
}

struct Linker {
    vocabulary: Vocabulary,
    topic_count: usize,
    /// By first root.
    patterns: Vec<Vec<Pattern>>,
    /// For each lemma and each root of the patterns, the last service to state it.
    lemmas_stated: Vec<Option<Slot>>,
    roots_stated: Vec<Option<Slot>>,
}

/// One wording of a topic.
#[derive(Clone)]
struct Pattern {
    topic: usize,
    lemmas: Vec<Lemma>,
    /// Those of its telling words. Whoever hears "database service" thinks of any database.
    roots: Vec<Root>,
    /// The same word as a verb is about something else.
    only_as_noun: bool,
    /// The fit of a service that states other words with the same roots.
    kin: Fit,
}

impl Linker {
    fn new(topics: &[&mut Topic]) -> Self {
        let (mut vocabulary, mut patterns) = (Vocabulary::default(), Vec::new());
        for (at, topic) in topics.iter().enumerate() {
            for pattern in topic.wordings().map(|wording| Pattern::new(at, topic.origin, wording, &mut vocabulary)) {
                let Some(first) = pattern.roots.first().map(|root| *root as usize) else { continue };
                patterns.resize(patterns.len().max(first + 1), Vec::new());
                patterns[first].push(pattern);
            }
        }
        let unstated = vec![None; vocabulary.roots.len()];
        Self {
            vocabulary,
            topic_count: topics.len(),
            patterns,
            lemmas_stated: unstated.clone(),
            roots_stated: unstated,
        }
    }

    /// Each topic's members.
    fn members(mut self, entries: &[&Arc<Entry>]) -> Vec<Vec<Member>> {
        let (mut members, mut tokens) = (vec![Vec::<Member>::new(); self.topic_count], Vec::new());
        for entry in entries {
            self.vocabulary.read(&entry.service, &mut tokens);
            self.note_stated(&tokens, entry.slot);
            for (at, token) in tokens.iter().enumerate() {
                let patterns = self.vocabulary.root(token).and_then(|root| self.patterns.get(root as usize));
                for pattern in patterns.into_iter().flatten() {
                    let Some(fit) = self.fit(pattern, &tokens, at, entry.slot) else { continue };
                    match members[pattern.topic].last_mut() {
                        Some(last) if last.slot == entry.slot => last.fit = last.fit.max(fit),
                        _ => members[pattern.topic].push(Member { slot: entry.slot, fit }),
                    }
                }
            }
        }
        members
    }

    fn note_stated(&mut self, tokens: &[Token], slot: Slot) {
        for lemma in tokens.iter().filter(|token| token.zone != Zone::Detail).filter_map(|token| token.lemma) {
            let root = self.vocabulary.roots[lemma as usize];
            let notes = [self.lemmas_stated.get_mut(lemma as usize), self.roots_stated.get_mut(root as usize)];
            notes.into_iter().flatten().for_each(|note| *note = Some(slot));
        }
    }

    /// How a service fits a pattern whose first root is that of the token `at`.
    fn fit(&self, pattern: &Pattern, tokens: &[Token], at: usize, slot: Slot) -> Option<Fit> {
        if tokens[at].zone == Zone::Detail {
            let ahead = tokens[at..].iter().filter_map(|token| self.vocabulary.root(token)).take(pattern.roots.len());
            return ahead.eq(pattern.roots.iter().copied()).then_some(Fit::Implied);
        }
        let all_stated =
            |words: &[u32], stated: &[Option<Slot>]| words.iter().all(|at| stated[*at as usize] == Some(slot));
        if !all_stated(&pattern.roots, &self.roots_stated) {
            return None;
        }
        Some(match pattern.only_as_noun {
            true if tokens[at].lemma == Some(pattern.lemmas[0]) && !self.is_verb(tokens, at) => Fit::Stated,
            true => Fit::Akin,
            false if all_stated(&pattern.lemmas, &self.lemmas_stated) => Fit::Stated,
            false => pattern.kin,
        })
    }

    /// Whether a word in a description is used as a verb, or opens a sentence in the bare form and has an object.
    fn is_verb(&self, tokens: &[Token], at: usize) -> bool {
        let commands = !tokens[at].continues
            && !self.vocabulary.spelling(&tokens[at]).ends_with('s')
            && tokens.get(at + 1).is_some_and(|next| next.continues);
        tokens[at].zone == Zone::Opening && (commands || self.vocabulary.is_used_as_verb(tokens, at))
    }
}

impl Pattern {
    fn new(topic: usize, origin: Origin, wording: &str, vocabulary: &mut Vocabulary) -> Self {
        let words = vocabulary.lemmas_of(wording);
        let lemmas = words.iter().map(|(lemma, _)| *lemma).collect_vec();
        let telling = words.iter().filter(|(_, spelling)| vagueness(&spelling.to_lowercase()) != Vagueness::Empty);
        let telling = telling.map(|(lemma, _)| *lemma).collect_vec();
        let roots = if telling.is_empty() { &lemmas } else { &telling }.iter();
        Self {
            topic,
            roots: roots.map(|lemma| vocabulary.roots[*lemma as usize]).collect(),
            only_as_noun: lemmas.len() == 1 && nouns::is_also_a_verb(&wording.to_lowercase()),
            // A site words things its own way, so the catalog cannot be expected to use the very same forms.
            kin: if origin == Origin::Site { Fit::Stated } else { Fit::Akin },
            lemmas,
        }
    }
}
