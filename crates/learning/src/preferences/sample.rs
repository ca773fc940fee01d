//! Choosing the services whose grades would teach most.

use itertools::Itertools;
use nalgebra::DMatrix;
use signpost_catalog::Slot;
use xxhash_rust::xxh3::xxh3_64;

use super::Table;
use super::features::{Features, by_coverage};

/// Of this many services drawn by lot, a pool of those with the most attributes are weighed against each other.
const DRAWN: usize = 3_000;
const POOL: usize = 300;
/// Only the latest grades steer the choice.
const REMEMBERED_GRADES: usize = 100;
/// The variance of a grade's error, in squared log odds.
const NOISE: f64 = 3.0;

/// Up to `count` of the `choices` that are not yet `graded`. Each next one is that whose grade would most reduce the
/// uncertainty about all the others, so the sample is both varied and typical.
pub fn sample(table: &Table, choices: &[Slot], graded: &[Slot], count: usize) -> Vec<Slot> {
    let done: rustc_hash::FxHashSet<_> = graded.iter().collect();
    let ungraded = choices.iter().filter(|slot| !done.contains(slot));
    let shuffled = ungraded.copied().k_smallest_by_key(DRAWN, |slot| xxh3_64(&slot.to_le_bytes()));
    let mut pool = shuffled.collect_vec();
    pool.sort_by_cached_key(|slot| table.0.values().filter(|column| column.value(*slot).is_none()).count());
    pool.truncate(POOL);

    let slots = pool.iter().chain(graded.iter().rev().take(REMEMBERED_GRADES)).copied().collect_vec();
    let attributes = table.observe(&slots);
    let Features { matrix, prior_variances, .. } = Features::of(by_coverage(&attributes), slots.len());
    let mut covariance = &matrix * DMatrix::from_diagonal(&prior_variances) * matrix.transpose();
    (pool.len()..slots.len()).for_each(|at| condition(&mut covariance, at));
    let mut open = (0..pool.len()).collect_vec();
    let next = || {
        let lesson = |at: &usize| covariance.column(*at).norm_squared() / (covariance[(*at, *at)] + NOISE);
        let chosen = open.swap_remove(open.iter().map(lesson).position_max_by(f64::total_cmp)?);
        condition(&mut covariance, chosen);
        Some(pool[chosen])
    };
    std::iter::from_fn(next).take(count).collect()
}

/// Conditions a normal belief on a noisy reading of one of its variables.
fn condition(covariance: &mut DMatrix<f64>, at: usize) {
    let column = covariance.column(at).clone_owned();
    covariance.ger(-(column[at] + NOISE).recip(), &column, &column, 1.0);
}
