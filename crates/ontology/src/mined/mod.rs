//! Mining an ontology from a catalog.

use signpost_catalog::{Catalog, Slot};

use crate::{Draft, Fit, Member, Origin, Topic, topic_id};

/// The ontology of a catalog.
pub fn mine(catalog: &Catalog) -> Draft {
    categories(catalog)
}

/// A mined ontology after some services changed.
pub fn updated(_mined: &Draft, catalog: &Catalog, _changed: &[Slot]) -> Draft {
    mine(catalog)
}

/// The declared categories alone.
pub fn categories(catalog: &Catalog) -> Draft {
    let mut draft = Draft::default();
    for entry in catalog.entries() {
        for steps in entry.service.category_paths() {
            let ids = category_ids(&steps);
            for (step, id) in steps.iter().zip(&ids) {
                let topic = draft.add(Topic { id: id.clone(), ..Topic::new(step, Origin::Category) });
                topic.members.push(Member { slot: entry.slot, fit: Fit::Declared });
                topic.members.dedup();
            }
            ids.windows(2).for_each(|pair| draft.link(&pair[0], &pair[1]));
        }
    }
    draft
}

/// The id of each step of a category path.
pub(crate) fn category_ids(steps: &[&str]) -> Vec<String> {
    let ids: Vec<String> = steps.iter().map(|step| topic_id(step)).collect();
    (1..=ids.len()).map(|depth| ids[..depth].join("/")).collect()
}
