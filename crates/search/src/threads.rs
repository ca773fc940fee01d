//! Threads for the heavy parts of one search.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Imports and training fill the global pool for minutes at a time, and a search must not queue behind them.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());

/// Maps `items` in order, on several threads if each can be given at least `share` of them.
pub fn map<T: Sync, U: Send>(items: &[T], share: usize, work: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
    match (items.len() >= 2 * share).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| items.par_iter().with_min_len(share).map(work).collect()),
        None => items.iter().map(work).collect(),
    }
}
