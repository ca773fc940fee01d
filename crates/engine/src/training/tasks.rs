//! The seam for the task model.

use super::Trained;
use crate::{Engine, Snapshot};

pub(crate) type TaskModel = u8;

#[derive(Default)]
pub(crate) struct Log {}

impl Log {
    pub fn push(&mut self, _: &signpost_store::LoggedEvent) {}
}

pub(crate) fn train(_: &Engine, _: &Snapshot, _: &Log, _: Option<&TaskModel>) -> Result<Trained<TaskModel>, String> {
    Err("there is no task model yet".to_owned())
}

pub(crate) fn evaluate(_: &Engine, _: &Snapshot, _: &Log) -> Result<(), String> {
    Err("there is no task model yet".to_owned())
}
