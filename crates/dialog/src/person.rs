//! A simulated person, for finding out which services a dialog can reach.

use rustc_hash::FxHashSet;
use signpost_catalog::Service;
use signpost_language::words;
use signpost_ontology::Topic;

/// Someone who wants one service, has read its record, and takes every question literally.
pub struct Person {
    knows: FxHashSet<String>,
}

impl Person {
    /// The person who wants `service`.
    pub fn wanting(service: &Service) -> Self {
        let operations = service.operations.iter().map(|operation| &operation.name);
        let texts = [&service.name, &service.description].into_iter().chain(&service.categories).chain(&service.tags);
        let terms = |text: &String| [words::terms(text), words::terms(&text.to_lowercase())].concat();
        Self { knows: texts.chain(operations).flat_map(terms).collect() }
    }

    /// Whether the record holds every word of one of the topic's wordings.
    pub fn prefers(&self, topic: &Topic) -> bool {
        topic
            .wordings()
            .any(|wording| words::terms(&wording.to_lowercase()).iter().all(|term| self.knows.contains(term)))
    }
}
