//! The trained model: the tasks, what follows each, and the services used together.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Catalog, Scope, Slot};
use signpost_language::embedding::Vector;
use signpost_language::goal::Goal;
use utoipa::ToSchema;

use super::graph::{Rule, Weighting};
use super::{Frame, Meaning, TaskIndex, clusters};

/// Tasks this alike are rewordings of each other whatever their verbs.
const REWORDING: f32 = 0.85;
/// Popularity alone never suggests a task this alike.
const RESEMBLING: f32 = 0.75;

/// Something that several users set out to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    /// Made from the label, so that it outlives retraining.
    pub id: String,
    /// Such as "book a flight".
    pub label: String,
    pub(super) frame: Frame,
    pub(super) centre: Vector,
    /// The services most often chosen for it, commonest first.
    pub(super) services: Vec<Slot>,
}

impl Task {
    pub(super) fn is_reworded_by(&self, other: &Task) -> bool {
        let narrows = |narrow: &Frame, broad: &Frame| {
            narrow.object.strip_suffix(&broad.object).is_some_and(|rest| rest.is_empty() || rest.ends_with(' '))
        };
        let same_thing = narrows(&self.frame, &other.frame) || narrows(&other.frame, &self.frame);
        same_thing && self.frame.action == other.frame.action || self.centre.similarity(&other.centre) >= REWORDING
    }

    pub(super) fn resembles(&self, other: &Task) -> bool {
        self.centre.similarity(&other.centre) >= RESEMBLING
    }

    /// Whether it may be shown: its main service is not hidden, and not all of its services have been deleted.
    pub fn is_within(&self, catalog: &Catalog, scope: &Scope) -> bool {
        self.services.is_empty()
            || self.services.iter().find(|slot| catalog.get(**slot).is_some()).is_some_and(|slot| scope.allows(*slot))
    }
}

/// Answers each question by a look-up, so a suggestion costs the same however long the log was.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskModel {
    /// What made the centres, since vectors from another model cannot be compared with them.
    pub(super) meaning: String,
    /// When its last mission began.
    pub(super) until: i64,
    pub(super) rule: Rule,
    pub(super) tasks: Vec<Task>,
    /// The intents that nearly always mean one task.
    pub(super) by_frame: BTreeMap<Frame, TaskIndex>,
    pub(super) by_service: BTreeMap<Slot, TaskIndex>,
    /// For each task, its suggestions.
    pub(super) next: Vec<Vec<TaskIndex>>,
    /// For each task, the number of its missions, and its heaviest edges with their weights.
    pub(super) drawn: Vec<(f32, Vec<(TaskIndex, f32)>)>,
    pub(super) popular: Vec<TaskIndex>,
    pub(super) companions: BTreeMap<Slot, Vec<Slot>>,
}

impl TaskModel {
    /// The task that a goal belongs to, and those to suggest after it.
    pub fn after_goal(&self, goal: &Goal, meaning: Meaning) -> Option<(&Task, Vec<&Task>)> {
        let by_vector =
            || Some(self.nearest(&(meaning.identity() == self.meaning).then(|| meaning.of(&goal.text))?)? as TaskIndex);
        self.by_frame.get(&Frame::of(goal)).copied().or_else(by_vector).map(|task| self.after(task))
    }

    /// The task that a service is most often chosen for, and those to suggest after it.
    pub fn after_service(&self, service: Slot) -> Option<(&Task, Vec<&Task>)> {
        self.by_service.get(&service).map(|task| self.after(*task))
    }

    /// What to suggest after a goal that belongs to no task.
    pub fn popular(&self) -> Vec<&Task> {
        self.at(&self.popular)
    }

    /// The services most often chosen in the same mission as this one.
    pub fn companions(&self, service: Slot) -> &[Slot] {
        self.companions.get(&service).map_or(&[], Vec::as_slice)
    }

    /// The graph, with the heaviest edges of each task.
    pub fn draw(&self) -> TaskGraphDrawing {
        let tasks = || self.tasks.iter().zip(&self.drawn);
        let edges = tasks().flat_map(|(from, (_, edges))| {
            edges.iter().map(|(to, weight)| TaskEdge {
                from: from.id.clone(),
                to: self.tasks[*to as usize].id.clone(),
                weight: *weight,
            })
        });
        let node = |(task, (missions, _)): (&Task, &(f32, _))| TaskNode {
            id: task.id.clone(),
            label: task.label.clone(),
            weight: *missions,
        };
        TaskGraphDrawing {
            weighting: Some(self.rule.weighting),
            threshold: self.rule.threshold,
            nodes: tasks().map(node).collect(),
            edges: edges.collect(),
        }
    }

    pub(super) fn nearest(&self, vector: &Vector) -> Option<usize> {
        clusters::nearest(self.tasks.iter().map(|task| &task.centre), vector)
    }

    fn after(&self, task: TaskIndex) -> (&Task, Vec<&Task>) {
        (&self.tasks[task as usize], self.at(&self.next[task as usize]))
    }

    fn at(&self, tasks: &[TaskIndex]) -> Vec<&Task> {
        tasks.iter().map(|task| &self.tasks[*task as usize]).collect_vec()
    }
}

/// The task graph, ready to draw. It is empty until a model has been trained.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct TaskGraphDrawing {
    /// The weighting that validated best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weighting: Option<Weighting>,
    /// The least weight of an edge.
    pub threshold: f32,
    pub nodes: Vec<TaskNode>,
    pub edges: Vec<TaskEdge>,
}

/// A task.
#[derive(Debug, Serialize, ToSchema)]
pub struct TaskNode {
    pub id: String,
    pub label: String,
    /// The number of missions that had it along with another task.
    pub weight: f32,
}

/// A task that tends to follow another.
#[derive(Debug, Serialize, ToSchema)]
pub struct TaskEdge {
    pub from: String,
    pub to: String,
    /// From 0 to 1, by the graph's weighting.
    pub weight: f32,
}
