//! Dialogs: a goal, a few answers and a choice.

#[derive(Default)]
pub(crate) struct State {}

pub(crate) async fn follow(_engine: &crate::Engine, _change: &crate::Change) -> crate::Result<()> {
    Ok(())
}
