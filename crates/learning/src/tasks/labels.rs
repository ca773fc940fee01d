//! Naming a task without repeating anything that only one or two people typed.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use signpost_catalog::Catalog;
use signpost_language::goal::DEFAULT_ACTION;
use signpost_language::lexicon::{self, PartOfSpeech};
use signpost_language::words;
use signpost_ontology::task_label;

use super::Frame;
use super::clusters::Wording;

/// A word that the catalog lacks may be shown once this many users have typed it.
const SEVERAL_USERS: usize = 3;
/// A label keeps this many of the last words of an object.
const LONGEST_OBJECT: usize = 4;
/// A word that is a verb more often than this names no thing.
const ONLY_A_VERB: f32 = 0.95;

/// The words that a label may hold.
pub(super) struct Vocabulary(FxHashSet<String>);

impl Vocabulary {
    /// The words of `wordings` that several users typed, or that a service which everyone may see has.
    pub fn of(wordings: &[Wording], catalog: &Catalog) -> Self {
        let mut typists = FxHashMap::<String, Vec<u32>>::default();
        for wording in wordings {
            for stem in stems(&wording.frame.action).chain(stems(&wording.object)) {
                let users = typists.entry(stem).or_default();
                *users = users.iter().chain(&wording.users).copied().unique().take(SEVERAL_USERS).collect();
            }
        }
        let public = catalog.entries().map(|entry| &entry.service).filter(|service| service.groups.is_empty());
        let texts = public.flat_map(|service| {
            [&service.name, &service.description].into_iter().chain(&service.categories).chain(&service.tags)
        });
        let in_catalog: FxHashSet<String> = texts.flat_map(|text| words::split(text)).collect();
        let shared = typists.into_iter().filter(|(_, users)| users.len() >= SEVERAL_USERS).map(|(stem, _)| stem);
        Self(shared.chain(in_catalog.iter().map(|word| words::stem(word))).collect())
    }

    fn allows(&self, word: &str) -> bool {
        !lexicon::is_offensive(word) && stems(word).all(|stem| self.0.contains(&stem))
    }

    /// The commonest intent among a task's wordings that can be shown, and its label.
    pub fn label(&self, members: &[&Wording]) -> Option<(Frame, String)> {
        let shown = members.iter().filter_map(|wording| Some((self.showable(wording)?, wording.users.len())));
        let counts = shown.into_grouping_map().sum();
        let ((action, object), _) =
            counts.into_iter().min_by_key(|(intent, count)| (Reverse(*count), intent.clone()))?;
        let verb = if action == "listen" { "listen to" } else { action };
        // "Something to do" takes no article.
        let label = if object.starts_with("some") { format!("{verb} {object}") } else { task_label(verb, &object) };
        Some((Frame { action: action.to_owned(), object: lexicon::singular(&object) }, label))
    }

    fn showable<'a>(&self, wording: &'a Wording) -> Option<(&'a str, String)> {
        let words = wording.object.split(' ').collect_vec();
        let kept =
            words.iter().rev().take(LONGEST_OBJECT).take_while(|word| !word.is_empty() && self.allows(word)).count();
        let action = Some(wording.frame.action.as_str()).filter(|action| self.allows(action)).unwrap_or(DEFAULT_ACTION);
        // A goal such as "yes, make it" leaves a verb where its object would be.
        let is_verb = lexicon::usage(&wording.object).share(PartOfSpeech::Verb) > ONLY_A_VERB;
        (kept > 0 && !is_verb).then(|| (action, words[words.len() - kept..].join(" ")))
    }
}

fn stems(text: &str) -> impl Iterator<Item = String> + use<> {
    words::split(text).into_iter().map(|word| words::stem(&word))
}
