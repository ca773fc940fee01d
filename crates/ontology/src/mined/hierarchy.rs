//! Hanging mined topics below categories and broader topics.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{Draft, Origin, Topic, label_key};

/// A parent must hold this share of a topic's services. Without one, the topic is a root.
const CATEGORY_SHARE: f32 = 0.1;
const TOPIC_SHARE: f32 = 0.6;
/// A topic's parent is judged on at most this many of its services.
const SAMPLE: usize = 48;

/// Links each mined topic to what holds most of its services: the narrowest such category or, in a catalog without
/// categories, a broader topic. A phrase also hangs below its head, as "budget hotel" does below "hotel".
pub(super) fn arrange(draft: &mut Draft, slot_count: usize) {
    let topics = draft.topics.values().collect_vec();
    let sizes = topics.iter().map(|topic| topic.slots().count()).collect_vec();
    let has_categories = topics.iter().any(|topic| topic.origin == Origin::Category);
    let can_be_parent = |topic: &Topic| !has_categories || topic.origin == Origin::Category;
    let mut parents_of = vec![Vec::new(); slot_count];
    for (at, topic) in topics.iter().enumerate().filter(|(_, topic)| can_be_parent(topic)) {
        topic.slots().for_each(|slot| parents_of[slot as usize].push(at as u32));
    }
    let keys = topics.iter().map(|topic| label_key(&topic.label)).collect_vec();
    let by_key: FxHashMap<&str, usize> = keys.iter().enumerate().rev().map(|(at, key)| (key.as_str(), at)).collect();
    let mut links = Vec::new();
    for (at, topic) in topics.iter().enumerate().filter(|(_, topic)| topic.origin == Origin::Catalog) {
        let sample = topic.slots().step_by(sizes[at].div_ceil(SAMPLE).max(1)).collect_vec();
        let mut held = FxHashMap::<usize, usize>::default();
        sample
            .iter()
            .flat_map(|slot| &parents_of[*slot as usize])
            .for_each(|parent| *held.entry(*parent as usize).or_default() += 1);
        held.retain(|parent, _| has_categories || sizes[*parent] > sizes[at]);
        let sampled = sample.len() as f32;
        let holds = |share: f32| {
            held.iter()
                .filter(move |(_, count)| **count as f32 >= share * sampled)
                .map(|(parent, count)| (*parent, *count))
        };
        let narrowest = holds(TOPIC_SHARE).min_by_key(|(parent, _)| (sizes[*parent], std::cmp::Reverse(*parent)));
        let fullest =
            || holds(CATEGORY_SHARE).filter(|_| has_categories).max_by_key(|(parent, count)| (*count, *parent));
        let holder = narrowest.or_else(fullest).map(|(parent, _)| parent);
        let head = keys[at].split_once(' ').and_then(|(_, head)| by_key.get(head)).copied();
        links.extend(holder.into_iter().chain(head).map(|parent| (topics[parent].id.clone(), topic.id.clone())));
    }
    draft.links.extend(links);
}
