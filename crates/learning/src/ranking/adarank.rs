//! AdaRank (Xu and Li, 2007): boosting in which each weak ranker is one feature.
//!
//! Each round takes the feature that does best on the lists the model still orders badly. Three additions make that
//! dependable. A feature may be used inverted. A step that does not help is shortened, and failing that rolled back.
//! A feature that had its turn waits for the others, so one strong feature cannot take every round.

use super::metric::Judge;
use super::{Lists, Metric};
use crate::numbers::significant_gain;

/// How many turns each feature gets at most.
const SWEEPS: usize = 3;
/// The fractions of the paper's step that are tried.
const STEPS: [f32; 4] = [1.0, 0.4, 0.15, 0.05];
/// Keeps the step of a perfect feature finite.
const SMOOTHING: f64 = 1e-6;
/// A step is kept when its mean improvement is at least this many standard errors.
const SIGNIFICANCE: f64 = 1.0;

struct WeakRanker<'a> {
    feature: usize,
    values: &'a [f32],
    /// Brings the feature to unit spread. It is negative for an inverted feature.
    scale: f32,
    measures: Vec<f64>,
}

struct Model {
    scores: Vec<f32>,
    measures: Vec<f64>,
}

/// A weight for each of `columns`, which hold one value for each row of `lists`.
pub(super) fn train(lists: &Lists, columns: &[Vec<f32>], metric: Metric) -> Vec<f32> {
    let judge = Judge::new(metric, lists);
    let rankers = weak_rankers(lists, columns, &judge);
    let mut weights = vec![0.0; columns.len()];
    let scores = vec![0.0; lists.row_count()];
    let mut model = Model { measures: judge.measure(&scores), scores };
    let mut emphasis = vec![1.0 / lists.len() as f64; lists.len()];
    for _ in 0..SWEEPS {
        let before = weights.clone();
        let mut waiting = by_merit(rankers.iter(), &emphasis);
        while let Some((ranker, merit)) = waiting.pop() {
            waiting.retain(|(other, _)| other.feature != ranker.feature);
            let alpha = 0.5 * ((1.0 + merit) / (1.0 - merit + SMOOTHING)).ln() as f32;
            let Some((step, better)) = best_step(&model, ranker, alpha, &judge) else { continue };
            weights[ranker.feature] += step;
            model = better;
            emphasis = model.measures.iter().map(|measure| (-measure).exp()).collect();
            let total: f64 = emphasis.iter().sum();
            emphasis.iter_mut().for_each(|share| *share /= total);
            waiting = by_merit(waiting.into_iter().map(|(ranker, _)| ranker), &emphasis);
        }
        if weights == before {
            break;
        }
    }
    weights
}

/// Each feature that tells some candidates apart, upright and inverted.
fn weak_rankers<'a>(lists: &Lists, columns: &'a [Vec<f32>], judge: &Judge) -> Vec<WeakRanker<'a>> {
    let mut rankers = Vec::new();
    for (feature, values) in columns.iter().enumerate() {
        let upright = spread_within_lists(lists, values).recip() as f32;
        for scale in [-upright, upright].into_iter().filter(|scale| scale.is_normal()) {
            let scores: Vec<f32> = values.iter().map(|value| value * scale).collect();
            rankers.push(WeakRanker { feature, values, scale, measures: judge.measure(&scores) });
        }
    }
    rankers
}

/// Lists in which the feature is constant are left out, or one that is rarely in play would swamp the others when it is.
fn spread_within_lists(lists: &Lists, values: &[f32]) -> f64 {
    let (mut squares, mut rows) = (0.0, 0);
    for list in lists.spans().map(|span| &values[span]).filter(|list| list.iter().any(|value| *value != list[0])) {
        let mean = list.iter().map(|value| f64::from(*value)).sum::<f64>() / list.len() as f64;
        squares += list.iter().map(|value| (f64::from(*value) - mean).powi(2)).sum::<f64>();
        rows += list.len();
    }
    (squares / rows as f64).sqrt()
}

/// The rankers with their weighted measures, best last.
fn by_merit<'a>(rankers: impl Iterator<Item = &'a WeakRanker<'a>>, emphasis: &[f64]) -> Vec<(&'a WeakRanker<'a>, f64)> {
    let merit =
        |ranker: &WeakRanker| ranker.measures.iter().zip(emphasis).map(|(measure, share)| measure * share).sum();
    let mut ranked: Vec<(_, f64)> = rankers.map(|ranker| (ranker, merit(ranker))).collect();
    ranked.sort_by(|left, right| left.1.total_cmp(&right.1));
    ranked
}

fn best_step(model: &Model, ranker: &WeakRanker, alpha: f32, judge: &Judge) -> Option<(f32, Model)> {
    let (mut best, mut best_gain) = (None, 0.0);
    for step in STEPS.map(|fraction| fraction * alpha * ranker.scale) {
        let scores: Vec<f32> =
            model.scores.iter().zip(ranker.values).map(|(score, value)| score + step * value).collect();
        let measures = judge.measure(&scores);
        if let Some(gain) = significant_gain(&measures, &model.measures, SIGNIFICANCE).filter(|gain| *gain > best_gain)
        {
            (best, best_gain) = (Some((step, Model { scores, measures })), gain);
        }
    }
    best
}
