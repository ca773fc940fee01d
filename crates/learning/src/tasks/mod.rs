//! Which task tends to follow which, after Lucchese, Orlando, Perego, Silvestri and Tolomei's task recommendation.
//!
//! A user's goals that lie close in time make a mission. Goals that mean the same make a task, within a mission and
//! then across users. The missions, rewritten as tasks, give a weighted graph.

mod clusters;
mod companions;
mod evaluation;
mod graph;
mod labels;
mod lens;
mod log;
mod model;
mod placing;
mod synthesis;
mod tally;
#[cfg(test)]
mod tests;
mod training;
mod wordings;

pub use evaluation::CoverageRow;
pub use log::TaskLog;
pub use model::{TaskGraphDrawing, TaskModel};
pub use placing::Task;
pub use training::{TaskSet, Validated};
pub use wordings::Meaning;

/// A task's position in one model.
type TaskIndex = u32;

/// A task, an edge or a pair of services is learned only from this many users or more.
const FEWEST_USERS: usize = 2;
/// How many suggestions are kept for each task, and how many companions for each service.
const MOST_SUGGESTIONS: usize = 20;
