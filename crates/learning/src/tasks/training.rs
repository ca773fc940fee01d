//! From the log to tasks and missions, and from those to a validated model.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use signpost_catalog::{Catalog, Slot};

use super::companions::companions;
use super::evaluation::{Outcome, best_rule};
use super::graph::{Mission, Rule, Scored, TaskGraph};
use super::log::{Step, TaskLog};
use super::model::TaskModel;
use super::placing::{Placement, Task, TaskSpace};
use super::synthesis::synthesise;
use super::tally::tally;
use super::wordings::{Frame, Meaning, Wording, wordings};
use super::{MOST_SUGGESTIONS, TaskIndex};
use crate::TooLittleData;
use crate::numbers::{highest, leaders};

/// An intent names a task when this share of its users' goals belong to it.
const SURE_SHARE: f32 = 0.8;
/// The latest one in this many missions is kept back to compare models on.
const LATER_SLICE: usize = 5;
const SERVICES_PER_TASK: usize = 5;

/// The tasks found in a log, and its missions in terms of them.
pub struct TaskSet {
    pub(super) space: TaskSpace,
    /// Those with two tasks or more, earliest first.
    pub(super) missions: Vec<Mission>,
    by_frame: BTreeMap<Frame, TaskIndex>,
    by_service: BTreeMap<Slot, TaskIndex>,
    companions: BTreeMap<Slot, Vec<Slot>>,
}

/// A new model, and how its rule did on the latest missions when it had learned only from the earlier ones.
pub struct Validated {
    pub model: TaskModel,
    pub missions: usize,
    /// The share of tasks whose first suggestion the mission went on to do.
    pub score: f64,
    /// The same for the model that serves, unless it has already learned from those missions.
    pub current_score: Option<f64>,
}

impl TaskSet {
    /// Groups the goals of a log into tasks.
    pub fn find(log: &TaskLog, catalog: &Catalog, meaning: Meaning) -> Result<Self, TooLittleData> {
        let mut steps = log.missions();
        let companions = companions(&steps);
        let wordings = wordings(&mut steps, log, catalog, meaning);
        let mut space = synthesise(&steps, &wordings, catalog, meaning);
        let placements: Vec<_> = wordings.par_iter().map(|one| space.place(&one.vector).map(Arc::new)).collect();
        let placement = |step: &Step| placements[step.text? as usize].clone();

        let missions = steps.iter().map(|steps| Mission {
            user: steps[0].user,
            time: steps[0].time,
            goals: steps.iter().filter_map(placement).unique_by(|goal| goal.task).collect(),
        });
        let missions = missions.filter(|mission| mission.goals.len() > 1).collect_vec();
        if missions.iter().map(|mission| mission.user).all_equal() && companions.is_empty() {
            return Err(TooLittleData::Missions);
        }

        let choices = tally(steps.iter().flatten().map(|step| (step.user, step)), |step| {
            Some(((placement(step)?.task, step.service?), 1.0))
        });
        let by_task = choices.iter().map(|((task, slot), tally)| (*task, (*slot, tally.count))).into_group_map();
        for (task, services) in by_task {
            space.tasks[task as usize].services = leaders(services, SERVICES_PER_TASK).collect();
        }
        let by_service = commonest(choices.iter().map(|((task, slot), tally)| (*slot, *task, tally.count)), 0.0);
        // A lens discounts places and dates, and keeps more of a goal than its intent does.
        let by_frame = if space.lens.is_none() { sure_frames(&wordings, &placements) } else { BTreeMap::new() };
        Ok(Self { space, missions, by_frame, by_service, companions })
    }

    /// Builds the graph by the rule that validates best, and measures it beside the `current` model.
    pub fn train(self, current: Option<&TaskModel>) -> Validated {
        let rule = best_rule(&self.missions, &self.space.tasks);
        let last_fifth = self.missions.len() - self.missions.len().div_ceil(LATER_SLICE);
        let unseen = current.map(|current| self.missions.partition_point(|mission| mission.time <= current.until));
        let unseen = unseen.filter(|first| *first < self.missions.len());
        let (earlier, later) = self.missions.split_at(last_fifth.max(unseen.unwrap_or(0)));
        let judge = |suggestions: Vec<Scored>| Outcome::of(later, &suggestions).hit_rate();
        let score = judge(self.graph(earlier, rule).suggestions(&self.space.tasks, rule));
        let comparable = current.filter(|current| unseen.is_some() && current.space.meaning == self.space.meaning);
        let current_score = comparable.map(|current| judge(self.suggestions_of(current)));
        Validated { missions: self.missions.len(), score, current_score, model: self.into_model(rule) }
    }

    fn graph(&self, missions: &[Mission], rule: Rule) -> TaskGraph {
        TaskGraph::count(&missions.iter().collect_vec(), self.space.tasks.len(), rule.weighting)
    }

    /// Another model's suggestions in terms of these tasks, so that coarser tasks do not make it look better.
    fn suggestions_of(&self, other: &TaskModel) -> Vec<Scored> {
        let own = other.space.tasks.iter().map(|task| Some(self.space.place(&task.plain)?.task)).collect_vec();
        let after = |task: &Task| {
            let next = other.space.place(&task.plain).map_or(&other.popular, |at| &other.next[at.task as usize]);
            next.iter().filter_map(|(next, chance)| Some((own[*next as usize]?, *chance))).collect()
        };
        self.space.tasks.iter().map(after).collect()
    }

    fn into_model(self, rule: Rule) -> TaskModel {
        let graph = self.graph(&self.missions, rule);
        let drawn = |task| {
            let edges = graph.edges(task, rule).map(|(to, _, weight)| (to, weight));
            (graph.missions_with(task), highest(edges, MOST_SUGGESTIONS))
        };
        TaskModel {
            until: self.missions.last().map_or(0, |mission| mission.time),
            rule,
            next: graph.suggestions(&self.space.tasks, rule),
            drawn: (0..self.space.tasks.len() as TaskIndex).map(drawn).collect(),
            popular: graph.popular,
            space: self.space,
            by_frame: self.by_frame,
            by_service: self.by_service,
            companions: self.companions,
        }
    }
}

/// The intents that several users typed and that nearly always mean one task.
fn sure_frames(wordings: &[Wording], placements: &[Option<Arc<Placement>>]) -> BTreeMap<Frame, TaskIndex> {
    let placed = wordings.iter().zip(placements).filter_map(|(wording, goal)| Some((wording, goal.as_ref()?.task)));
    let typed =
        placed.flat_map(|(wording, task)| wording.users.iter().map(move |user| (*user, (&wording.frame, task))));
    let tallies = tally(typed, |intent| [(intent, 1.0)]).into_iter();
    let shared = tallies.filter(|((frame, _), tally)| tally.is_shared() && !frame.object.is_empty());
    commonest(shared.map(|((frame, task), tally)| (frame.clone(), task, tally.count)), SURE_SHARE)
}

/// For each key the task with the highest count, if that is at least `least_share` of the key's total.
fn commonest<Key: Ord + Hash>(
    counts: impl Iterator<Item = (Key, TaskIndex, f32)>,
    least_share: f32,
) -> BTreeMap<Key, TaskIndex> {
    let leading = |(key, tasks): (Key, Scored)| {
        let total: f32 = tasks.iter().map(|(_, count)| count).sum();
        highest(tasks, 1).pop().filter(|(_, count)| *count >= least_share * total).map(|(task, _)| (key, task))
    };
    counts.map(|(key, task, count)| (key, (task, count))).into_group_map().into_iter().filter_map(leading).collect()
}
