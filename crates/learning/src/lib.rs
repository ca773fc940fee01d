//! Models learned from use: questions, services, tasks and preferences.
//!
//! A [`history::History`] counts picks. From it come the [`features`] of candidate [`questions`] and [`services`],
//! which a [`ranking::Ranker`] orders. Rankers are trained on a [`replay`] of the log.

pub mod evaluation;
pub mod features;
pub mod graph;
pub mod history;
pub mod preferences;
pub mod process;
pub mod profile;
pub mod questions;
pub mod ranking;
pub mod replay;
pub mod services;
pub mod tasks;

mod asking;
mod error;
mod examples;
mod numbers;
mod untried;

pub use asking::Asking;
pub use error::TooLittleData;
pub use examples::Examples;
pub use untried::untried;
