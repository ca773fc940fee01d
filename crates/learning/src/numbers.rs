//! The arithmetic that several learners share.

use itertools::Itertools;

/// The `most` highest scores, best first. Ties go by key, so the order given does not matter.
pub fn highest<Key: Ord, Score: Copy + Into<f64>>(
    scores: impl IntoIterator<Item = (Key, Score)>,
    most: usize,
) -> Vec<(Key, Score)> {
    let by_score = |left: &(Key, Score), right: &(Key, Score)| {
        right.1.into().total_cmp(&left.1.into()).then_with(|| left.0.cmp(&right.0))
    };
    scores.into_iter().k_smallest_by(most, by_score).collect()
}

/// The keys of the `most` highest scores, best first.
pub fn leaders<Key: Ord, Score: Copy + Into<f64>>(
    scores: impl IntoIterator<Item = (Key, Score)>,
    most: usize,
) -> impl Iterator<Item = Key> {
    highest(scores, most).into_iter().map(|(key, _)| key)
}

/// The weights, scaled to a sum of one.
pub fn shares(weights: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let mut weights = weights.into_iter().collect_vec();
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// The odds that natural logarithms stand for, relative to the highest so that none overflows.
pub fn odds(logs: &[f32]) -> impl Iterator<Item = f32> {
    let highest = logs.iter().copied().fold(f32::MIN, f32::max);
    logs.iter().map(move |log| (log - highest).exp())
}

/// What `new` gains over `old` in all, if that is at least `standard_errors` above none. Both hold one measure for
/// each of the same independent cases.
pub fn significant_gain(new: &[f64], old: &[f64], standard_errors: f64) -> Option<f64> {
    let changes = new.iter().zip(old).map(|(new, old)| new - old);
    let (gain, squares) = changes.fold((0.0, 0.0), |(sum, squares), change| (sum + change, squares + change * change));
    (gain > 0.0 && gain * gain >= standard_errors.powi(2) * squares).then_some(gain)
}
