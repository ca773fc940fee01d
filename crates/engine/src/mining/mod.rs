//! Ontologies mined from sites, and operators' edits.

/// What an operator can set.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}

#[derive(Default)]
pub(crate) struct State {}
