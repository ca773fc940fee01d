//! Measuring the models on an operator's own data. Nothing is stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use signpost_learning::evaluation::{
    compare_process_models, compare_question_rankers, compare_service_rankers, importance,
};
use signpost_learning::ranking::{Lists, Metric};
use signpost_learning::replay::{Examples, Replay};

use super::trainer::check_enough;
use crate::finding::{Match, SearchRequest};
use crate::{Caller, Engine, Error, Progress, Result, tasks};

const RESULTS_JUDGED: usize = 10;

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

/// A goal, and the services that serve it.
#[derive(Debug, Deserialize)]
pub struct LabelledGoal {
    goal: String,
    relevant: Relevant,
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "`relevant` must be a list of service ids, or an object that gives each id a whole grade"
)]
enum Relevant {
    Ids(Vec<String>),
    Graded(BTreeMap<String, u8>),
}

/// How well search answers labelled goals.
#[derive(Debug, Serialize)]
pub struct SearchQuality {
    goals: usize,
    #[serde(rename = "NDCG@10")]
    ndcg: f64,
    #[serde(rename = "P@1")]
    first: f64,
    #[serde(rename = "R@10")]
    recall: f64,
    #[serde(rename = "called good")]
    called_good: f64,
    /// How many labels name a service that the catalog lacks.
    #[serde(rename = "unknown ids")]
    unknown_ids: usize,
}

impl Engine {
    /// Trains on the earlier events of the log and measures on the later ones.
    pub async fn evaluate(&self, tables: Vec<Table>, metric: Metric, progress: &Progress) -> Result<Evaluation> {
        let ((snapshot, logs), progress) = (self.read_logs(progress).await?, progress.clone());
        self.in_background(move |engine| {
            let replay = Replay::new(&snapshot.catalog, &snapshot.ontology, logs.picks);
            let enough = |examples: Examples| check_enough(&examples).map(|()| examples);
            let questions = std::cell::LazyCell::new(|| enough(replay.questions()));
            let mut evaluation = Evaluation::new();
            let mut add = |name: &str, rows: Result<Value, String>| {
                evaluation.insert(name.to_owned(), rows.unwrap_or_else(|why| json!({ "skipped": why })));
            };
            progress.begin("Evaluating", tables.len() as u64);
            for table in tables {
                match table {
                    Table::Questions => {
                        let rows = |examples| json!(compare_question_rankers(&replay, examples, metric));
                        add("questions", questions.as_ref().map(rows).map_err(Clone::clone));
                    }
                    Table::Importance => match questions.as_ref().map(|examples| importance(examples, metric)) {
                        Ok((for_all, by_user)) => {
                            add("importance", Ok(json!(for_all)));
                            add("importance_by_user", Ok(json!(by_user)));
                        }
                        Err(why) => add("importance", Err(why.clone())),
                    },
                    Table::Services => {
                        let process = replay.process_model(engine.settings.training.process);
                        let examples = enough(replay.services(&process));
                        add("services", examples.map(|examples| json!(compare_service_rankers(&examples, metric))));
                    }
                    Table::Process => add("process", compare_process_models(&replay).map(|rows| json!(rows))),
                    Table::Tasks => {
                        add("tasks", tasks::evaluate(engine, &snapshot, &logs.tasks).map(|rows| json!(rows)))
                    }
                }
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
            check_enough(&examples).map_err(Error::Invalid)?;
            Ok(examples)
        })
        .await
    }

    /// Searches for each goal as an operator would, and measures the first results against its labels.
    pub async fn evaluate_search(&self, goals: Vec<LabelledGoal>, progress: &Progress) -> Result<SearchQuality> {
        progress.begin("Searching", goals.len() as u64);
        let (mut lists, mut good, mut unknown_ids) = (Lists::new([].into()), 0, 0);
        let mut scores = Vec::new();
        for (number, LabelledGoal { goal, relevant }) in (1..).zip(goals) {
            let mut grades = match relevant {
                Relevant::Ids(ids) => ids.into_iter().map(|id| (id, 1)).collect(),
                Relevant::Graded(grades) => grades,
            };
            unknown_ids += grades.keys().filter(|id| self.snapshot().catalog.find(id).is_none()).count();
            let request = SearchRequest { goal, limit: Some(RESULTS_JUDGED), ..SearchRequest::default() };
            let reply = self.search(request, &Caller::operator()).await;
            let reply = reply.map_err(|error| Error::Invalid(format!("goal {number}: {error}")))?;
            good += usize::from(reply.fit == Match::Good);
            let mut list: Vec<u8> = reply.services.iter().map(|found| grades.remove(&found.id).unwrap_or(0)).collect();
            // The services that were not found rank below the last place that is judged.
            list.resize(RESULTS_JUDGED, 0);
            list.extend(grades.into_values());
            scores.extend((0..list.len()).map(|rank| -(rank as f32)));
            lists.push(list.into_iter().map(|grade| ([], grade)));
            progress.advance(1);
        }
        let [ndcg, first, recall] =
            [Metric::Ndcg(RESULTS_JUDGED), Metric::Precision(1), Metric::Recall(RESULTS_JUDGED)]
                .map(|metric| metric.mean(&lists, &scores));
        let called_good = good as f64 / lists.len().max(1) as f64;
        Ok(SearchQuality { goals: lists.len(), ndcg, first, recall, called_good, unknown_ids })
    }
}
