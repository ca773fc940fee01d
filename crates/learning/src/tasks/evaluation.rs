//! The paper's protocol: each task of a mission's first third suggests, and the rest of the mission judges.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::index;
use serde::Serialize;

use super::graph::{Mission, Rule, Scored, TaskGraph, Weighting};
use super::placing::{Task, served};
use super::{MOST_SUGGESTIONS, TaskIndex, TaskSet};
use crate::numbers::{leaders, significant_gain};

const FOLDS: u32 = 5;
/// Rules are compared on this many of the latest missions.
const MOST_VALIDATED: usize = 10_000;
const JOINT_THRESHOLDS: [f32; 6] = [0.0, 0.001, 0.003, 0.01, 0.03, 0.1];
const CONDITIONAL_THRESHOLDS: [f32; 6] = [0.0, 0.1, 0.2, 0.3, 0.5, 0.7];
/// Training tries this many of the lowest thresholds, with each of these weights for popularity.
const THRESHOLDS_TRIED: usize = 2;
const BACK_OFFS: [f32; 3] = [1.0, 30.0, 1000.0];
/// Ignoring order gives every edge the most evidence, so this rule serves unless another is clearly better.
const USUAL_RULE: Rule = Rule { weighting: Weighting::Confidence, threshold: 0.0, back_off: BACK_OFFS[0] };
/// By how many standard errors, over users. Among many rules one wins by luck if a few busy users may decide.
const CLEARLY_BETTER: f64 = 2.0;
/// No edge is this heavy.
const POPULARITY_ALONE: Rule = Rule { weighting: Weighting::Support, threshold: 1.0, back_off: 1.0 };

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

impl TaskSet {
    /// Precision against coverage for each weighting as its threshold rises, then for popularity alone, for the rule
    /// that training would choose, and for random suggestions.
    pub fn precision_against_coverage(&self) -> Vec<CoverageRow> {
        let (missions, tasks) = (&self.missions, &self.space.tasks);
        let name = |rule: Rule| format!("{:?}", rule.weighting).to_lowercase();
        let plain = Weighting::ALL
            .into_iter()
            .flat_map(|weighting| thresholds(weighting).map(|threshold| Rule { weighting, threshold, back_off: 0.0 }));
        let chosen = best_rule(missions, tasks);
        let (names, rules): (Vec<_>, Vec<_>) = plain
            .map(|rule| (name(rule), rule))
            .chain([("popularity".to_owned(), POPULARITY_ALONE)])
            .chain([(format!("{} with back-off (chosen)", name(chosen)), chosen)])
            .unzip();
        let totals =
            cross_validate(missions, tasks, &rules).into_iter().map(|users| users.into_iter().sum::<Outcome>());
        let rows =
            names.into_iter().zip(&rules).zip(totals).map(|((name, rule), total)| total.row(name, rule.threshold));

        let mut random = SmallRng::seed_from_u64(0);
        let draw = |_| {
            let drawn = index::sample(&mut random, tasks.len(), tasks.len().min(MOST_SUGGESTIONS));
            drawn.iter().map(|task| (task as TaskIndex, 0.0)).collect()
        };
        let by_chance = Outcome::of(missions, &tasks.iter().map(draw).collect_vec());
        rows.chain([by_chance.row("random".to_owned(), 0.0)]).collect()
    }
}

/// The rule that validates best.
pub(super) fn best_rule(missions: &[Mission], tasks: &[Task]) -> Rule {
    let others = iproduct!(Weighting::ALL, 0..THRESHOLDS_TRIED, BACK_OFFS).map(|(weighting, at, back_off)| Rule {
        weighting,
        threshold: thresholds(weighting)[at],
        back_off,
    });
    let rules = [USUAL_RULE].into_iter().chain(others).collect_vec();
    let right = |users: Vec<Outcome>| users.iter().map(|outcome| outcome.right).collect_vec();
    let right = cross_validate(missions, tasks, &rules).into_iter().map(right).collect_vec();
    let gains =
        right.iter().enumerate().filter_map(|(at, own)| Some((at, significant_gain(own, &right[0], CLEARLY_BETTER)?)));
    leaders(gains, 1).next().map_or(USUAL_RULE, |at| rules[at])
}

fn thresholds(weighting: Weighting) -> [f32; 6] {
    if weighting.is_conditional() { CONDITIONAL_THRESHOLDS } else { JOINT_THRESHOLDS }
}

/// For each rule, how it does for each user when its graph has not seen their missions.
fn cross_validate(missions: &[Mission], tasks: &[Task], rules: &[Rule]) -> Vec<Vec<Outcome>> {
    let missions = &missions[missions.len().saturating_sub(MOST_VALIDATED)..];
    let mut outcomes = vec![Vec::new(); rules.len()];
    for fold in 0..FOLDS {
        let (mut held_out, taught): (Vec<_>, Vec<_>) =
            missions.iter().partition(|mission| mission.user % FOLDS == fold);
        held_out.sort_by_key(|mission| mission.user);
        for weighting in Weighting::ALL {
            let graph = TaskGraph::count(&taught, tasks.len(), weighting);
            for (rule, outcomes) in rules.iter().zip(&mut outcomes).filter(|(rule, _)| rule.weighting == weighting) {
                let suggestions = graph.suggestions(tasks, *rule);
                let users = held_out.chunk_by(|left, right| left.user == right.user);
                outcomes.extend(users.map(|own| Outcome::of(own.iter().copied(), &suggestions)));
            }
        }
    }
    outcomes
}

/// How the first suggestions for some missions fared.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    asked: f64,
    covered: f64,
    right: f64,
}

impl Outcome {
    pub fn of<'a>(missions: impl IntoIterator<Item = &'a Mission>, suggestions: &[Scored]) -> Self {
        let mut outcome = Self::default();
        for (opening, rest) in missions.into_iter().map(Mission::opening_and_rest) {
            let wanted = served(rest.iter().map(Arc::as_ref));
            let is_new = |next: &TaskIndex| opening.iter().all(|goal| goal.task != *next);
            for goal in opening {
                let first = suggestions[goal.task as usize].iter().map(|(next, _)| *next).find(is_new);
                let hit = wanted.iter().find(|(task, _)| Some(*task) == first);
                outcome.asked += 1.0;
                outcome.covered += f64::from(first.is_some());
                outcome.right += hit.map_or(0.0, |(_, fullness)| f64::from(*fullness));
            }
        }
        outcome
    }

    /// The share of all tasks whose first suggestion was right, so that silence earns nothing.
    pub fn hit_rate(self) -> f64 {
        self.right / self.asked.max(1.0)
    }

    fn row(self, weighting: String, threshold: f32) -> CoverageRow {
        let (coverage, precision) = (self.covered / self.asked.max(1.0), self.right / self.covered.max(1.0));
        CoverageRow { weighting, threshold, coverage, precision }
    }
}

impl std::iter::Sum for Outcome {
    fn sum<I: Iterator<Item = Self>>(outcomes: I) -> Self {
        outcomes.fold(Self::default(), |sum, Self { asked, covered, right }| Self {
            asked: sum.asked + asked,
            covered: sum.covered + covered,
            right: sum.right + right,
        })
    }
}
