//! The papers' evaluations, on any log. Models learn from its earlier events and are judged on the later ones.

mod importance;
mod questions;
mod services;

pub use self::importance::{Importance, importance, reliance};
pub use self::questions::compare_question_rankers;
pub use self::services::{compare_process_models, compare_service_rankers};
use crate::ranking::Metric;

const FIRST: Metric = Metric::Precision(1);
