//! Ordinal logistic regression with a normal prior. It uses only the order of grades, never their distances.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

const MOST_STEPS: usize = 30;
const TOLERANCE: f64 = 1e-3;
/// Thresholds are nearly free. This only keeps the equations solvable.
const THRESHOLD_PRECISION: f64 = 1e-3;
const MOST_HALVINGS: i32 = 12;

/// A normal belief about each coefficient.
#[derive(Clone)]
pub(super) struct Belief {
    pub means: DVector<f64>,
    pub variances: DVector<f64>,
}

/// Finds the likeliest coefficients by Newton's method, with Laplace's approximation of their variances. Each example
/// must fall on the right side of every threshold between two grades that occur. Grades all alike change nothing.
pub(super) fn fit(features: &DMatrix<f64>, grades: &[u8], prior: &Belief) -> Belief {
    let cuts = grades.iter().copied().sorted().dedup().skip(1).collect_vec();
    let width = features.ncols();
    let size = width + cuts.len();
    let centre = prior.means.clone().resize_vertically(size, 0.0);
    let precisions = prior.variances.map(f64::recip).resize_vertically(size, THRESHOLD_PRECISION);
    let sides =
        DMatrix::from_fn(grades.len(), cuts.len(), |row, cut| if grades[row] >= cuts[cut] { 1.0 } else { -1.0 });
    let margins = |point: &DVector<f64>| {
        let scores = features * point.rows(0, width);
        sides.map_with_location(|row, cut, side: f64| side * (scores[row] - point[width + cut]))
    };
    let loss = |point: &DVector<f64>| {
        let misfit = margins(point).map(|margin| (-margin).max(0.0) + (-margin.abs()).exp().ln_1p()).sum();
        misfit + (point - &centre).map(|offset| offset * offset).dot(&precisions) / 2.0
    };

    let (mut point, mut factor) = (centre.clone(), None);
    for _ in 0..MOST_STEPS {
        let doubts = margins(&point).map(|margin| (1.0 + margin.exp()).recip());
        let (pulls, curvatures) = (doubts.component_mul(&sides), doubts.map(|doubt| doubt * (1.0 - doubt)));
        let mut gradient = (&centre - &point).component_mul(&precisions);
        gradient.rows_mut(0, width).gemv_tr(1.0, features, &pulls.column_sum(), 1.0);
        gradient.rows_mut(width, cuts.len()).axpy(-1.0, &pulls.row_sum_tr(), 1.0);
        let hessian = hessian(features, &curvatures) + DMatrix::from_diagonal(&precisions);
        let Some(cholesky) = hessian.cholesky() else { break };
        let step = factor.insert(cholesky).solve(&gradient);
        let before = loss(&point);
        let mut shorter = (0..MOST_HALVINGS).map(|halvings| &point + &step * 0.5_f64.powi(halvings));
        let Some(better) = shorter.find(|next| loss(next) <= before) else { break };
        point = better;
        if step.amax() < TOLERANCE {
            break;
        }
    }
    let Some(factor) = factor else { return prior.clone() };
    Belief { means: point.rows(0, width).into(), variances: factor.inverse().diagonal().rows(0, width).into() }
}

/// The lower triangle, which is all that a Cholesky factorisation reads.
fn hessian(features: &DMatrix<f64>, curvatures: &DMatrix<f64>) -> DMatrix<f64> {
    let (width, cuts) = (features.ncols(), curvatures.ncols());
    let per_example = curvatures.column_sum();
    let weighted = features.map_with_location(|row, _, cell| cell * per_example[row]).transpose();
    let mut hessian = DMatrix::zeros(width + cuts, width + cuts);
    hessian.view_mut((0, 0), (width, width)).copy_from(&(weighted * features));
    hessian.view_mut((width, 0), (cuts, width)).copy_from(&-curvatures.tr_mul(features));
    hessian.view_mut((width, width), (cuts, cuts)).set_diagonal(&curvatures.row_sum_tr());
    hessian
}
