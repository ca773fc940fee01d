//! The concept graph that expands queries.

#[derive(Default)]
pub(crate) struct State {}

pub(crate) async fn follow(_engine: &crate::Engine, _change: &crate::Change) -> crate::Result<()> {
    Ok(())
}
