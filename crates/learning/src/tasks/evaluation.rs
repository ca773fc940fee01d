//! The paper's protocol: each task of a mission's first third suggests, and the rest of the mission judges.

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::index;
use serde::Serialize;

use super::graph::{MOST_SUGGESTIONS, Mission, Rule, TaskGraph, Weighting};
use super::model::Task;
use super::{TaskIndex, TaskSet};

const FOLDS: u32 = 5;
const SUPPORT_THRESHOLDS: [f32; 6] = [0.0, 0.001, 0.003, 0.01, 0.03, 0.1];
const CONFIDENCE_THRESHOLDS: [f32; 6] = [0.0, 0.1, 0.2, 0.3, 0.5, 0.7];
/// Training tries this many of the lowest thresholds, with each of these weights for popularity.
const THRESHOLDS_TRIED: usize = 3;
const BACK_OFFS: [f32; 4] = [1.0, 30.0, 1000.0, 30_000.0];

/// One point of the precision against coverage curves.
#[derive(Clone, Debug, Serialize)]
pub struct CoverageRow {
    pub weighting: String,
    pub threshold: f32,
    /// The share of tasks that had something to suggest.
    pub coverage: f64,
    /// The share of first suggestions that the mission went on to do.
    pub precision: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    asked: u32,
    covered: u32,
    right: u32,
}

impl Outcome {
    /// The share of all tasks whose first suggestion was right, so that silence earns nothing.
    pub fn hit_rate(self) -> f64 {
        f64::from(self.right) / f64::from(self.asked.max(1))
    }

    pub fn judge<'a>(mut self, missions: impl Iterator<Item = &'a Mission>, suggestions: &[Vec<TaskIndex>]) -> Self {
        for mission in missions {
            let (done, rest) = mission.tasks.split_at((mission.tasks.len() / 3).max(1));
            for task in done {
                let first = suggestions[*task as usize].iter().find(|next| !done.contains(next));
                self.asked += 1;
                self.covered += u32::from(first.is_some());
                self.right += u32::from(first.is_some_and(|next| rest.contains(next)));
            }
        }
        self
    }

    fn row(self, weighting: &str, threshold: f32) -> CoverageRow {
        let coverage = f64::from(self.covered) / f64::from(self.asked.max(1));
        CoverageRow {
            weighting: weighting.to_owned(),
            threshold,
            coverage,
            precision: f64::from(self.right) / f64::from(self.covered.max(1)),
        }
    }
}

impl Weighting {
    fn thresholds(self) -> [f32; 6] {
        if self == Self::Confidence { CONFIDENCE_THRESHOLDS } else { SUPPORT_THRESHOLDS }
    }
}

/// How each rule does for users whose missions its graph has not seen.
fn cross_validate(missions: &[Mission], tasks: &[Task], rules: &[Rule]) -> Vec<Outcome> {
    let mut outcomes = vec![Outcome::default(); rules.len()];
    for fold in 0..FOLDS {
        let part = |held_out: bool| missions.iter().filter(move |mission| (mission.user % FOLDS == fold) == held_out);
        let graphs = [false, true].map(|in_order| TaskGraph::count(part(false), tasks.len(), in_order));
        // A user who repeats one mission must not choose the rule for everyone.
        let held_out = part(true).unique_by(|mission| (mission.user, &mission.tasks)).collect_vec();
        for (rule, outcome) in rules.iter().zip(&mut outcomes) {
            let graph = &graphs[usize::from(rule.weighting == Weighting::Sequence)];
            *outcome = outcome.judge(held_out.iter().copied(), &graph.suggestions(tasks, *rule));
        }
    }
    outcomes
}

/// The rule that validates best. Of equals, it is the one that trusts the edges most.
pub(super) fn best_rule(missions: &[Mission], tasks: &[Task]) -> Rule {
    let rules = Weighting::ALL.into_iter().cartesian_product(0..THRESHOLDS_TRIED).cartesian_product(BACK_OFFS);
    let rules = rules
        .map(|((weighting, at), back_off)| Rule { weighting, threshold: weighting.thresholds()[at], back_off })
        .collect_vec();
    let outcomes = cross_validate(missions, tasks, &rules);
    rules[outcomes.iter().position_min_by_key(|outcome| std::cmp::Reverse(outcome.right)).unwrap_or(0)]
}

impl TaskSet {
    /// Precision against coverage for each weighting as its threshold rises, then for random suggestions, for
    /// popularity alone and for the rule that training would choose.
    pub fn precision_against_coverage(&self) -> Vec<CoverageRow> {
        let (missions, tasks) = (&self.missions, &self.tasks);
        let plain =
            |weighting: Weighting| weighting.thresholds().map(|threshold| Rule { weighting, threshold, back_off: 0.0 });
        let name = |rule: Rule| format!("{:?}", rule.weighting).to_lowercase();
        let chosen = best_rule(missions, tasks);
        let (names, rules): (Vec<_>, Vec<_>) = (Weighting::ALL
            .into_iter()
            .flat_map(plain)
            .map(|rule| (name(rule), rule)))
        .chain([("popularity".to_owned(), Rule { weighting: Weighting::Support, threshold: 1.0, back_off: 1.0 })])
        .chain([(format!("{} with back-off (chosen)", name(chosen)), chosen)])
        .unzip();
        let outcomes = cross_validate(missions, tasks, &rules);
        let rows =
            names.iter().zip(&rules).zip(outcomes).map(|((name, rule), outcome)| outcome.row(name, rule.threshold));

        let mut chance = SmallRng::seed_from_u64(0);
        let draw = |_| {
            index::sample(&mut chance, tasks.len(), tasks.len().min(MOST_SUGGESTIONS))
                .iter()
                .map(|at| at as TaskIndex)
                .collect()
        };
        let random = Outcome::default().judge(missions.iter(), &tasks.iter().map(draw).collect_vec());
        rows.chain([random.row("random", 0.0)]).collect()
    }
}
