//! Measuring the models on an operator's own data. Nothing is stored.

use std::cell::LazyCell;

use serde::Serialize;
use serde_json::{Map, Value, json};
use signpost_learning::evaluation::{
    compare_process_models, compare_question_rankers, compare_service_rankers, importance,
};
use signpost_learning::ranking::Metric;
use signpost_learning::replay::Replay;
use signpost_learning::tasks::TaskSet;
use signpost_learning::{Examples, TooLittleData};

use crate::{Engine, Error, Progress, Result};

/// A table that can be made from the event log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    Questions,
    Importance,
    Services,
    Process,
    Tasks,
}

/// Tables by name, each a list of rows. One that the data is too thin for is `{"skipped": why}`.
pub type Evaluation = Map<String, Value>;

impl Engine {
    /// Trains on the earlier events of the log and measures on the later ones.
    pub async fn evaluate(&self, tables: Vec<Table>, metric: Metric, progress: &Progress) -> Result<Evaluation> {
        let ((snapshot, logs), progress) = (self.read_logs(progress).await?, progress.clone());
        self.in_background(move |engine| {
            let replay = Replay::new(&snapshot.catalog, &snapshot.ontology, logs.picks);
            let questions = LazyCell::new(|| replay.questions());
            let questions = || questions.as_ref().map_err(|why| *why);
            let mut evaluation = Evaluation::new();
            progress.begin("Evaluating", tables.len() as u64);
            for table in tables {
                let (name, rows) = match table {
                    Table::Questions => {
                        ("questions", rows(questions().map(|lists| compare_question_rankers(&replay, lists, metric))))
                    }
                    Table::Importance => match questions().map(|lists| importance(lists, metric)) {
                        Ok((for_all, by_user)) => {
                            evaluation.insert("importance".to_owned(), json!(for_all));
                            ("importance_by_user", json!(by_user))
                        }
                        skipped => ("importance", rows(skipped)),
                    },
                    Table::Services => {
                        let lists = replay.services(&replay.process_model(engine.settings.training.process));
                        ("services", rows(lists.map(|lists| compare_service_rankers(&lists, metric))))
                    }
                    Table::Process => ("process", rows(compare_process_models(&replay))),
                    Table::Tasks => {
                        let tasks = TaskSet::find(&logs.tasks, &snapshot.catalog, engine.meaning());
                        ("tasks", rows(tasks.map(|tasks| tasks.precision_against_coverage())))
                    }
                };
                evaluation.insert(name.to_owned(), rows);
                progress.advance(1);
            }
            Ok(evaluation)
        })
        .await
    }

    /// The lists that the question ranker learns from and is judged by, for other learners to try.
    pub async fn question_examples(&self, progress: &Progress) -> Result<Examples> {
        let (snapshot, logs) = self.read_logs(progress).await?;
        self.in_background(move |_| {
            let examples = Replay::new(&snapshot.catalog, &snapshot.ontology, logs.picks).questions();
            examples.map_err(|why| Error::Invalid(why.to_string()))
        })
        .await
    }
}

fn rows(table: Result<impl Serialize, TooLittleData>) -> Value {
    table.map_or_else(|why| json!({ "skipped": why.to_string() }), |rows| json!(rows))
}
