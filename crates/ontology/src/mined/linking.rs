//! Finding the services that each topic leads to.

use std::sync::Arc;

use rayon::prelude::*;
use signpost_catalog::{Catalog, Entry};

use super::corpus::{Stem, Token, Vocabulary, Zone};
use super::nouns;
use crate::{Fit, Member, Topic};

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
    /// By first stem.
    patterns: Vec<Vec<Pattern>>,
}

/// One wording of a topic.
#[derive(Clone)]
struct Pattern {
    topic: usize,
    stems: Vec<Stem>,
    /// Its stem as a verb is about something else.
    only_as_noun: bool,
}

impl Linker {
    fn new(topics: &[&mut Topic]) -> Self {
        let (mut vocabulary, mut patterns) = (Vocabulary::default(), Vec::new());
        for (at, topic) in topics.iter().enumerate() {
            for wording in topic.wordings() {
                let stems = vocabulary.stems_of(wording);
                let only_as_noun = stems.len() == 1 && nouns::is_also_a_verb(&wording.to_lowercase());
                patterns.resize(vocabulary.stems.len(), Vec::new());
                if let Some(first) = stems.first() {
                    patterns[*first as usize].push(Pattern { topic: at, stems, only_as_noun });
                }
            }
        }
        Self { vocabulary, topic_count: topics.len(), patterns }
    }

    /// Each topic's members. A service may be listed twice, with two fits.
    fn members(mut self, entries: &[&Arc<Entry>]) -> Vec<Vec<Member>> {
        let mut members = vec![Vec::<Member>::new(); self.topic_count];
        let (mut tokens, mut stated_by) = (Vec::new(), vec![None; self.patterns.len()]);
        for entry in entries {
            self.vocabulary.read(&entry.service, &mut tokens);
            for stem in tokens.iter().filter(|token| token.zone != Zone::Detail).filter_map(|token| token.stem) {
                if let Some(stated) = stated_by.get_mut(stem as usize) {
                    *stated = Some(entry.slot);
                }
            }
            for (at, token) in tokens.iter().enumerate() {
                for pattern in token.stem.and_then(|stem| self.patterns.get(stem as usize)).into_iter().flatten() {
                    let is_stated = match pattern.only_as_noun {
                        true => token.zone != Zone::Detail && !self.is_verb(&tokens, at),
                        false => pattern.stems.iter().all(|stem| stated_by[*stem as usize] == Some(entry.slot)),
                    };
                    let ahead = tokens[at..].iter().filter_map(|token| token.stem).take(pattern.stems.len());
                    let member = Member { slot: entry.slot, fit: if is_stated { Fit::Stated } else { Fit::Implied } };
                    if (is_stated || ahead.eq(pattern.stems.iter().copied()))
                        && members[pattern.topic].last() != Some(&member)
                    {
                        members[pattern.topic].push(member);
                    }
                }
            }
        }
        members
    }

    /// Whether a word is inflected as a verb, follows "to" or "can", or opens a sentence in the bare form.
    fn is_verb(&self, tokens: &[Token], at: usize) -> bool {
        let spelling = |at: usize| self.vocabulary.spellings[tokens[at].spelling as usize].as_str();
        let has_object = tokens.get(at + 1).is_some_and(|next| next.continues);
        match spelling(at) {
            word if word.ends_with("ing") || word.ends_with("ed") => true,
            word if word.ends_with('s') || tokens[at].zone != Zone::Opening => false,
            _ if tokens[at].continues => ["to", "can", "and"].contains(&spelling(at - 1)) && has_object,
            _ => has_object,
        }
    }
}
