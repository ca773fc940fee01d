//! An ontology while it is being made or edited.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::Topic;

/// Topics and links as plain data, which is how they are stored. [`Ontology::new`](crate::Ontology::new) indexes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// By id.
    pub topics: IndexMap<String, Topic>,
    /// Pairs of parent id and child id. Indexing drops those that name a missing topic or would close a cycle.
    pub links: IndexSet<(String, String)>,
}

impl Draft {
    /// Adds a topic unless its id is taken, and returns the one that has the id.
    pub fn add(&mut self, topic: Topic) -> &mut Topic {
        self.topics.entry(topic.id.clone()).or_insert(topic)
    }

    /// Hangs one topic below another.
    pub fn link(&mut self, parent: &str, child: &str) {
        self.links.insert((parent.to_owned(), child.to_owned()));
    }
}
