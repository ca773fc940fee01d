//! Ontologies as files: an editable outline, SKOS Turtle and Graphviz.

mod graphviz;
mod text;
mod turtle;

pub use text::read_text;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::curation::GoalOntology;
use crate::{Ontology, TopicIndex};

/// A file format for an ontology.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum OntologyFormat {
    /// An indented outline, which can be edited and imported.
    #[default]
    Text,
    /// SKOS, in Turtle.
    Turtle,
    /// A `dot` graph.
    Graphviz,
}

impl OntologyFormat {
    /// The `Content-Type` of such a file.
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Text => "text/plain; charset=utf-8",
            Self::Turtle => "text/turtle; charset=utf-8",
            Self::Graphviz => "text/vnd.graphviz; charset=utf-8",
        }
    }

    /// The file for an ontology.
    pub fn write(self, ontology: &GoalOntology) -> String {
        let graph = Ontology::new(ontology.draft.clone());
        match self {
            Self::Text => text::write(ontology, &graph),
            Self::Turtle => turtle::write(ontology, &graph),
            Self::Graphviz => graphviz::write(&ontology.goal, &graph),
        }
    }
}

/// One appearance of a topic in an outline.
pub struct Row {
    pub topic: TopicIndex,
    pub parent: Option<TopicIndex>,
    pub depth: usize,
    /// False when the topic has appeared below another parent, where its children are listed.
    pub first: bool,
}

/// The graph as an outline, with a row for each root and each link.
pub fn rows(graph: &Ontology) -> impl Iterator<Item = Row> {
    let last_first = |topics: &mut dyn Iterator<Item = TopicIndex>| itertools::sorted(topics).rev();
    let mut pending: Vec<_> = last_first(&mut graph.roots()).map(|root| (root, None, 0)).collect();
    let mut seen = vec![false; graph.len()];
    std::iter::from_fn(move || {
        let (topic, parent, depth) = pending.pop()?;
        let first = !std::mem::replace(&mut seen[topic as usize], true);
        if first {
            pending.extend(last_first(&mut graph.children(topic)).map(|child| (child, Some(topic), depth + 1)));
        }
        Some(Row { topic, parent, depth, first })
    })
}

#[cfg(test)]
mod tests;
