//! How far a long piece of work has come, for progress bars and job replies.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Written by the work and read by whoever watches it. Clones share one state.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<Step>>);

/// The stage that work is in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Step {
    #[schema(example = "Embedding")]
    pub stage: String,
    pub done: u64,
    /// Zero when the amount is unknown.
    pub total: u64,
}

impl Progress {
    /// Starts a stage of `total` units, or of unknown length if that is zero.
    pub fn begin(&self, stage: &str, total: u64) {
        *self.0.lock() = Step { stage: stage.to_owned(), done: 0, total };
    }

    /// Counts units of the stage as done.
    pub fn advance(&self, units: u64) {
        self.0.lock().done += units;
    }

    /// Where the work stands.
    pub fn step(&self) -> Step {
        self.0.lock().clone()
    }
}
