//! The weighted task graph, and ranking a task's neighbours in it.

use std::hash::Hash;

use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::model::Task;
use super::{FEWEST_USERS, TaskIndex};

/// One user's repeats of a task or a pair count up to this many times.
const MOST_REPEATS: u32 = 25;
/// How many suggestions are kept for each task.
pub(super) const MOST_SUGGESTIONS: usize = 20;
/// A suggestion that scores less than this share of the best one belongs to another mission.
const LEAST_SHARE_OF_BEST: f32 = 0.1;

/// How an edge is weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TaskWeighting)]
pub enum Weighting {
    /// The share of missions that have the first task and later the second.
    Sequence,
    /// The share of missions that have both, in any order.
    Support,
    /// The share of the first task's missions that have the second too.
    Confidence,
}

impl Weighting {
    pub(super) const ALL: [Self; 3] = [Self::Sequence, Self::Support, Self::Confidence];
}

/// How the graph is made and read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Rule {
    pub weighting: Weighting,
    /// Lighter edges are left out.
    pub threshold: f32,
    /// How many missions' worth of evidence popularity counts as. With none, only edges suggest.
    pub back_off: f32,
}

/// A mission as its tasks, each once, in the order that they began.
pub(super) struct Mission {
    pub user: u32,
    pub time: i64,
    pub tasks: Vec<TaskIndex>,
}

/// How often something happened, and to how many users.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub count: f32,
    pub users: u32,
}

/// Tallies things by who did them, with one user's weight capped.
pub(super) fn tally<Key: Copy + Eq + Hash>(done: impl Iterator<Item = (u32, Key)>) -> FxHashMap<Key, Tally> {
    let mut repeats = FxHashMap::<(u32, Key), u32>::default();
    done.for_each(|by_user| *repeats.entry(by_user).or_default() += 1);
    let mut tallies = FxHashMap::<Key, Tally>::default();
    for ((_, key), count) in repeats {
        let tally = tallies.entry(key).or_default();
        *tally = Tally { count: tally.count + count.min(MOST_REPEATS) as f32, users: tally.users + 1 };
    }
    tallies
}

/// Nodes hold the number of missions with a task, and edges the number with both of theirs.
pub(super) struct TaskGraph {
    graph: DiGraph<f32, f32>,
    missions: f32,
    /// The tasks that are most often there to be suggested, each with its share.
    popular: Vec<(TaskIndex, f32)>,
}

impl TaskGraph {
    pub fn count<'a>(missions: impl Iterator<Item = &'a Mission> + Clone, tasks: usize, in_order: bool) -> Self {
        let from = |skipped: usize| {
            tally(
                missions
                    .clone()
                    .flat_map(move |mission| mission.tasks.iter().skip(skipped).map(|task| (mission.user, *task))),
            )
        };
        let (present, suggestible) = (from(0), from(usize::from(in_order)));
        let pairs = missions.clone().flat_map(|mission| {
            let ordered = mission.tasks.iter().copied().array_combinations();
            ordered
                .flat_map(|[first, second]| {
                    [(first, second), (second, first)].into_iter().take(if in_order { 1 } else { 2 })
                })
                .map(|pair| (mission.user, pair))
        });
        let mut graph = DiGraph::new();
        for task in 0..tasks as TaskIndex {
            graph.add_node(present.get(&task).map_or(0.0, |tally| tally.count));
        }
        let shared = tally(pairs).into_iter().filter(|(_, tally)| tally.users >= FEWEST_USERS);
        graph.extend_with_edges(shared.map(|((from, to), tally)| (from, to, tally.count)));
        let total: f32 = suggestible.values().map(|tally| tally.count).sum();
        let popular =
            best(suggestible.into_iter().map(|(task, tally)| (task, tally.count / total)), 2 * MOST_SUGGESTIONS);
        Self { graph, missions: missions.count() as f32, popular }
    }

    pub fn popular(&self) -> impl Iterator<Item = TaskIndex> {
        self.popular.iter().map(|(task, _)| *task)
    }

    pub fn missions_with(&self, task: TaskIndex) -> f32 {
        self.graph[NodeIndex::from(task)]
    }

    /// The edges from a task that pass the rule's threshold: where to, in how many missions, and the weight.
    pub fn edges(&self, from: TaskIndex, rule: Rule) -> impl Iterator<Item = (TaskIndex, f32, f32)> {
        let whole = if rule.weighting == Weighting::Confidence { self.missions_with(from) } else { self.missions };
        let edges = self
            .graph
            .edges(from.into())
            .map(move |edge| (edge.target().index() as TaskIndex, *edge.weight(), edge.weight() / whole));
        edges.filter(move |(.., weight)| *weight >= rule.threshold)
    }

    /// What to suggest after each task, best first. Popularity decides where the edges are few or light.
    pub fn suggestions(&self, tasks: &[Task], rule: Rule) -> Vec<Vec<TaskIndex>> {
        let after = |(from, task): (TaskIndex, &Task)| {
            let seen = self.edges(from, rule).map(|(to, missions, _)| (to, missions));
            let guessed =
                self.popular.iter().filter(|(to, _)| rule.back_off > 0.0 && !task.resembles(&tasks[*to as usize]));
            let scores = seen.chain(guessed.map(|(to, share)| (*to, rule.back_off * share))).into_grouping_map().sum();
            let ranked =
                best(scores.into_iter().filter(|(to, _)| !task.is_reworded_by(&tasks[*to as usize])), MOST_SUGGESTIONS);
            let least = ranked.first().map_or(0.0, |(_, score)| score * LEAST_SHARE_OF_BEST);
            ranked.into_iter().filter(|(_, score)| *score >= least).map(|(to, _)| to).collect()
        };
        (0..).zip(tasks).map(after).collect()
    }
}

/// The `most` highest scores, with ties in a fixed order.
pub(super) fn best(scores: impl Iterator<Item = (u32, f32)>, most: usize) -> Vec<(u32, f32)> {
    scores.k_smallest_by(most, |left, right| right.1.total_cmp(&left.1).then(left.0.cmp(&right.0))).collect()
}
