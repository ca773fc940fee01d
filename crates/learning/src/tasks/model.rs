//! The trained model: the tasks, what follows each, and the services used together.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_catalog::Slot;
use signpost_language::goal::Goal;
use utoipa::ToSchema;

use super::graph::{Rule, Scored, Weighting};
use super::placing::{Placement, Task, TaskSpace};
use super::wordings::{Frame, Meaning};
use super::{MOST_SUGGESTIONS, TaskIndex};
use crate::numbers::highest;

/// A suggestion that scores less than this share of the best one belongs to another mission.
const LEAST_SHARE_OF_BEST: f32 = 0.1;

/// Keeps no history, so a suggestion costs the same however long the log was.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskModel {
    /// When its last mission began.
    pub(super) until: i64,
    pub(super) rule: Rule,
    pub(super) space: TaskSpace,
    /// The intents that nearly always mean one task.
    pub(super) by_frame: BTreeMap<Frame, TaskIndex>,
    pub(super) by_service: BTreeMap<Slot, TaskIndex>,
    /// For each task, its suggestions with their chances.
    pub(super) next: Vec<Scored>,
    /// For each task, the number of its missions, and its heaviest edges with their weights.
    pub(super) drawn: Vec<(f32, Scored)>,
    pub(super) popular: Scored,
    pub(super) companions: BTreeMap<Slot, Vec<Slot>>,
}

impl TaskModel {
    /// The task that a goal belongs to, and those to suggest after it.
    pub fn after_goal(&self, goal: &Goal, meaning: Meaning) -> Option<(&Task, Vec<&Task>)> {
        let placement = match self.by_frame.get(&Frame::of(goal)) {
            Some(task) => Placement::at(*task),
            None if meaning.identity() == self.space.meaning => self.space.place(&meaning.of(&goal.text))?,
            None => return None,
        };
        Some(self.after(&placement))
    }

    /// The task that a service is most often chosen for, and those to suggest after it.
    pub fn after_service(&self, service: Slot) -> Option<(&Task, Vec<&Task>)> {
        self.by_service.get(&service).map(|task| self.after(&Placement::at(*task)))
    }

    /// What to suggest after a goal that belongs to no task.
    pub fn popular(&self) -> Vec<&Task> {
        self.varied(self.popular.iter().map(|(task, _)| *task))
    }

    /// The services most often chosen in the same mission as this one.
    pub fn companions(&self, service: Slot) -> &[Slot] {
        self.companions.get(&service).map_or(&[], Vec::as_slice)
    }

    /// The graph, with the heaviest edges of each task.
    pub fn draw(&self) -> TaskGraphDrawing {
        let tasks = || self.space.tasks.iter().zip(&self.drawn);
        let edges = tasks().flat_map(|(from, (_, edges))| {
            edges.iter().map(|(to, weight)| TaskEdge {
                from: from.id.clone(),
                to: self.space.task(*to).id.clone(),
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

    /// Mixes the suggestions of the tasks that a goal may belong to.
    fn after(&self, goal: &Placement) -> (&Task, Vec<&Task>) {
        let own = self.space.task(goal.task);
        let votes = goal.chances().flat_map(|(task, belonging)| {
            self.next[task as usize].iter().map(move |(next, chance)| (*next, belonging * chance))
        });
        let scores = votes.into_grouping_map().sum().into_iter();
        let ranked = highest(scores.filter(|(next, _)| !own.is_reworded_by(self.space.task(*next))), MOST_SUGGESTIONS);
        let least = ranked.first().map_or(0.0, |(_, score)| score * LEAST_SHARE_OF_BEST);
        (own, self.varied(ranked.into_iter().filter(|(_, score)| *score >= least).map(|(next, _)| next)))
    }

    /// The tasks, without those that resemble or overlap an earlier one.
    fn varied(&self, tasks: impl Iterator<Item = TaskIndex>) -> Vec<&Task> {
        let mut kept = Vec::<&Task>::new();
        for task in tasks.map(|task| self.space.task(task)) {
            if !kept.iter().any(|earlier| earlier.resembles(task) || earlier.overlaps(task, self.space.spread)) {
                kept.push(task);
            }
        }
        kept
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
