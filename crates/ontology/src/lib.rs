//! The topic graph, its miners, merging and curation.

pub mod curation;
pub mod formats;
pub mod sites;

mod draft;
mod graph;
mod mined;
mod topic;
mod vague;
mod wording;

pub use draft::Draft;
pub use graph::{Ontology, TopicIndex};
pub use mined::{categories, link, mine, updated};
pub use topic::{Field, Fit, Member, Origin, Topic, label_key, topic_id};
pub use wording::task_label;
