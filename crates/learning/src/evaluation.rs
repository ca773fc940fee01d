//! The papers' evaluations, on any log. Models learn from its earlier events and are judged on the later ones.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::features::{FEATURES, Feature, built_in_ranker};
use crate::graph::LogicalGraph;
use crate::process::Recipe;
use crate::ranking::{Lists, Metric, Ranker};
use crate::replay::{Examples, Replay, runs};

const FIRST: Metric = Metric::Precision(1);
const GROUPS_PER_USER: usize = 5;
/// With fewer held-out lists than this, a user's importances would be noise.
const FEWEST_LISTS_PER_USER: usize = 10;
const MOST_PROCESS_TRIALS: usize = 500;
const TOP: usize = 20;

/// A row of the framework paper's Table III.
#[derive(Debug, Serialize)]
pub struct QuestionScores {
    pub ranker: &'static str,
    #[serde(rename = "P@1")]
    pub precision_at_1: f64,
    #[serde(rename = "P@2")]
    pub precision_at_2: f64,
    #[serde(rename = "R@1")]
    pub recall_at_1: f64,
    #[serde(rename = "R@2")]
    pub recall_at_2: f64,
}

/// AdaRank against the baselines that need no other learner.
pub fn compare_question_rankers(replay: &Replay, examples: &Examples, metric: Metric) -> Vec<QuestionScores> {
    let Examples { earlier, later, .. } = examples;
    let mut graph = LogicalGraph::default();
    replay.slices().0.iter().for_each(|used| graph.add(&used.pick));
    let ranks = graph.page_rank();
    let sum_of =
        |features: &[Feature]| Ranker::fixed(features.iter().map(|feature| (feature.name(), 1.0))).scores(later);
    let beyond_the_paper = (Feature::QualityOfService as usize + 1..FEATURES.len()).collect_vec();
    let rankers = [
        ("AdaRank", Ranker::adarank_with_blend(earlier, metric).scores(later)),
        ("AdaRank without the blend", Ranker::adarank(earlier, metric).scores(later)),
        (
            "AdaRank on the paper's 21 features",
            Ranker::adarank(&earlier.without(&beyond_the_paper), metric).scores(later),
        ),
        ("Built-in weights", built_in_ranker().scores(later)),
        ("Random", sum_of(&[])),
        ("Logical Graph", sum_of(&[Feature::ServiceUsage, Feature::FunctionalScore, Feature::QualityOfService])),
        (
            "PageRank",
            examples.vertices.iter().map(|vertex| ranks.get(vertex).map_or(0.0, |rank| *rank as f32)).collect(),
        ),
        ("User frequency", sum_of(&[Feature::VertexPasses])),
    ];
    let row = |(ranker, scores): (_, Vec<f32>)| QuestionScores {
        ranker,
        precision_at_1: FIRST.mean(later, &scores),
        precision_at_2: Metric::Precision(2).mean(later, &scores),
        recall_at_1: Metric::Recall(1).mean(later, &scores),
        recall_at_2: Metric::Recall(2).mean(later, &scores),
    };
    rankers.map(row).into()
}

/// How much P@1 falls without a group of features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Importance {
    #[schema(example = "Time")]
    pub group: String,
    /// The category that the group is in. A row for a whole category names it in both.
    pub category: String,
    /// P@1 without the group.
    pub without: f64,
    pub importance: f64,
}

/// The groups that matter most for one user: a column of the paper's Table IV.
#[derive(Debug, Serialize)]
pub struct UserImportance {
    pub user: String,
    pub lists: usize,
    pub groups: Vec<&'static str>,
}

/// A group of features, or with `name == category` a whole category.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Group {
    name: &'static str,
    category: &'static str,
}

impl Group {
    fn each() -> impl Iterator<Item = Self> {
        FEATURES.iter().map(|feature| Self { name: feature.group, category: feature.category }).unique()
    }

    fn remove_from(self, lists: &Lists) -> Lists {
        lists.without(&FEATURES.iter().positions(|of| [of.group, of.category].contains(&self.name)).collect_vec())
    }

    fn importance(self, with: f64, without: f64) -> Importance {
        Importance {
            group: self.name.to_owned(),
            category: self.category.to_owned(),
            without,
            importance: with - without,
        }
    }
}

/// How much a trained ranker leans on each group, found by hiding the group from it. It needs no retraining.
pub fn reliance(ranker: &Ranker, lists: &Lists) -> Vec<Importance> {
    let with = ranker.measure(lists, FIRST);
    let rows = Group::each().map(|group| group.importance(with, ranker.measure(&group.remove_from(lists), FIRST)));
    rows.sorted_by(|a, b| b.importance.total_cmp(&a.importance)).collect()
}

/// The paper's Tables V and IV: retrains without each category and each group, and measures for all and for each user.
pub fn importance(examples: &Examples, metric: Metric) -> (Vec<Importance>, Vec<UserImportance>) {
    let hits = |training: &Lists| {
        FIRST.each(&examples.later, &Ranker::adarank_with_blend(training, metric).scores(&examples.later))
    };
    let mean = |hits: &[f64]| hits.iter().sum::<f64>() / hits.len() as f64;
    let with = mean(&hits(&examples.earlier));
    let whole = |group: Group| [Group { name: group.category, ..group }, group];
    let groups = Group::each().flat_map(whole).unique().collect_vec();
    let trials: Vec<_> =
        groups.into_par_iter().map(|group| (group, hits(&group.remove_from(&examples.earlier)))).collect();

    let overall = trials.iter().map(|(group, hits)| group.importance(with, mean(hits)));
    let overall = overall.sorted_by(|a, b| {
        let place = |row: &Importance| (row.category.clone(), row.group != row.category);
        place(a).cmp(&place(b)).then(b.importance.total_cmp(&a.importance))
    });
    let mut lists_of: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    examples.users.iter().enumerate().for_each(|(list, user)| lists_of.entry(user).or_default().push(list));
    let by_user =
        lists_of.into_iter().filter(|(_, lists)| lists.len() >= FEWEST_LISTS_PER_USER).map(|(user, lists)| {
            let groups = trials.iter().filter(|(group, _)| group.name != group.category);
            let without = groups.map(|(group, hits)| (group.name, lists.iter().map(|list| hits[*list]).sum::<f64>()));
            let groups =
                without.sorted_by(|a, b| a.1.total_cmp(&b.1)).take(GROUPS_PER_USER).map(|(name, _)| name).collect();
            UserImportance { user: user.to_owned(), lists: lists.len(), groups }
        });
    (overall.collect(), by_user.sorted_by_key(|user| std::cmp::Reverse(user.lists)).collect())
}

/// How often a ranker suggests the service that was used next.
#[derive(Debug, Serialize)]
pub struct ServiceScores {
    pub ranker: &'static str,
    #[serde(rename = "MRR")]
    pub reciprocal_rank: f64,
    #[serde(rename = "hit@1")]
    pub first: f64,
    #[serde(rename = "hit@5")]
    pub top_5: f64,
    #[serde(rename = "hit@20")]
    pub top_20: f64,
}

/// The blend that serves, beside some of its parts. A service that was not a candidate counts as a miss.
pub fn compare_service_rankers(examples: &Examples, metric: Metric) -> Vec<ServiceScores> {
    let alone = |feature: Feature| Ranker::fixed([(feature.name(), 1.0)]);
    let rankers = [
        ("Learned blend", Ranker::adarank_with_blend(&examples.earlier, metric)),
        ("Built-in weights", built_in_ranker()),
        ("User frequency", alone(Feature::VertexPasses)),
        ("Popularity", alone(Feature::ServiceUsage)),
        ("Process model", alone(Feature::Process)),
    ];
    let reached = examples.later.len() as f64 / (examples.later.len() + examples.missed) as f64;
    let row = |(name, ranker): (_, Ranker)| {
        let scores = ranker.scores(&examples.later);
        let [reciprocal_rank, first, top_5, top_20] = [Metric::Map, FIRST, Metric::Recall(5), Metric::Recall(TOP)]
            .map(|metric| reached * metric.mean(&examples.later, &scores));
        ServiceScores { ranker: name, reciprocal_rank, first, top_5, top_20 }
    };
    rankers.map(row).into()
}

/// A row of the process paper's table.
#[derive(Debug, Serialize)]
pub struct ProcessScores {
    pub events: &'static str,
    pub actions: String,
    pub process: &'static str,
    #[serde(rename = "MRR")]
    pub reciprocal_rank: f64,
    #[serde(rename = "top 20")]
    pub top_20: f64,
}

/// Withholds the last event of part of a later run, and ranks every service in the log by each kind of process model.
pub fn compare_process_models(replay: &Replay) -> Result<Vec<ProcessScores>, String> {
    let (earlier, later) = replay.slices();
    let slots = earlier.iter().chain(later).map(|used| used.pick.slot).unique();
    let candidates = slots.filter_map(|slot| replay.catalog.get(slot)).collect_vec();
    let runs = runs(later);
    let trials = runs.iter().flat_map(|run| (1..run.len()).map(|at| (&run[..at], run[at].slot))).collect_vec();
    let trials = trials.iter().step_by(trials.len().div_ceil(MOST_PROCESS_TRIALS).max(1)).collect_vec();
    if trials.is_empty() {
        return Err("too little data: no user has two picks in one run among the latest events".to_owned());
    }
    let recipes = iproduct!([false, true], [0, 10, 30], [false, true]).collect_vec();
    let row = |(earlier_events, clusters, markov)| {
        let model = replay.process_model(Recipe { earlier_events, clusters, markov });
        let (mut reciprocal_rank, mut top_20) = (0.0, 0.0);
        for (run, withheld) in &trials {
            let forecast = model.forecast(replay.catalog, run);
            let scores = candidates.iter().map(|entry| forecast.score(entry)).collect_vec();
            let mut list = Lists::new([].into());
            list.push(candidates.iter().map(|entry| ([], u8::from(entry.slot == *withheld))));
            reciprocal_rank += Metric::Map.mean(&list, &scores) / trials.len() as f64;
            top_20 += Metric::Recall(TOP).mean(&list, &scores) / trials.len() as f64;
        }
        ProcessScores {
            events: if earlier_events { "SessionIDF" } else { "IDF" },
            actions: if clusters == 0 { "Independent".to_owned() } else { format!("Clustered:{clusters}") },
            process: if markov { "Laplace" } else { "None" },
            reciprocal_rank,
            top_20,
        }
    };
    Ok(recipes.into_par_iter().map(row).collect())
}
