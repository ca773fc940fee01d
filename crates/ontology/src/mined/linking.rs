//! Finding the services that each topic leads to.

use std::sync::Arc;

use rayon::prelude::*;
use signpost_catalog::{Catalog, Entry};

use super::corpus::{Stem, Token, Vocabulary, Zone};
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
    /// By first stem: each wording's topic and stems.
    wordings: Vec<Vec<(usize, Vec<Stem>)>>,
}

impl Linker {
    fn new(topics: &[&mut Topic]) -> Self {
        let (mut vocabulary, mut wordings) = (Vocabulary::default(), Vec::new());
        for (at, topic) in topics.iter().enumerate() {
            for wording in topic.wordings() {
                let stems = vocabulary.stems_of(wording);
                wordings.resize(vocabulary.stems.len(), Vec::new());
                if let Some(first) = stems.first() {
                    wordings[*first as usize].push((at, stems));
                }
            }
        }
        Self { vocabulary, topic_count: topics.len(), wordings }
    }

    fn members(mut self, entries: &[&Arc<Entry>]) -> Vec<Vec<Member>> {
        let mut members = vec![Vec::<Member>::new(); self.topic_count];
        let (mut tokens, mut stated_by) = (Vec::new(), vec![None; self.wordings.len()]);
        for entry in entries {
            self.vocabulary.read(&entry.service, &mut tokens);
            tokens.retain(|token| token.stem.is_some());
            for stem in tokens.iter().filter(|token| token.zone != Zone::Detail).filter_map(|token| token.stem) {
                if let Some(stated) = stated_by.get_mut(stem as usize) {
                    *stated = Some(entry.slot);
                }
            }
            for (at, token) in tokens.iter().enumerate() {
                let starting_here = token.stem.and_then(|stem| self.wordings.get(stem as usize));
                for (topic, stems) in starting_here.into_iter().flatten() {
                    let fit = match stems.iter().all(|stem| stated_by[*stem as usize] == Some(entry.slot)) {
                        true => Fit::Stated,
                        false if begins_with(&tokens[at..], stems) => Fit::Implied,
                        false => continue,
                    };
                    let member = Member { slot: entry.slot, fit };
                    if members[*topic].last() != Some(&member) {
                        members[*topic].push(member);
                    }
                }
            }
        }
        members
    }
}

fn begins_with(tokens: &[Token], stems: &[Stem]) -> bool {
    tokens.len() >= stems.len() && tokens.iter().zip(stems).all(|(token, stem)| token.stem == Some(*stem))
}
