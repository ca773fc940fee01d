//! A learned blend of the features: a softmax over their logarithms, with one small hidden layer.
//!
//! AdaRank is linear, so it cannot learn that the previous pick matters more when it was minutes ago. The blend can,
//! and AdaRank takes its output as one more feature.

use std::ops::Range;

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::Lists;
use crate::numbers::{odds, shares};

/// Units in the hidden layer. The first is linear and the others are rectified.
const UNITS: usize = 24;
/// Added before taking a logarithm, so that a feature may be zero.
const FLOOR: f32 = 1e-4;
const LISTS_PER_STEP: usize = 32;
const EPOCHS: usize = 8;
const LEARNING_RATE: f32 = 0.01;
/// The pull of the weights towards zero, which counts for less the more lists there are.
const PENALTY: f32 = 20.0;
const FEWEST_STEPS: usize = 150;
const INITIAL_SPREAD: f32 = 0.15;
const MOMENTUM: f32 = 0.9;
const SCALE_MEMORY: f32 = 0.99;

type Units = [f32; UNITS];

/// A trained blend. Its scores are natural-log odds within a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Blend {
    inputs: Vec<Input>,
    /// The weights of each input, then the units' biases, then their output weights.
    layers: Vec<Units>,
}

/// A feature, with what brings its logarithm to zero mean and at most unit spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Input {
    feature: String,
    mean: f32,
    scale: f32,
}

impl Blend {
    /// Learns from lists whose features are not negative. The same lists give the same blend.
    pub fn train(lists: &Lists) -> Self {
        let mut random = StdRng::seed_from_u64(0);
        let inputs: Vec<Input> = (0..lists.features().len()).filter_map(|column| Input::fit(lists, column)).collect();
        let initial = |_| std::array::from_fn(|_| random.random_range(-INITIAL_SPREAD..INITIAL_SPREAD));
        let mut blend = Self { layers: (0..inputs.len() + 2).map(initial).collect(), inputs };
        blend.layers.iter_mut().for_each(|units| units[0] = 0.0);
        blend.layers[blend.inputs.len() + 1][0] = 1.0;

        let rows = blend.read(lists);
        let mut spans: Vec<_> = lists.spans().collect();
        let steps_per_epoch = spans.len().div_ceil(LISTS_PER_STEP).max(1);
        let epochs = EPOCHS.max(FEWEST_STEPS / steps_per_epoch);
        let penalty = PENALTY / spans.len() as f32;
        let mut optimiser = Adam::new(blend.layers.len());
        for _ in 0..epochs {
            spans.shuffle(&mut random);
            for batch in spans.chunks(LISTS_PER_STEP) {
                let pull = |units: &Units| units.map(|weight| weight * penalty * batch.len() as f32);
                let mut gradient: Vec<Units> = blend.layers.iter().map(pull).collect();
                for span in batch {
                    blend.add_gradient(lists, &rows, span.clone(), &mut gradient);
                }
                let remaining = 1.0 - optimiser.steps as f32 / (epochs * steps_per_epoch) as f32;
                optimiser.step(&mut blend.layers, &gradient, LEARNING_RATE * remaining);
            }
        }
        blend
    }

    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().map(|input| input.feature.as_str())
    }

    pub fn scores(&self, lists: &Lists) -> Vec<f32> {
        let rows = self.read(lists);
        (0..lists.row_count()).map(|row| self.output(&self.hidden(self.inputs_of(&rows, row)))).collect()
    }

    /// Every row's inputs, one row after another.
    fn read(&self, lists: &Lists) -> Vec<f32> {
        let columns: Vec<_> = self.features().map(|feature| lists.position(feature)).collect();
        let mut rows = Vec::with_capacity(lists.row_count() * columns.len());
        for row in (0..lists.row_count()).map(|row| lists.row(row)) {
            rows.extend(self.inputs.iter().zip(&columns).map(|(input, column)| {
                column.map_or(0.0, |column| (logarithm(row[column]) - input.mean) * input.scale)
            }));
        }
        rows
    }

    fn inputs_of<'a>(&self, rows: &'a [f32], row: usize) -> &'a [f32] {
        &rows[row * self.inputs.len()..][..self.inputs.len()]
    }

    fn hidden(&self, inputs: &[f32]) -> Units {
        let mut units = self.layers[self.inputs.len()];
        for (weights, &input) in self.layers.iter().zip(inputs) {
            add_scaled(&mut units, weights, input);
        }
        units[1..].iter_mut().for_each(|unit| *unit = unit.max(0.0));
        units
    }

    fn output(&self, hidden: &Units) -> f32 {
        hidden.iter().zip(&self.layers[self.inputs.len() + 1]).map(|(unit, weight)| unit * weight).sum()
    }

    /// Adds the gradient of one list's cross-entropy.
    fn add_gradient(&self, lists: &Lists, rows: &[f32], span: Range<usize>, gradient: &mut [Units]) {
        let hidden: Vec<Units> = span.clone().map(|row| self.hidden(self.inputs_of(rows, row))).collect();
        let logs: Vec<f32> = hidden.iter().map(|units| self.output(units)).collect();
        let chances = shares(odds(&logs).zip(&lists.stands_for()[span.clone()]).map(|(odds, count)| odds * count));
        let wanted: f32 = lists.grades()[span.clone()].iter().map(|grade| f32::from(*grade)).sum();
        let (biases, outputs) = (self.inputs.len(), self.inputs.len() + 1);
        for ((row, units), chance) in span.zip(&hidden).zip(chances) {
            let error = chance - f32::from(lists.grades()[row]) / wanted.max(1.0);
            let mut back: Units = std::array::from_fn(|at| f32::from(units[at] > 0.0) * self.layers[outputs][at]);
            back[0] = self.layers[outputs][0];
            for (slope, input) in gradient.iter_mut().zip(self.inputs_of(rows, row)) {
                add_scaled(slope, &back, error * input);
            }
            add_scaled(&mut gradient[biases], &back, error);
            add_scaled(&mut gradient[outputs], units, error);
        }
    }
}

impl Input {
    /// Nothing for a constant feature, so that values it takes only later cannot disturb the blend.
    fn fit(lists: &Lists, column: usize) -> Option<Self> {
        let logs: Vec<f64> = lists.column(column).into_iter().map(|value| f64::from(logarithm(value))).collect();
        logs.iter().find(|log| **log != logs[0])?;
        let mean = logs.iter().sum::<f64>() / logs.len() as f64;
        let spread = (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / logs.len() as f64).sqrt();
        Some(Self {
            feature: lists.features()[column].clone(),
            mean: mean as f32,
            scale: spread.max(1.0).recip() as f32,
        })
    }
}

fn logarithm(value: f32) -> f32 {
    (value.max(0.0) + FLOOR).ln()
}

#[inline]
fn add_scaled(sum: &mut Units, units: &Units, factor: f32) {
    for (sum, unit) in sum.iter_mut().zip(units) {
        *sum += unit * factor;
    }
}

/// The Adam optimiser (Kingma and Ba, 2015).
struct Adam {
    /// The running mean of each weight's gradient, and of its square.
    moments: Vec<(f32, f32)>,
    steps: i32,
}

impl Adam {
    fn new(layers: usize) -> Self {
        Self { moments: vec![(0.0, 0.0); layers * UNITS], steps: 0 }
    }

    fn step(&mut self, weights: &mut [Units], gradient: &[Units], rate: f32) {
        self.steps += 1;
        let rate = rate * (1.0 - SCALE_MEMORY.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        let slopes = gradient.as_flattened().iter().zip(&mut self.moments);
        for (weight, (slope, (mean, square))) in weights.as_flattened_mut().iter_mut().zip(slopes) {
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *square += (1.0 - SCALE_MEMORY) * (slope * slope - *square);
            *weight -= rate * *mean / (square.sqrt() + f32::EPSILON);
            // The weights of an unused unit decay towards subnormal numbers, which are very slow to multiply.
            if weight.abs() < f32::EPSILON {
                (*weight, *mean) = (0.0, 0.0);
            }
        }
    }
}
