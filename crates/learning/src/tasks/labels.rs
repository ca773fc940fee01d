//! Naming a task without repeating anything that only one or two people typed.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use signpost_catalog::Catalog;
use signpost_language::goal::{DEFAULT_ACTION, Intent};
use signpost_language::lexicon::{self, PartOfSpeech};
use signpost_language::words;
use signpost_ontology::task_label;

use super::wordings::{Frame, Wording};
use crate::numbers::leaders;

/// A word that the catalog lacks may be shown once this many users have typed it.
const SEVERAL_USERS: usize = 3;
/// A label keeps this many of the last words of an object.
const LONGEST_OBJECT: usize = 4;
/// A word that is a verb more often than this names no thing.
const ONLY_A_VERB: f32 = 0.95;
/// This many of a task's commonest intents may name it.
const MOST_CANDIDATES: usize = 6;
/// An intent may name a task if it was typed this often, or makes up this share of the task's goals. A rarer one is
/// mostly an accident of parsing.
const OFTEN_TYPED: f32 = 5.0;
const LARGE_SHARE: f32 = 0.25;
const ARTICLES: [&str; 5] = ["a", "an", "the", "my", "some"];
const PREPOSITIONS: [&str; 5] = ["to", "on", "for", "at", "in"];
const PRONOUNS: [&str; 3] = ["it", "this", "that"];

/// A name that a task could have.
pub(super) struct Label {
    pub frame: Frame,
    /// Such as "book a flight".
    pub text: String,
    /// How often it was typed.
    pub typed: usize,
}

/// The words that a label may hold.
pub(super) struct Vocabulary(FxHashSet<String>);

impl Vocabulary {
    /// The words of `wordings` that several users typed, or that a service which everyone may see has.
    pub fn of<'a>(wordings: impl Iterator<Item = &'a Wording>, catalog: &Catalog) -> Self {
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

    /// The commonest intents among a task's wordings that can be shown.
    pub fn labels(&self, members: &[&Wording]) -> Vec<Label> {
        let shown = members.iter().filter_map(|wording| Some((self.showable(wording)?, *wording))).into_group_map();
        let least = OFTEN_TYPED.min(LARGE_SHARE * typed(members) as f32);
        let counts = shown.iter().map(|(intent, wordings)| (intent, typed(wordings) as f32));
        let label = |intent: &(&str, String)| {
            let ((action, object), wordings) = (intent, &shown[intent]);
            Label { frame: Frame::new(action, object), text: phrase(action, object, wordings), typed: typed(wordings) }
        };
        leaders(counts.filter(|(_, count)| *count >= least), MOST_CANDIDATES).map(label).collect()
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

/// The article before an intent's object, with any preposition after its verb: "to my" in "add it to my list".
pub(super) fn link(goal: &str, intent: &Intent) -> Option<String> {
    let (said, object) = (words::split(goal), words::split(&intent.object));
    let at = said.iter().position(|word| Some(word) == object.first())?;
    let mut before = said[..at].iter().rev().map(String::as_str).peekable();
    let article = before.next_if(|word| ARTICLES.contains(word));
    // The object of "tickets for an event" is "event tickets", which that article does not fit.
    if matches!(article, Some("a" | "an")) && lexicon::singular(&intent.object) != intent.object {
        return None;
    }
    let preposition = before.next_if(|word| PREPOSITIONS.contains(word));
    let verb = before.find(|word| !PRONOUNS.contains(word)).and_then(|word| lexicon::lemma(word, PartOfSpeech::Verb));
    let follows_verb = verb.is_some_and(|verb| verb == intent.action);
    Some(preposition.filter(|_| follows_verb).into_iter().chain(article).join(" "))
}

/// Joins a verb and its object as most users did. Where most left the little words out, the dictionary supplies them.
fn phrase(action: &str, object: &str, wordings: &[&Wording]) -> String {
    let linked = wordings.iter().filter(|one| one.object == object && !one.link.is_empty()).copied().collect_vec();
    let counts = linked.iter().map(|one| (&one.link, one.users.len() as f32)).into_grouping_map().sum();
    match leaders(counts, 1).next() {
        Some(link) if 2 * typed(&linked) > typed(wordings) => format!("{action} {link} {object}"),
        // "Something to do" takes no article.
        _ if object.starts_with("some") => format!("{action} {object}"),
        _ => task_label(action, object),
    }
}

fn typed(wordings: &[&Wording]) -> usize {
    wordings.iter().map(|wording| wording.users.len()).sum()
}

fn stems(text: &str) -> impl Iterator<Item = String> + use<> {
    words::split(text).into_iter().map(|word| words::stem(&word))
}
