//! What the catalog covers, in a few words.

use itertools::Itertools;

use crate::{Caller, Engine, Result};

/// The part of the catalog that one caller can see.
pub struct Coverage {
    pub services: usize,
    /// The largest top-level topics or, in a catalog too small to have any, the services' names.
    pub areas: Vec<String>,
}

impl Engine {
    /// Counts the caller's services, and names up to `most` areas.
    pub async fn coverage(&self, caller: &Caller, most: usize) -> Result<Coverage> {
        let groups = caller.groups.clone();
        self.compute(move |engine| {
            let snapshot = engine.snapshot();
            let (scope, ontology) = (snapshot.visible(&groups), &snapshot.ontology);
            let topics = ontology.top_level().into_iter().map(|index| ontology.topic(index));
            let sized = topics.map(|topic| (topic.slots().filter(|slot| scope.allows(*slot)).count(), &topic.label));
            let largest = sized.filter(|(size, _)| *size > 0).sorted_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(b.1)));
            let mut areas: Vec<String> = largest.take(most).map(|(_, label)| label.clone()).collect();
            if areas.is_empty() {
                let entries = scope.slots().filter_map(|slot| snapshot.catalog.get(slot));
                areas = entries.take(most).map(|entry| entry.service.name.clone()).collect();
            }
            Ok(Coverage { services: scope.count(), areas })
        })
        .await
    }
}
