//! Which task tends to follow which, after Lucchese, Orlando, Perego, Silvestri and Tolomei's task recommendation.
//!
//! A user's goals that lie close in time make a mission. Goals that mean the same make a task, within a mission and
//! then across users. The missions, rewritten as tasks, give a weighted graph.

mod clusters;
mod companions;
mod evaluation;
mod graph;
mod labels;
mod log;
mod model;
#[cfg(test)]
mod tests;
mod training;

pub use evaluation::CoverageRow;
pub use graph::Weighting;
pub use log::TaskLog;
pub use model::{Task, TaskEdge, TaskGraphDrawing, TaskModel, TaskNode};
use signpost_language::embedding::{DIMENSIONS, Embedder, Vector};
use signpost_language::goal::Goal;
use signpost_language::{lexicon, words};
pub use training::{TaskSet, TooLittleData, Validated};
use xxhash_rust::xxh3::xxh3_64;

/// A task's position in one model.
type TaskIndex = u32;

/// A task, an edge or a pair of services is learned only from this many users or more.
const FEWEST_USERS: u32 = 2;

/// How text becomes a vector: by the embedding model, or without one by hashing its stems.
#[derive(Clone, Copy)]
pub struct Meaning<'a>(pub Option<&'a Embedder>);

impl Meaning<'_> {
    fn identity(&self) -> &str {
        self.0.map_or("stems", Embedder::identity)
    }

    fn of(&self, text: &str) -> Vector {
        if let Some(embedder) = self.0 {
            return embedder.embed(text);
        }
        let mut values = [0.0; DIMENSIONS];
        for stem in words::terms(text) {
            let hash = xxh3_64(stem.as_bytes());
            values[(hash >> 1) as usize % DIMENSIONS] += if hash & 1 == 0 { 1.0 } else { -1.0 };
        }
        Vector::from_values(&values)
    }
}

/// A goal's first intent with its object in the singular, which many wordings of one task share.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
struct Frame {
    action: String,
    object: String,
}

impl Frame {
    fn of(goal: &Goal) -> Self {
        let frame = |intent: &signpost_language::goal::Intent| Self {
            action: intent.action.clone(),
            object: lexicon::singular(&intent.object),
        };
        goal.intents.first().map(frame).unwrap_or_default()
    }

    fn head(&self) -> &str {
        self.object.rsplit(' ').next().unwrap_or_default()
    }
}
