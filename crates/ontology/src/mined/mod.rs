//! Mining an ontology from a catalog: declared categories are the roots, and the catalog's nouns hang below.

mod census;
mod corpus;
mod hierarchy;
mod linking;
mod nouns;
mod selection;
mod spelling;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use signpost_catalog::{Catalog, Entry, Slot};

use self::census::Census;
pub use self::linking::link;
use crate::{Draft, Fit, Member, Origin, Topic, topic_id, wording};

/// Topics are chosen from an even sample of at most this many services, and then linked to all.
const CENSUS_SERVICES: usize = 30_000;
/// Deeper steps of a category path are ignored.
const DEEPEST_CATEGORY: usize = 8;

/// The ontology of a catalog.
pub fn mine(catalog: &Catalog) -> Draft {
    let entries = catalog.entries().collect_vec();
    let mut census = Census::of(entries.iter().copied().step_by(entries.len().div_ceil(CENSUS_SERVICES).max(1)));
    let mut draft = categories(catalog);
    draft.topics.values_mut().for_each(|category| reword(category, &mut census));
    add_mined(&mut draft, selection::topics(&census));
    drop(census);
    linking::link_entries(&entries, &mut draft.topics.values_mut().collect_vec());
    draft.topics.retain(|_, topic| topic.slots().next().is_some());
    hierarchy::arrange(&mut draft, catalog.slot_count());
    draft
}

/// A mined ontology after some services changed. It finds new categories but no other new topics, and a topic that
/// has lost its services stays, so that its id does too.
pub fn updated(mined: &Draft, catalog: &Catalog, changed: &[Slot]) -> Draft {
    let (mut draft, gone) = (mined.clone(), changed.iter().copied().collect::<FxHashSet<_>>());
    draft.topics.values_mut().for_each(|topic| topic.remove_members(&gone));
    let entries = changed.iter().filter_map(|slot| catalog.get(*slot)).collect_vec();
    file(&mut draft, entries.iter().copied());
    linking::link_entries(&entries, &mut draft.topics.values_mut().collect_vec());
    draft
}

/// The declared categories alone.
pub fn categories(catalog: &Catalog) -> Draft {
    let mut draft = Draft::default();
    file(&mut draft, catalog.entries());
    draft
}

/// Files services under their declared categories, which are added where missing.
fn file<'a>(draft: &mut Draft, entries: impl Iterator<Item = &'a Arc<Entry>>) {
    let mut by_path = indexmap::IndexMap::<Vec<&str>, Vec<Member>>::new();
    for entry in entries {
        for steps in entry.service.category_paths() {
            by_path.entry(steps).or_default().push(Member { slot: entry.slot, fit: Fit::Declared });
        }
    }
    let mut members = FxHashMap::<String, Vec<Member>>::default();
    for (steps, filed) in by_path {
        let ids = category_ids(&steps);
        for (step, id) in steps.iter().zip(&ids) {
            let category = draft.add(Topic { id: id.clone(), ..Topic::new(step, Origin::Category) });
            if std::mem::replace(&mut category.origin, Origin::Category) != Origin::Category {
                category.rename(step);
                draft.links.retain(|(_, child)| child != id);
            }
            members.entry(id.clone()).or_default().extend(&filed);
        }
        ids.iter().tuple_windows().for_each(|(parent, child)| draft.link(parent, child));
    }
    members.into_iter().for_each(|(id, members)| draft.topics[&id].add_members(members));
}

/// The id of each step of a category path.
pub(crate) fn category_ids(steps: &[&str]) -> Vec<String> {
    let ids = steps.iter().take(DEEPEST_CATEGORY).map(|step| topic_id(step)).collect_vec();
    (1..=ids.len()).map(|depth| ids[..depth].join("/")).collect()
}

/// Drops the article from a category's question if the catalog uses its noun without one, as with "video".
fn reword(category: &mut Topic, census: &mut Census) {
    let head = census.vocabulary.lemmas_of(&category.label).last().map(|(lemma, _)| *lemma);
    if head
        .and_then(|head| census.of_lemma(head))
        .is_some_and(|usage| !selection::is_countable(&category.label.to_lowercase(), usage))
    {
        category.question = wording::question(&category.label, false);
    }
}

/// Adds topics, except that one which means the same as a category only lends it its wordings.
fn add_mined(draft: &mut Draft, topics: Vec<Topic>) {
    let categories =
        draft.topics.values().map(|category| (topic_id(&category.label), category.id.clone())).into_group_map();
    for topic in topics {
        let Some(same) = topic.wordings().find_map(|wording| categories.get(&topic_id(wording))) else {
            draft.add(topic);
            continue;
        };
        for id in same {
            let category = &mut draft.topics[id];
            let own = topic_id(&category.label);
            category
                .synonyms
                .extend(topic.wordings().filter(|wording| topic_id(wording) != own).map(str::to_lowercase));
        }
    }
}
