//! A topic: something that a person can prefer, and the services it leads to.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Scope, Slot};
use signpost_language::{lexicon, words};
use utoipa::ToSchema;

use crate::wording;

/// A noun or short noun phrase that a person can prefer, such as "budget hotel".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    /// Made from the label, so that it survives re-imports. A category's id holds its path: `food/bakery`.
    pub id: String,
    pub label: String,
    /// The whole question, such as "Do you prefer a budget hotel?".
    pub question: String,
    /// Other wordings of the same thing.
    pub synonyms: Vec<String>,
    /// In slot order, each slot once. Copies of a topic share them.
    pub members: Arc<[Member]>,
    pub origin: Origin,
    /// How good a question it makes, from 0 for a word that barely counts as a topic to 1 for one that people chose.
    pub appeal: f32,
    /// The sites that it was found on.
    pub sources: Vec<String>,
    /// The goals whose site ontologies hold it. A topic that only sites know is asked only for these.
    pub goals: Vec<String>,
    /// The details that this step needs.
    pub fields: Vec<Field>,
}

/// Where a topic was first found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The catalog declares it as a category.
    Category,
    /// It was mined from the catalog's text.
    Catalog,
    /// It comes from a goal's ontology, mined from sites or written by an operator.
    Site,
}

/// A service that a topic leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub slot: Slot,
    pub fit: Fit,
}

/// How surely a service is about a topic, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fit {
    /// It mentions the topic in passing, or is only close in meaning.
    Implied,
    /// It states only a related word, as "tracker" is to "tracking" and "market" to "marketing". That may mean the same.
    Akin,
    /// Its name, tags, operation names or opening sentences say so.
    Stated,
    /// It is filed under this category.
    Declared,
}

impl Fit {
    /// Every fit, weakest first.
    pub const ALL: [Self; 4] = [Self::Implied, Self::Akin, Self::Stated, Self::Declared];
}

/// A detail that a step needs, as a site's form asks for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Field {
    pub caption: String,
    /// The values on offer, if the form lists them.
    #[serde(default)]
    pub choices: Vec<String>,
}

impl Topic {
    /// A topic with no members, whose id and question are made from its label.
    pub fn new(label: &str, origin: Origin) -> Self {
        Self {
            id: topic_id(label),
            label: wording::label(label),
            question: wording::question(label, true),
            synonyms: Vec::new(),
            members: Arc::default(),
            origin,
            appeal: 1.0,
            sources: Vec::new(),
            goals: Vec::new(),
            fields: Vec::new(),
        }
    }

    /// Changes the label and the question. The id stays, and the old label becomes a synonym.
    pub fn rename(&mut self, label: &str) {
        self.question = wording::question(label, true);
        let old = std::mem::replace(&mut self.label, wording::label(label));
        self.synonyms.push(old);
    }

    /// Adds members in any order. A service that is given twice keeps its stronger fit.
    pub fn add_members(&mut self, members: impl IntoIterator<Item = Member>) {
        let mut members = self.members.iter().copied().chain(members).collect_vec();
        members.sort_by_key(|member| (member.slot, std::cmp::Reverse(member.fit)));
        members.dedup_by_key(|member| member.slot);
        self.members = members.into();
    }

    /// Takes services out.
    pub(crate) fn remove_members(&mut self, slots: &FxHashSet<Slot>) {
        let is_affected = slots.len() >= self.members.len() || slots.iter().any(|slot| self.fit(*slot).is_some());
        if is_affected {
            self.members = self.members.iter().filter(|member| !slots.contains(&member.slot)).copied().collect();
        }
    }

    /// How surely a service is about this topic, if at all.
    pub fn fit(&self, slot: Slot) -> Option<Fit> {
        self.members.binary_search_by_key(&slot, |member| member.slot).ok().map(|at| self.members[at].fit)
    }

    /// The least fit of a service that belongs here: it is filed under a category, or states any other topic.
    pub fn belonging(&self) -> Fit {
        if self.origin == Origin::Category { Fit::Declared } else { Fit::Stated }
    }

    /// The services that belong here, in slot order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        let least = self.belonging();
        self.members.iter().filter(move |member| member.fit >= least).map(|member| member.slot)
    }

    /// Whether it leads to a service within reach. A topic that does not must not be shown.
    pub fn is_within(&self, scope: &Scope) -> bool {
        self.slots().any(|slot| scope.allows(slot))
    }

    /// The label, then the synonyms.
    pub fn wordings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.label).chain(&self.synonyms).map(String::as_str)
    }
}

/// The id that a label gives: `Budget Hotels` and `budget hotel` both give `budget-hotel`.
pub fn topic_id(label: &str) -> String {
    words::split(&label.to_lowercase()).iter().map(|word| lexicon::singular(word)).join("-")
}

/// What labels that differ only in letter case, word endings or stop words have in common.
pub fn label_key(label: &str) -> String {
    words::terms(&label.to_lowercase()).join(" ")
}
