//! Whom questions or services are ranked for, and over what.

use signpost_catalog::{Catalog, Scope};
use signpost_ontology::Ontology;

use crate::history::{History, Past, Situation};

/// A user at a moment, with the catalog they can reach and everything learned so far.
#[derive(Clone, Copy)]
pub struct Asking<'a> {
    pub catalog: &'a Catalog,
    pub ontology: &'a Ontology,
    /// A service outside it counts for nothing, whoever used it.
    pub scope: &'a Scope,
    pub history: &'a History,
    pub user: Option<&'a str>,
    pub now: Situation,
}

impl<'a> Asking<'a> {
    pub(crate) fn past(&self) -> Past<'a> {
        self.history.past(self.user, self.now)
    }
}
