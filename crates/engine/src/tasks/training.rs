//! The task model's part in training and evaluation.

use signpost_learning::tasks::{CoverageRow, TaskLog, TaskModel, TaskSet, Validated};

use crate::training::Trained;
use crate::{Engine, Snapshot};

/// A new model, or why the log is too thin for one.
pub fn train(
    engine: &Engine,
    snapshot: &Snapshot,
    log: &TaskLog,
    current: Option<&TaskModel>,
) -> Result<Trained<TaskModel>, String> {
    let Validated { model, missions, score, current_score } = tasks(engine, snapshot, log)?.train(current);
    Ok(Trained { model, examples: missions, metric: "hit@1", score, current_score })
}

/// The table of precision against coverage, or why the log is too thin for one.
pub fn evaluate(engine: &Engine, snapshot: &Snapshot, log: &TaskLog) -> Result<Vec<CoverageRow>, String> {
    Ok(tasks(engine, snapshot, log)?.precision_against_coverage())
}

fn tasks(engine: &Engine, snapshot: &Snapshot, log: &TaskLog) -> Result<TaskSet, String> {
    TaskSet::find(log, &snapshot.catalog, engine.meaning()).map_err(|why| why.to_string())
}
