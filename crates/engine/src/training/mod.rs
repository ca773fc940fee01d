//! Training models, and their versions.

/// What an operator can set.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}

#[derive(Default)]
pub(crate) struct State {}

pub(crate) async fn follow(_engine: &crate::Engine, _change: &crate::Change) -> crate::Result<()> {
    Ok(())
}

/// Called every second on each serving replica. Work that is due runs under `Engine::exclusively`.
pub(crate) async fn run_due(_engine: crate::Engine) -> crate::Result<()> {
    Ok(())
}
