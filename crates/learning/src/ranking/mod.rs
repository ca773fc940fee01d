//! Learning to rank: lists of candidates, the measures of an order, and the learners.

mod adarank;
mod blend;
pub mod letor;
mod lists;
mod metric;
mod ranker;
#[cfg(test)]
mod tests;

pub use lists::Lists;
pub use metric::Metric;
pub use ranker::{Ranker, UnknownFeature, Weight};
