//! Operators' edits. They are kept apart from what is mined and applied again each time, so they outlive it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Wordings, absorb};
use crate::{Draft, Fit, Member, Origin, label_key};

/// What to change about a topic. Whatever is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"label": "Cheap hotels"}))]
pub struct TopicChange {
    /// A new label. The old one stays as a synonym.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The whole question, in your own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// A hidden topic is never asked. The topics below it move up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
    /// The id of its only parent, or an empty text for the top level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// The id of the topic that takes over its wordings, services and children.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merge_into: Option<String>,
}

impl TopicChange {
    /// This change followed by another.
    pub fn then(self, next: Self) -> Self {
        Self {
            label: next.label.or(self.label),
            question: next.question.or(self.question),
            hidden: next.hidden.or(self.hidden).filter(|hidden| *hidden),
            parent: next.parent.or(self.parent),
            merge_into: next.merge_into.or(self.merge_into),
        }
    }
}

/// All that operators have changed about one topic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub topic: String,
    /// The label before any edit, by which the topic is found again if its id changes.
    pub was: String,
    pub change: TopicChange,
}

/// Every edit, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edits(pub Vec<Edit>);

impl Edits {
    /// Edits a draft. The reply holds, for each edit, the id that its topic has there, if it is there.
    pub fn apply(&self, draft: &mut Draft) -> Vec<Option<String>> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let wordings = Wordings::of(draft);
        let found: Vec<_> = self.0.iter().map(|edit| resolve(draft, &wordings, &edit.topic, &edit.was)).collect();
        let named =
            |id: &Option<String>| id.as_deref().and_then(|id| resolve(draft, &wordings, id, id.rsplit('/').next()?));
        let present = || self.0.iter().zip(&found).filter_map(|(edit, id)| Some((id.as_deref()?, &edit.change)));
        // Parents and targets are found before any edit has changed the draft.
        let parents: Vec<_> = present().map(|(_, change)| named(&change.parent)).collect();
        let merges = present().filter_map(|(id, change)| Some((id, named(&change.merge_into)?))).collect();
        for ((id, change), parent) in present().zip(parents) {
            reword(draft, id, change);
            if parent.is_some() || change.parent.as_deref() == Some("") {
                move_below(draft, id, parent.as_deref());
            }
        }
        merge_all(draft, merges);
        for (id, _) in present().filter(|(_, change)| change.hidden == Some(true)) {
            hide(draft, id);
        }
        found
    }
}

/// A topic's id changes when another synonym becomes the commonest, or when the catalog starts to declare it.
fn resolve(draft: &Draft, wordings: &Wordings, id: &str, label: &str) -> Option<String> {
    let by_wording = || wordings.find(label).map(|at| &draft.topics[at]);
    // `food/other` and `travel/other` share a label and nothing else.
    let found =
        draft.topics.get(id).or_else(|| by_wording().filter(|topic| !(id.contains('/') && topic.id.contains('/'))));
    found.map(|topic| topic.id.clone())
}

fn reword(draft: &mut Draft, id: &str, change: &TopicChange) {
    let Some(topic) = draft.topics.get_mut(id) else { return };
    if let Some(label) = &change.label {
        topic.rename(label);
        // An operator's spelling is kept to the letter.
        topic.label.clone_from(label);
        topic.synonyms.retain(|synonym| label_key(synonym) != label_key(label));
    }
    if let Some(question) = &change.question {
        topic.question.clone_from(question);
    }
}

fn move_below(draft: &mut Draft, id: &str, parent: Option<&str>) {
    draft.links.retain(|(_, child)| child != id);
    if let Some(parent) = parent {
        // The first links are the ones kept, should later mining make a cycle of this one.
        draft.links.shift_insert(0, (parent.to_owned(), id.to_owned()));
    }
}

/// A later merge into a topic that has merged goes where that topic went.
fn merge_all(draft: &mut Draft, mut merges: VecDeque<(&str, String)>) {
    while let Some((id, target)) = merges.pop_front() {
        merge(draft, id, &target);
        for (_, later) in merges.iter_mut().filter(|(_, later)| later == id) {
            later.clone_from(&target);
        }
    }
}

fn merge(draft: &mut Draft, id: &str, target: &str) {
    if id == target || !draft.topics.contains_key(target) {
        return;
    }
    let Some(merged) = draft.topics.shift_remove(id) else { return };
    let topic = &mut draft.topics[target];
    absorb(topic, &merged);
    let fit = if topic.origin == Origin::Category { Fit::Declared } else { Fit::Stated };
    topic.add_members(merged.slots().map(|slot| Member { slot, fit }));
    if topic.origin == Origin::Site && merged.origin != Origin::Site {
        topic.origin = Origin::Catalog;
    }
    let (parents, children) = unlink(draft, id);
    let adopted = children.iter().filter(|child| *child != target);
    draft.links.extend(adopted.map(|child| (target.to_owned(), child.clone())));
    // A target that was below the merged topic takes its place.
    if children.iter().any(|child| child == target) {
        draft.links.extend(parents.into_iter().map(|parent| (parent, target.to_owned())));
    }
}

fn hide(draft: &mut Draft, id: &str) {
    draft.topics.shift_remove(id);
    let (parents, children) = unlink(draft, id);
    draft.links.extend(itertools::iproduct!(parents, children));
}

/// Removes a topic's links, and returns the parents and children that it had.
fn unlink(draft: &mut Draft, id: &str) -> (Vec<String>, Vec<String>) {
    let (mut parents, mut children) = (Vec::new(), Vec::new());
    draft.links.retain(|(parent, child)| {
        parents.extend((child == id).then(|| parent.clone()));
        children.extend((parent == id).then(|| child.clone()));
        parent != id && child != id
    });
    (parents, children)
}
