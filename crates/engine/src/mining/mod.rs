//! Ontologies mined from sites, and operators' edits.

mod crawl;
mod edits;
mod knowledge;
mod ontologies;
mod run;
mod selection;
mod settings;
mod tree;

pub use crawl::Source;
pub use edits::TopicEdit;
pub(crate) use knowledge::{State, affects, curate};
pub use ontologies::{OntologySummary, WHOLE_ONTOLOGY};
pub use run::{MinedTopic, Mining, MiningReport, SiteReport, preview};
pub(crate) use selection::goals_for;
pub use settings::Settings;
pub use tree::{TopicPage, TopicQuery, TopicView};
