//! Adapting the embedding space to a log, so that goals lie near when they play the same part in a mission.
//!
//! An embedding spends much of its length on places, dates and politeness. Those say little about the goals before and
//! after, while the task says much. Canonical correlation between goals and their neighbours finds the directions that
//! do, and the lens stretches them.

use itertools::Itertools;
use nalgebra::{DMatrix, DMatrixView, DVector};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use signpost_language::embedding::{DIMENSIONS, Vector};

/// With fewer distinct wordings than this, a lens would fit their accidents.
pub(super) const FEWEST_WORDINGS: usize = 2 * DIMENSIONS;
const MOST_AXES: usize = 32;
/// How much more of a goal's squared length lies along the stretched axes than elsewhere. The rest still tells apart
/// two tasks that have the same neighbours.
const EMPHASIS: f32 = 6.0;
/// Added to the share of goals that have a neighbour, so that a rare neighbour's few goals count for less.
const RARE_SHARE: f32 = 0.003;
/// A lens needs one direction that explains this many times as much as any does once the neighbours are shuffled.
const CLEAR_SIGNAL: f32 = 3.0;

/// The clusters of the goals before and after one. A mission's ends have none.
type Neighbours = [Option<usize>; 2];

/// A goal in its mission.
pub(super) struct Occurrence<'a> {
    pub vector: &'a Vector,
    pub neighbours: Neighbours,
}

/// Moves the mean goal to the origin, and stretches some directions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lens {
    mean: Vec<f32>,
    /// Orthogonal directions, one after another. The square of each one's length is the stretch that it adds.
    axes: Vec<f32>,
}

impl Lens {
    /// The lens for these goals, unless their neighbours say no more about them than chance would.
    pub fn fit(goals: &[Occurrence]) -> Option<Self> {
        let values = goals.iter().flat_map(|goal| goal.vector.values());
        let mut centred = DMatrix::from_iterator(DIMENSIONS, goals.len(), values);
        let mean = centred.column_mean();
        centred.column_iter_mut().for_each(|mut goal| goal -= &mean);
        let covariance = &centred * centred.transpose() / goals.len() as f32;
        let directions = telling_directions(&centred, &covariance, goals.iter().map(|goal| goal.neighbours).collect())?;

        // The aim is that x·y becomes x·y + gain × (Dᵀx)·(Dᵀy). D's singular vectors give that map as a stretch.
        let gain = EMPHASIS * covariance.trace() / (&covariance * &directions).dot(&directions);
        let decomposition = directions.svd(true, false);
        let mut axes = decomposition.u?;
        for (mut axis, size) in axes.column_iter_mut().zip(&decomposition.singular_values) {
            axis *= ((1.0 + gain * size * size).sqrt() - 1.0).sqrt();
        }
        Some(Self { mean: mean.as_slice().to_vec(), axes: axes.as_slice().to_vec() })
    }

    /// A vector as seen through the lens.
    pub fn focus(&self, vector: &Vector) -> Vector {
        let axes = DMatrixView::from_slice(&self.axes, DIMENSIONS, self.axes.len() / DIMENSIONS);
        let centred = DVector::from_row_slice(&vector.values()) - DVector::from_row_slice(&self.mean);
        let focused = axes * axes.tr_mul(&centred) + centred;
        Vector::from_values(&std::array::from_fn(|at| focused[at]))
    }
}

/// As columns, the canonical directions that correlate with the neighbours better than any does with shuffled ones.
fn telling_directions(
    centred: &DMatrix<f32>,
    covariance: &DMatrix<f32>,
    mut neighbours: Vec<Neighbours>,
) -> Option<DMatrix<f32>> {
    // Adding the mean variance to every direction keeps the faint ones from being blown up.
    let ridge = DMatrix::from_diagonal_element(DIMENSIONS, DIMENSIONS, covariance.trace() / DIMENSIONS as f32);
    let factor = (covariance + ridge).cholesky()?.unpack();
    let whitened = |neighbours: &[Neighbours]| factor.solve_lower_triangular(&cross_covariance(centred, neighbours));
    let correlations = whitened(&neighbours)?.svd(true, false);
    neighbours.shuffle(&mut StdRng::seed_from_u64(0));
    let noise = whitened(&neighbours)?.singular_values().max();

    let sizes = &correlations.singular_values;
    if sizes.max().powi(2) <= CLEAR_SIGNAL * noise.powi(2) {
        return None;
    }
    let telling = sizes.iter().take(MOST_AXES).take_while(|size| **size > noise).count();
    factor.tr_solve_lower_triangular(&correlations.u?.columns(0, telling))
}

/// The covariance of the goals with each standardised neighbour: one column for each cluster on each side.
fn cross_covariance(centred: &DMatrix<f32>, neighbours: &[Neighbours]) -> DMatrix<f32> {
    let sides = neighbours.iter().enumerate().flat_map(|(goal, pair)| [0, 1].map(|side| ((side, pair[side]), goal)));
    let groups = sides.into_group_map().into_iter().sorted().map(|(_, goals)| goals);
    let column = |goals: Vec<usize>| {
        let sum = goals.iter().fold(DVector::zeros(DIMENSIONS), |sum, goal| sum + centred.column(*goal));
        let share = goals.len() as f32 / neighbours.len() as f32;
        sum / neighbours.len() as f32 / (share + RARE_SHARE).sqrt()
    };
    DMatrix::from_columns(&groups.map(column).collect_vec())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    const TASKS: usize = 4;

    /// A goal whose place outweighs its task.
    fn goal(task: usize, place: usize) -> Vector {
        Vector::from_values(&std::array::from_fn(|at| f32::from(at == task) + 2.0 * f32::from(at == TASKS + place)))
    }

    fn lens(next: impl Fn(usize, &mut StdRng) -> usize) -> Option<Lens> {
        let mut random = StdRng::seed_from_u64(0);
        let goals = (0..1_000).map(|at| goal(at % TASKS, random.random_range(0..20))).collect_vec();
        let occurrence = |(at, vector)| Occurrence { vector, neighbours: [None, Some(next(at % TASKS, &mut random))] };
        Lens::fit(&goals.iter().enumerate().map(occurrence).collect_vec())
    }

    #[test]
    fn what_predicts_the_next_goal_comes_to_outweigh_what_does_not() {
        let (own, same_task, same_place) = (goal(0, 0), goal(0, 1), goal(1, 0));
        assert!(own.similarity(&same_place) > own.similarity(&same_task));
        let lens = lens(|task, _| (task + 1) % TASKS).unwrap();
        let [own, same_task, same_place] = [own, same_task, same_place].map(|goal| lens.focus(&goal));
        assert!(own.similarity(&same_task) > 0.8 && own.similarity(&same_place) < 0.2);
    }

    #[test]
    fn goals_in_random_order_give_no_lens() {
        assert!(lens(|_, random| random.random_range(0..TASKS)).is_none());
    }
}
