//! Imports and the sources they come from.

/// What an operator can set.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}

/// Called every second on each serving replica. Work that is due runs under `Engine::exclusively`.
pub(crate) async fn run_due(_engine: crate::Engine) -> crate::Result<()> {
    Ok(())
}
