//! The question ranker beside its baselines.

use itertools::Itertools;
use serde::Serialize;

use super::FIRST;
use crate::Examples;
use crate::features::{FEATURES, Feature, built_in_ranker};
use crate::graph::LogicalGraph;
use crate::ranking::{Metric, Ranker};
use crate::replay::Replay;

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
