//! The tasks of a model, and finding the ones that a goal is near.
//!
//! Clustering cuts a task with many wordings into several, which would then lose every count to a task with few. So a
//! goal counts for each task that is nearly as close as its own. Closeness is measured in spreads, the usual distance
//! from a goal to its task, so that where everyone types the same few phrases each counts for its own task alone.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Catalog, Scope, Slot};
use signpost_language::embedding::Vector;

use super::TaskIndex;
use super::clusters::LEAST_SIMILARITY;
use super::lens::Lens;
use super::wordings::Frame;
use crate::numbers::{highest, shares};

/// Tasks this alike are rewordings of each other whatever their verbs.
const REWORDING: f32 = 0.85;
/// Tasks this alike are too close to suggest one after the other without evidence, or both at once.
const RESEMBLING: f32 = 0.75;
/// A goal serves in full a task that is up to one spread further than its own, and from this many not at all.
const FURTHEST_GAP: f32 = 2.0;
/// Tasks whose centres are up to this many spreads apart share most of their goals.
const OVERLAPPING: f32 = 2.5;
/// The chance that a goal belongs to a task falls e-fold with each gap of this many spreads.
const BELONGING_GAP: f32 = 0.45;
const MOST_NEAR: usize = 12;

/// Something that several users set out to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    /// Made from the label, so that it outlives retraining.
    pub id: String,
    /// Such as "book a flight".
    pub label: String,
    pub(super) frame: Frame,
    /// The mean of its goals as they were embedded, which compares across models.
    pub(super) plain: Vector,
    /// Their mean as seen through the lens.
    pub(super) centre: Vector,
    /// The services most often chosen for it, commonest first.
    pub(super) services: Vec<Slot>,
}

impl Task {
    /// Whether it may be shown: its main service is not hidden, and not all of its services have been deleted.
    pub fn is_within(&self, catalog: &Catalog, scope: &Scope) -> bool {
        self.services.is_empty()
            || self.services.iter().find(|slot| catalog.get(**slot).is_some()).is_some_and(|slot| scope.allows(*slot))
    }

    pub(super) fn is_reworded_by(&self, other: &Task) -> bool {
        self.frame.narrows(&other.frame)
            || other.frame.narrows(&self.frame)
            || self.centre.similarity(&other.centre) >= REWORDING
    }

    pub(super) fn overlaps(&self, other: &Task, spread: f32) -> bool {
        1.0 - self.centre.similarity(&other.centre) <= OVERLAPPING * spread
    }

    pub(super) fn resembles(&self, other: &Task) -> bool {
        self.is_reworded_by(other) || self.centre.similarity(&other.centre) >= RESEMBLING
    }
}

/// The tasks, in the space where they were found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct TaskSpace {
    /// What made the vectors, since those from another model cannot be compared with them.
    pub meaning: String,
    pub lens: Option<Lens>,
    /// The median of one less the similarity between a goal and its task.
    pub spread: f32,
    pub tasks: Vec<Task>,
}

impl TaskSpace {
    pub fn task(&self, task: TaskIndex) -> &Task {
        &self.tasks[task as usize]
    }

    /// Where a goal with this embedding lies, unless it is like no task.
    pub fn place(&self, plain: &Vector) -> Option<Placement> {
        let focused = self.lens.as_ref().map(|lens| lens.focus(plain));
        let similarities = self.tasks.iter().map(|task| task.centre.similarity(focused.as_ref().unwrap_or(plain)));
        let near = highest((0..).zip(similarities), MOST_NEAR);
        let &(task, closest) = near.first()?;
        // Through the lens, even a goal about something else points towards some task.
        if self.task(task).plain.similarity(plain) < LEAST_SIMILARITY {
            return None;
        }
        let gaps = near.into_iter().map(|(task, similarity)| (task, (closest - similarity) / self.spread));
        Some(Placement { task, gaps: gaps.take_while(|(_, gap)| *gap < FURTHEST_GAP).collect() })
    }
}

/// A goal's place among the tasks.
pub(super) struct Placement {
    /// The nearest.
    pub task: TaskIndex,
    /// The near ones, each with how many spreads further it is than the nearest.
    gaps: Box<[(TaskIndex, f32)]>,
}

impl Placement {
    /// For a goal whose task is certain.
    pub fn at(task: TaskIndex) -> Self {
        Self { task, gaps: [(task, 0.0)].into() }
    }

    /// The chance that the goal belongs to each task near it.
    pub fn chances(&self) -> impl Iterator<Item = (TaskIndex, f32)> {
        let chances = shares(self.gaps.iter().map(|(_, gap)| (-gap / BELONGING_GAP).exp()));
        self.gaps.iter().map(|(task, _)| *task).zip(chances)
    }
}

/// The tasks that some goals served, each with how fully, from 0 to 1.
pub(super) fn served<'a>(goals: impl IntoIterator<Item = &'a Placement>) -> Vec<(TaskIndex, f32)> {
    let gaps = goals.into_iter().flat_map(|goal| &goal.gaps).sorted_by(|left, right| left.1.total_cmp(&right.1));
    let nearest = gaps.sorted_by_key(|(task, _)| *task).dedup_by(|left, right| left.0 == right.0);
    nearest.map(|(task, gap)| (*task, (FURTHEST_GAP - gap).min(1.0))).collect()
}
