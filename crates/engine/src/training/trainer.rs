//! Training each model on the log, and judging it against the one that serves.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use signpost_learning::evaluation::{Importance, reliance};
use signpost_learning::ranking::{Lists, Metric, Ranker, Weight};
use signpost_learning::replay::{Examples, Log, Replay};
use utoipa::ToSchema;

use super::Models;
use super::models::{QuestionModel, ServiceModel};
use crate::history::pick_of;
use crate::{Engine, Progress, Result, Snapshot, tasks};

const EVENTS_PER_PAGE: u32 = 10_000;
const FEWEST_TO_LEARN_FROM: usize = 10;
const FEWEST_TO_JUDGE_BY: usize = 2;
/// Differences this small are rounding.
const TOLERANCE: f64 = 1e-9;

/// How the training of one model went.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Part {
    /// `questions`, `services` or `tasks`.
    pub name: String,
    pub outcome: Outcome,
    pub message: String,
    /// How many examples it learned from.
    pub examples: usize,
    #[schema(example = "NDCG@10")]
    pub metric: Option<String>,
    /// The new model's measure on a later slice of time than it learned from.
    pub score: Option<f64>,
    /// The measure of the model that served, on the same slice.
    pub current_score: Option<f64>,
    pub weights: Vec<Weight>,
    /// How much P@1 falls when each group of features is hidden from the new model.
    pub importance: Vec<Importance>,
}

/// Whether a new model was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TrainingOutcome)]
pub enum Outcome {
    Trained,
    Worse,
    TooLittleData,
}

/// A new model, measured on a later slice of time beside the one that serves.
pub(crate) struct Trained<T> {
    pub model: T,
    pub examples: usize,
    pub metric: &'static str,
    pub score: f64,
    pub current_score: Option<f64>,
}

/// What training takes from the event log. Anonymous events are left out, so visitors cannot steer the models.
#[derive(Default)]
pub(super) struct Logs {
    pub picks: Log,
    pub tasks: signpost_learning::tasks::TaskLog,
    /// The number of the last event read.
    pub through: i64,
}

/// The models that a training would have serve.
pub(super) struct Proposal {
    /// The current models, with each replaced that did no worse.
    pub accepted: Models,
    /// The current models, with each replaced that could be trained at all.
    pub every: Models,
    pub parts: Vec<Part>,
}

impl Engine {
    pub(super) async fn read_logs(&self, progress: &Progress) -> Result<(Arc<Snapshot>, Logs)> {
        let end = self.store.clock().await?.events;
        self.refresh_snapshot().await?;
        let (snapshot, mut logs) = (self.snapshot(), Logs::default());
        progress.begin("Reading history", end as u64);
        while logs.through < end {
            let (page, snapshot) = (self.store.events(logs.through, EVENTS_PER_PAGE).await?, snapshot.clone());
            progress.advance(page.len() as u64);
            logs.through = page.last().map_or(end, |last| last.sequence);
            let add_page = move |_: &Engine| {
                for logged in page.iter().filter(|logged| !logged.anonymous) {
                    logs.tasks.push(&logged.event, logged.slot, logged.goal_vector.as_deref());
                    if let Some((pick, trail)) = pick_of(logged, &snapshot) {
                        logs.picks.push(&logged.event.user, pick, trail);
                    }
                }
                Ok(logs)
            };
            logs = self.in_background(add_page).await?;
        }
        Ok((snapshot, logs))
    }

    /// Trains every model that has data. Without `checked`, a new model is accepted even if it measures worse.
    pub(super) fn propose(
        &self,
        snapshot: &Snapshot,
        logs: Logs,
        current: &Models,
        checked: bool,
        progress: &Progress,
    ) -> Proposal {
        let settings = &self.settings.training;
        let replay = Replay::new(&snapshot.catalog, &snapshot.ontology, logs.picks);
        progress.begin("Training", 3);

        let examples = replay.questions();
        let (ranker, questions) = train_ranker("questions", &examples, settings.metric, |lists| {
            current.question_ranker().measure(lists, settings.metric)
        });
        let question_model =
            ranker.map(|ranker| Arc::new(QuestionModel { ranker, dialog_turns: examples.dialog_turns }));
        drop(examples);
        progress.advance(1);

        let process = replay.process_model(settings.process);
        let (ranker, services) = train_ranker("services", &replay.services(&process), settings.metric, |lists| {
            // The ranker that serves is measured with the process model that it was trained with.
            let own = current.process().map(|process| replay.later_services(process));
            current.service_ranker().measure(own.as_ref().unwrap_or(lists), settings.metric)
        });
        let service_model = ranker.map(|ranker| Arc::new(ServiceModel { ranker, process }));
        progress.advance(1);

        let (task_model, tasks) = match tasks::train(self, snapshot, &logs.tasks, current.tasks.as_deref()) {
            Ok(Trained { model, examples, metric, score, current_score }) => {
                (Some(Arc::new(model)), Part::measured("tasks", examples, metric.to_owned(), score, current_score))
            }
            Err(why) => (None, Part::untrained("tasks", why)),
        };
        progress.advance(1);

        let parts = [questions, services, tasks].map(|part| if checked { part.checked() } else { part });
        let replacing = |replaces: [bool; 3]| Models {
            version: None,
            questions: question_model.clone().filter(|_| replaces[0]).or_else(|| current.questions.clone()),
            services: service_model.clone().filter(|_| replaces[1]).or_else(|| current.services.clone()),
            tasks: task_model.clone().filter(|_| replaces[2]).or_else(|| current.tasks.clone()),
        };
        let accepted = replacing(parts.each_ref().map(|part| part.outcome == Outcome::Trained));
        Proposal { accepted, every: replacing([true; 3]), parts: parts.into() }
    }
}

/// Says why there are too few lists, if there are.
pub(super) fn check_enough(examples: &Examples) -> Result<(), String> {
    match (examples.earlier.len(), examples.later.len()) {
        (FEWEST_TO_LEARN_FROM.., FEWEST_TO_JUDGE_BY..) => Ok(()),
        (earlier, later) => Err(format!(
            "too little data: the log gives {earlier} choices to learn from and {later} later ones to judge by, where \
             {FEWEST_TO_LEARN_FROM} and {FEWEST_TO_JUDGE_BY} are needed; those of anonymous visitors do not count"
        )),
    }
}

fn train_ranker(
    name: &str,
    examples: &Examples,
    metric: Metric,
    measure_current: impl FnOnce(&Lists) -> f64,
) -> (Option<Ranker>, Part) {
    if let Err(why) = check_enough(examples) {
        return (None, Part::untrained(name, why));
    }
    let Examples { earlier, later, .. } = examples;
    let ranker = Ranker::adarank_with_blend(earlier, metric);
    let part = Part::measured(
        name,
        earlier.len(),
        metric.to_string(),
        ranker.measure(later, metric),
        Some(measure_current(later)),
    );
    let part = Part { weights: ranker.weights().to_vec(), importance: reliance(&ranker, later), ..part };
    (Some(ranker), part)
}

impl Part {
    fn untrained(name: &str, message: String) -> Self {
        Self {
            name: name.to_owned(),
            outcome: Outcome::TooLittleData,
            message,
            examples: 0,
            metric: None,
            score: None,
            current_score: None,
            weights: Vec::new(),
            importance: Vec::new(),
        }
    }

    fn measured(name: &str, examples: usize, metric: String, score: f64, current_score: Option<f64>) -> Self {
        let against = current_score.map(|current| format!(", against {current:.3} for the model that served"));
        let message = format!("{metric} is {score:.3} on the latest events{}", against.unwrap_or_default());
        let (outcome, metric, score) = (Outcome::Trained, Some(metric), Some(score));
        Self { outcome, examples, metric, score, current_score, ..Self::untrained(name, message) }
    }

    fn checked(self) -> Self {
        match (self.score, self.current_score) {
            (Some(new), Some(current)) if new < current - TOLERANCE => Self { outcome: Outcome::Worse, ..self },
            _ => self,
        }
    }
}
