//! Preferences and profiles.

/// What an operator can set.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}

#[derive(Default)]
pub(crate) struct State {}

pub(crate) async fn follow(_engine: &crate::Engine, _change: &crate::Change) -> crate::Result<()> {
    Ok(())
}
