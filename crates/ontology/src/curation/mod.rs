//! What is laid over the catalog's topics: each goal's ontology, and then the operators' edits.

mod edits;
mod goal;
mod linking;

pub use edits::{Edit, Edits, TopicChange};
pub use goal::GoalOntology;
pub(crate) use goal::MOST_TOPICS;
pub use linking::link_services;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Draft, Origin, Topic, label_key};

/// Finds a draft's topics by what they are called.
struct Wordings(FxHashMap<String, usize>);

impl Wordings {
    /// Where topics share a wording, a label wins over a synonym, and then the topic with more services.
    fn of(draft: &Draft) -> Self {
        let mut topics: Vec<_> = draft.topics.values().enumerate().collect();
        topics.sort_by_key(|(_, topic)| (topic.origin == Origin::Category, topic.members.len()));
        let synonyms =
            topics.iter().flat_map(|(at, topic)| topic.synonyms.iter().map(|synonym| (label_key(synonym), *at)));
        let labels = topics.iter().map(|(at, topic)| (label_key(&topic.label), *at));
        Self(synonyms.chain(labels).filter(|(key, _)| !key.is_empty()).collect())
    }

    fn find(&self, wording: &str) -> Option<usize> {
        self.0.get(&label_key(wording)).copied()
    }
}

/// Gives `topic` all that `other` knows, but for its services.
fn absorb(topic: &mut Topic, other: &Topic) {
    let mut known: FxHashSet<String> = topic.wordings().map(label_key).collect();
    topic.synonyms.extend(other.wordings().filter(|wording| known.insert(label_key(wording))).map(str::to_owned));
    extend_distinct(&mut topic.sources, &other.sources);
    extend_distinct(&mut topic.goals, &other.goals);
    for field in &other.fields {
        topic.add_field(field);
    }
}

/// Adds the texts that the list lacks in any letter case.
pub(crate) fn extend_distinct(list: &mut Vec<String>, more: &[String]) {
    let mut known: FxHashSet<String> = list.iter().map(|text| text.to_ascii_lowercase()).collect();
    list.extend(more.iter().filter(|text| known.insert(text.to_ascii_lowercase())).cloned());
}

impl Topic {
    /// Adds a field, or its choices to the field with the same caption.
    pub(crate) fn add_field(&mut self, field: &crate::Field) {
        match self.fields.iter_mut().find(|known| known.caption.eq_ignore_ascii_case(&field.caption)) {
            Some(known) => extend_distinct(&mut known.choices, &field.choices),
            None => self.fields.push(field.clone()),
        }
    }
}

#[cfg(test)]
mod tests;
