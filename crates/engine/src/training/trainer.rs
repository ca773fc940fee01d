//! Training each model on the log, and judging it against the one that serves.

use std::sync::Arc;

use signpost_learning::evaluation::reliance;
use signpost_learning::process::Recipe;
use signpost_learning::ranking::{Metric, Ranker};
use signpost_learning::replay::{Log, Replay};
use signpost_learning::tasks::{TaskLog, TaskModel, TaskSet, Validated};
use signpost_learning::{Examples, TooLittleData};

use super::models::{QuestionModel, ServiceModel};
use super::{Models, Outcome, Part, Settings};
use crate::history::pick_of;
use crate::{Engine, Progress, Result, Snapshot};

const EVENTS_PER_PAGE: u32 = 10_000;
const QUESTIONS: &str = "questions";
const SERVICES: &str = "services";
const TASKS: &str = "tasks";

/// A new model, and how it measured.
type Trained<Model> = Result<(Model, Part), TooLittleData>;

/// What training takes from the event log. Anonymous events are left out, so visitors cannot steer the models.
#[derive(Default)]
pub(super) struct Logs {
    pub picks: Log,
    pub tasks: TaskLog,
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
    /// Whether a model that measures worse is refused.
    checked: bool,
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
        let Settings { metric, process, .. } = self.settings.training;
        let replay = Replay::new(&snapshot.catalog, &snapshot.ontology, logs.picks);
        let mut proposal = Proposal { accepted: current.clone(), every: current.clone(), parts: Vec::new(), checked };
        progress.begin("Training", 3);
        proposal.add(QUESTIONS, train_questions(&replay, metric, current), |models| &mut models.questions);
        progress.advance(1);
        proposal.add(SERVICES, train_services(&replay, metric, process, current), |models| &mut models.services);
        progress.advance(1);
        drop(replay);
        let tasks = TaskSet::find(&logs.tasks, &snapshot.catalog, self.meaning());
        proposal.add(TASKS, tasks.map(|tasks| train_tasks(tasks, current)), |models| &mut models.tasks);
        progress.advance(1);
        proposal
    }
}

impl Proposal {
    /// Reports how one model's training went, and puts the new model in its `place`.
    fn add<Model>(&mut self, name: &str, trained: Trained<Model>, place: fn(&mut Models) -> &mut Option<Arc<Model>>) {
        let (model, part) = match trained {
            Ok((model, part)) => (Arc::new(model), if self.checked { part.checked() } else { part }),
            Err(why) => return self.parts.push(Part::untrained(name, why.to_string())),
        };
        if part.outcome == Outcome::Trained {
            *place(&mut self.accepted) = Some(model.clone());
        }
        *place(&mut self.every) = Some(model);
        self.parts.push(part);
    }
}

fn train_questions(replay: &Replay, metric: Metric, current: &Models) -> Trained<QuestionModel> {
    let examples = replay.questions()?;
    let current_score = current.question_ranker().measure(&examples.later, metric);
    let (ranker, part) = train_ranker(QUESTIONS, &examples, metric, current_score);
    Ok((QuestionModel { ranker, dialog_turns: examples.dialog_turns }, part))
}

fn train_services(replay: &Replay, metric: Metric, recipe: Recipe, current: &Models) -> Trained<ServiceModel> {
    let process = replay.process_model(recipe);
    let examples = replay.services(&process)?;
    // The ranker that serves is measured with the process model that it was trained with.
    let own_lists = current.process().map(|process| replay.later_services(process));
    let current_score = current.service_ranker().measure(own_lists.as_ref().unwrap_or(&examples.later), metric);
    let (ranker, part) = train_ranker(SERVICES, &examples, metric, current_score);
    Ok((ServiceModel { ranker, process }, part))
}

fn train_tasks(tasks: TaskSet, current: &Models) -> (TaskModel, Part) {
    let Validated { model, missions, score, current_score } = tasks.train(current.tasks.as_deref());
    (model, Part::measured(TASKS, missions, "hit@1".to_owned(), score, current_score))
}

/// A new ranker, and how it does on the later lists beside the one that serves.
fn train_ranker(name: &str, examples: &Examples, metric: Metric, current_score: f64) -> (Ranker, Part) {
    let Examples { earlier, later, .. } = examples;
    let ranker = Ranker::adarank_with_blend(earlier, metric);
    let score = ranker.measure(later, metric);
    let part = Part::measured(name, earlier.len(), metric.to_string(), score, Some(current_score));
    let part = Part { weights: ranker.weights().to_vec(), importance: reliance(&ranker, later), ..part };
    (ranker, part)
}
