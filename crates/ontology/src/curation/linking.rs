//! Finding the services that a goal's topics lead to.

use rustc_hash::FxHashSet;
use signpost_catalog::{Catalog, Slot};

use super::GoalOntology;
use crate::Topic;
use crate::sites::related_wordings;

/// Gives each topic the services of `catalog` that are about it. `linked` is the catalog that their present members
/// came from, so that only the services that differ are read.
pub fn link_services(goals: &mut [&mut GoalOntology], linked: &Catalog, catalog: &Catalog) {
    let differs =
        |slot: &Slot| linked.get(*slot).map(std::sync::Arc::as_ptr) != catalog.get(*slot).map(std::sync::Arc::as_ptr);
    let changed: Vec<Slot> = (0..linked.slot_count().max(catalog.slot_count()) as Slot).filter(differs).collect();
    if goals.is_empty() || changed.is_empty() {
        return;
    }
    let topics: Vec<&mut Topic> = goals.iter_mut().flat_map(|goal| goal.draft.topics.values_mut()).collect();
    let probe = |topic: &&mut Topic| {
        let synonyms = topic.wordings().flat_map(related_wordings).chain(topic.synonyms.iter().cloned()).collect();
        Topic { synonyms, members: Default::default(), ..(**topic).clone() }
    };
    let mut probes: Vec<Topic> = topics.iter().map(probe).collect();
    let entries = changed.iter().filter_map(|slot| Some((*slot, Some(catalog.get(*slot)?.as_ref().clone()))));
    let part = (!linked.is_empty()).then(|| Catalog::default().updated(entries));
    crate::link(part.as_ref().unwrap_or(catalog), &mut probes.iter_mut().collect::<Vec<_>>());
    let changed: FxHashSet<Slot> = changed.into_iter().collect();
    for (topic, probe) in topics.into_iter().zip(probes) {
        topic.remove_members(&changed);
        topic.add_members(probe.members.iter().copied());
    }
}
