//! From a fitted effect to a shape that people can name: rising, falling, a peak or a trough.

use itertools::Itertools;

use super::features::{Group, PEAKS};
use super::scale::Line;
use super::{Best, Kind, LocalPreference, Observed};

/// A bend is a peak or a trough only if both its sides cover this share of the range.
const LEAST_SIDE: f64 = 0.25;
/// The slope kept where a monotone preference levels off, so that a better value is always strictly better.
const LEAST_SLOPE: f64 = 0.02;

/// Gives an attribute's fitted effect, a function of value and position, the nearest of the shapes people can name.
pub(super) fn local_preference(group: &Group, effect: impl Fn(f64, f64) -> f64, bent: bool) -> Option<LocalPreference> {
    let Observed { attribute, scale, .. } = group.observed;
    let over_marks = |height: &dyn Fn(f64, f64) -> f64| {
        Line(group.positions.0.iter().map(|(value, position)| (*value, height(*value, *position))).collect())
    };
    if scale.kind == Kind::Category {
        return LocalPreference::new(attribute, scale, Best::Values, over_marks(&effect));
    }
    let knots = [0.0].into_iter().chain(PEAKS).chain([1.0]).collect_vec();
    let heights = knots.iter().map(|position| effect(0.0, *position)).collect_vec();
    let (first, last) = (heights[0], heights[heights.len() - 1]);
    let (lowest, highest) = heights.iter().position_minmax_by(|a, b| a.total_cmp(b)).into_option()?;
    let least_side = LEAST_SIDE * (heights[highest] - heights[lowest]);
    let (best, turn) = match bent {
        true if heights[highest] - first.max(last) > least_side => (Best::Middle, highest),
        true if first.min(last) - heights[lowest] > least_side => (Best::Extremes, lowest),
        _ if last > first => (Best::Higher, heights.len() - 1),
        _ => (Best::Lower, heights.len() - 1),
    };
    let sign = if matches!(best, Best::Higher | Best::Middle) { 1.0 } else { -1.0 };
    let mut shaped = monotone(&heights[..=turn], sign);
    let beyond = monotone(&heights[turn..], -sign);
    shaped.extend(beyond.iter().skip(1));
    let shape = Line(knots.into_iter().zip(shaped).collect());
    LocalPreference::new(attribute, scale, best, over_marks(&|_, position| shape.at(position)))
}

/// The nearest heights that rise, or fall if `sign` is negative: isotonic regression by its max-min formula.
fn monotone(heights: &[f64], sign: f64) -> Vec<f64> {
    let mean = |from: usize, to: usize| sign * heights[from..=to].iter().sum::<f64>() / (to - from + 1) as f64;
    let least_from = |from, at| (at..heights.len()).map(|to| mean(from, to)).fold(f64::INFINITY, f64::min);
    let step = LEAST_SLOPE * (heights[heights.len() - 1] - heights[0]).abs() / heights.len() as f64;
    let fitted = |at| (0..=at).map(|from| least_from(from, at)).fold(f64::NEG_INFINITY, f64::max) + step * at as f64;
    (0..heights.len()).map(|at| sign * fitted(at)).collect()
}
