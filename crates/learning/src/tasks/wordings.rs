//! The distinct ways in which users put their goals, each parsed and embedded once.

use std::borrow::Cow;

use itertools::Itertools;
use jiff::ZonedDateTime;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use signpost_catalog::Catalog;
use signpost_language::embedding::{DIMENSIONS, Embedder, Vector};
use signpost_language::goal::{self, Goal, Intent};
use signpost_language::{lexicon, words};
use xxhash_rust::xxh3::xxh3_64;

use super::labels::link;
use super::log::{Numbering, Step, TaskLog};
use crate::history::kind_name;

/// Within one mission, a goal this like an earlier one is another try at the same task.
const SAME_ATTEMPT: f32 = 0.9;

/// How text becomes a vector: by the embedding model, or without one by hashing its stems.
#[derive(Clone, Copy)]
pub struct Meaning<'a>(pub Option<&'a Embedder>);

impl Meaning<'_> {
    pub(super) fn identity(&self) -> &str {
        self.0.map_or("stems", Embedder::identity)
    }

    pub(super) fn of(&self, text: &str) -> Vector {
        if let Some(embedder) = self.0 {
            return embedder.embed(text);
        }
        let mut values = [0.0; DIMENSIONS];
        for stem in words::terms(text) {
            let hash = xxh3_64(stem.as_bytes());
            values[(hash >> 1) as usize % DIMENSIONS] += if hash & 1 == 0 { 1.0 } else { -1.0 };
        }
        Vector::from_values(&values)
    }
}

/// A goal's first intent with its object in the singular, which many wordings of one task share.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Frame {
    pub action: String,
    pub object: String,
}

impl Frame {
    pub fn of(goal: &Goal) -> Self {
        let frame = |Intent { action, object, .. }: &Intent| Self::new(action, object);
        goal.intents.first().map(frame).unwrap_or_default()
    }

    pub fn new(action: &str, object: &str) -> Self {
        Self { action: action.to_owned(), object: lexicon::singular(object) }
    }

    /// Whether it is `broader` with no more than some words before the object.
    pub fn narrows(&self, broader: &Self) -> bool {
        let modifiers = self.object.strip_suffix(&broader.object);
        self.action == broader.action && modifiers.is_some_and(|words| words.is_empty() || words.ends_with(' '))
    }
}

/// One way of putting a goal.
pub(super) struct Wording {
    pub vector: Vector,
    pub frame: Frame,
    /// The object as it was typed, singular or plural.
    pub object: String,
    /// The little words that were typed before the object, such as "a" or "to my".
    pub link: String,
    /// Who typed it, each once.
    pub users: Vec<u32>,
}

/// The wordings of the missions. Afterwards each step's `text` is a position among them.
pub(super) fn wordings(missions: &mut [Vec<Step>], log: &TaskLog, catalog: &Catalog, meaning: Meaning) -> Vec<Wording> {
    let texts = choose_texts(missions, &log.texts, catalog);
    let texts = texts.numbers.iter().sorted_by_key(|(_, number)| **number).collect_vec();
    let positions: FxHashMap<u32, u32> = texts.iter().map(|(_, number)| **number).zip(0..).collect();
    let now = ZonedDateTime::now();
    let wording = |(text, number): (&String, &u32)| {
        let stored = log.vectors.get(number).filter(|_| meaning.0.is_some());
        let goal = goal::parse(text, &now);
        let intent = goal.intents.first();
        Wording {
            vector: stored.map_or_else(|| meaning.of(text), |stored| Vector::clone(stored)),
            frame: Frame::of(&goal),
            object: intent.map(|intent| intent.object.clone()).unwrap_or_default(),
            link: intent.and_then(|intent| link(text, intent)).unwrap_or_default(),
            users: Vec::new(),
        }
    };
    let mut wordings: Vec<_> = texts.into_par_iter().map(wording).collect();
    for mission in missions.iter_mut() {
        mission.iter_mut().for_each(|step| step.text = step.text.map(|number| positions[&number]));
        join_attempts(mission, &wordings);
    }
    for (text, user) in missions.iter().flatten().filter_map(|step| Some((step.text?, step.user))).unique() {
        wordings[text as usize].users.push(user);
    }
    wordings
}

/// Words a bare choice as its service's category. A goal that led anyone to a restricted service loses its text, since
/// a label made from it would show that the service exists.
fn choose_texts<'a>(missions: &mut [Vec<Step>], goals: &'a Numbering, catalog: &Catalog) -> Cow<'a, Numbering> {
    let service = |step: &Step| Some(&catalog.get(step.service?)?.service);
    let is_restricted = |step: &Step| service(step).is_some_and(|service| !service.groups.is_empty());
    let secret: FxHashSet<u32> =
        missions.iter().flatten().filter(|step| is_restricted(step)).filter_map(|step| step.text).collect();
    let mut texts = Cow::Borrowed(goals);
    for step in missions.iter_mut().flatten() {
        let text = step.text.or_else(|| Some(texts.to_mut().number(&kind_name(service(step)?).to_lowercase())));
        step.text = text.filter(|text| !secret.contains(text) && !is_restricted(step));
    }
    texts
}

/// Groups one user's goals into tasks: a later try at the same thing takes the wording of the first.
fn join_attempts(mission: &mut [Step], wordings: &[Wording]) {
    for at in 1..mission.len() {
        let Some(own) = mission[at].text.map(|text| &wordings[text as usize]) else { continue };
        let is_same = |text: &u32| {
            let earlier = &wordings[*text as usize];
            words::head(&earlier.frame.object) == words::head(&own.frame.object)
                && earlier.vector.similarity(&own.vector) >= SAME_ATTEMPT
        };
        mission[at].text = mission[..at].iter().filter_map(|step| step.text).find(is_same).or(mission[at].text);
    }
}
