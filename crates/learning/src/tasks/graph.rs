//! The weighted task graph, and ranking a task's neighbours in it.

use std::sync::Arc;

use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::placing::{Placement, Task, served};
use super::tally::tally;
use super::{MOST_SUGGESTIONS, TaskIndex};
use crate::numbers::highest;

/// What a goal after a mission's opening counts for, where the weighting favours the opening.
const LATER_WEIGHT: f32 = 0.1;

/// Tasks with their scores, best first.
pub(super) type Scored = Vec<(TaskIndex, f32)>;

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
    /// The share of the missions that open with the first task which go on to the second.
    Opening,
}

impl Weighting {
    pub(super) const ALL: [Self; 4] = [Self::Sequence, Self::Support, Self::Confidence, Self::Opening];

    /// Whether a weight is a share of the first task's missions, and not of all.
    pub(super) fn is_conditional(self) -> bool {
        matches!(self, Self::Confidence | Self::Opening)
    }

    fn is_ordered(self) -> bool {
        matches!(self, Self::Sequence | Self::Opening)
    }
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

/// A mission as the first goal of each of its tasks, in order.
pub(super) struct Mission {
    pub user: u32,
    pub time: i64,
    pub goals: Vec<Arc<Placement>>,
}

impl Mission {
    /// Its first third, and the rest.
    pub fn opening_and_rest(&self) -> (&[Arc<Placement>], &[Arc<Placement>]) {
        self.goals.split_at((self.goals.len() / 3).max(1))
    }

    /// The tasks that the goal at a position counts for.
    fn sources(&self, at: usize, weighting: Weighting) -> impl Iterator<Item = (TaskIndex, f32)> {
        let is_later = weighting == Weighting::Opening && at >= self.opening_and_rest().0.len();
        let weight = if is_later { LATER_WEIGHT } else { 1.0 };
        self.goals[at].chances().map(move |(task, chance)| (task, weight * chance))
    }

    /// The tasks that the goal at a position counts as leading to.
    fn targets(&self, at: usize, weighting: Weighting) -> Vec<(TaskIndex, f32)> {
        let earlier = if weighting.is_ordered() { &[] } else { &self.goals[..at] };
        served(earlier.iter().chain(&self.goals[at + 1..]).map(Arc::as_ref))
    }
}

/// Nodes hold the number of missions with a task, and edges the number with both of theirs.
pub(super) struct TaskGraph {
    graph: DiGraph<f32, f32>,
    missions: f32,
    /// The tasks that are most often there to be suggested, each with its share of the missions.
    pub popular: Scored,
}

impl TaskGraph {
    pub fn count(missions: &[&Mission], tasks: usize, weighting: Weighting) -> Self {
        let by_user = || missions.iter().map(|mission| (mission.user, *mission));
        let nodes = tally(by_user(), |mission| (0..mission.goals.len()).flat_map(|at| mission.sources(at, weighting)));
        let edges = tally(by_user(), |mission| {
            let pairs = (0..mission.goals.len())
                .flat_map(|at| mission.sources(at, weighting).cartesian_product(mission.targets(at, weighting)));
            pairs.map(|((from, weight), (to, fullness))| ((from, to), weight * fullness))
        });
        let suggestible = tally(by_user(), |mission| {
            mission.goals.iter().skip(usize::from(weighting.is_ordered())).map(|goal| (goal.task, 1.0))
        });

        let mut graph = DiGraph::new();
        for task in 0..tasks as TaskIndex {
            graph.add_node(nodes.get(&task).map_or(0.0, |tally| tally.count));
        }
        let shared = edges.into_iter().filter(|((from, to), tally)| from != to && tally.is_shared());
        graph.extend_with_edges(shared.map(|((from, to), tally)| (from, to, tally.count)));
        let missions = missions.len() as f32;
        let shares = suggestible.into_iter().map(|(task, tally)| (task, tally.count / missions));
        Self { graph, missions, popular: highest(shares, 2 * MOST_SUGGESTIONS) }
    }

    pub fn missions_with(&self, task: TaskIndex) -> f32 {
        self.graph[NodeIndex::from(task)]
    }

    /// The edges from a task that pass the rule's threshold: where to, in how many missions, and the weight.
    pub fn edges(&self, from: TaskIndex, rule: Rule) -> impl Iterator<Item = (TaskIndex, f32, f32)> {
        let whole = if rule.weighting.is_conditional() { self.missions_with(from) } else { self.missions };
        let edges = self.graph.edges(from.into());
        let weighed =
            edges.map(move |edge| (edge.target().index() as TaskIndex, *edge.weight(), edge.weight() / whole));
        weighed.filter(move |(.., weight)| *weight >= rule.threshold)
    }

    /// What to suggest after each task, with the chance of each. Popularity decides where the edges are few or light.
    pub fn suggestions(&self, tasks: &[Task], rule: Rule) -> Vec<Scored> {
        let after = |(from, task): (TaskIndex, &Task)| {
            let seen = self.edges(from, rule).map(|(to, missions, _)| (to, missions));
            let guessed =
                self.popular.iter().filter(|(to, _)| rule.back_off > 0.0 && !task.resembles(&tasks[*to as usize]));
            let counts = seen.chain(guessed.map(|(to, share)| (*to, rule.back_off * share))).into_grouping_map().sum();
            let chances =
                counts.into_iter().map(|(to, count)| (to, count / (self.missions_with(from) + rule.back_off)));
            highest(chances.filter(|(to, _)| !task.is_reworded_by(&tasks[*to as usize])), MOST_SUGGESTIONS)
        };
        (0..).zip(tasks).map(after).collect()
    }
}
