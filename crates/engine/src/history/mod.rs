//! The event log and what is counted from it.

#[derive(Default)]
pub(crate) struct State {}

pub(crate) async fn follow(_engine: &crate::Engine, _change: &crate::Change) -> crate::Result<()> {
    Ok(())
}
