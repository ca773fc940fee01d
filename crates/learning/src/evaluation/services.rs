//! The next-service ranker beside its parts, and the process models beside each other.

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use serde::Serialize;

use super::FIRST;
use crate::features::{Feature, built_in_ranker};
use crate::process::Recipe;
use crate::ranking::{Lists, Metric, Ranker};
use crate::replay::{Replay, runs};
use crate::{Examples, TooLittleData};

const MOST_PROCESS_TRIALS: usize = 500;
/// The numbers of clusters that the paper tries. Zero stands for independent actions.
const CLUSTERS_TRIED: [usize; 3] = [0, 10, 30];
const TOP: usize = 20;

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
pub fn compare_process_models(replay: &Replay) -> Result<Vec<ProcessScores>, TooLittleData> {
    let (earlier, later) = replay.slices();
    let slots = earlier.iter().chain(later).map(|used| used.pick.slot).unique();
    let candidates = slots.filter_map(|slot| replay.catalog.get(slot)).collect_vec();
    let runs = runs(later);
    let trials = runs.iter().flat_map(|run| (1..run.len()).map(|at| (&run[..at], run[at].slot))).collect_vec();
    let trials = trials.iter().step_by(trials.len().div_ceil(MOST_PROCESS_TRIALS).max(1)).collect_vec();
    if trials.is_empty() {
        return Err(TooLittleData::Runs);
    }
    let recipes = iproduct!([false, true], CLUSTERS_TRIED, [false, true]).collect_vec();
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
