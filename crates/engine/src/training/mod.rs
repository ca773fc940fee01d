//! Training models, keeping their versions, and evaluating them.

mod evaluation;
mod models;
mod report;
mod runs;
mod search_quality;
mod trainer;
mod versions;

use std::sync::Arc;
use std::time::Instant;

use arc_swap::ArcSwap;
use parking_lot::Mutex;
use serde::Deserialize;
use signpost_learning::process::{ProcessDrawing, Recipe};
use signpost_learning::ranking::Metric;

pub use self::evaluation::{Evaluation, Table};
pub(crate) use self::models::Models;
pub use self::report::{Outcome, Part};
pub use self::runs::TrainingReport;
pub(crate) use self::runs::run_due;
pub use self::search_quality::LabelledGoal;
pub use self::versions::{Version, Versions};
use crate::{Change, Engine, Result};

/// What an operator can set.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// What AdaRank optimises, and what a new ranker is judged by.
    pub metric: Metric,
    /// Whether a server retrains by itself as the log grows.
    pub automatic: bool,
    /// The fewest new events that are worth a retraining.
    pub new_events: u32,
    /// The shortest time between automatic trainings, and from the start of a server to its first.
    pub pause_minutes: f64,
    pub versions_kept: usize,
    pub process: Recipe,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            metric: Metric::Ndcg(10),
            automatic: true,
            new_events: 200,
            pause_minutes: 15.0,
            versions_kept: 10,
            process: Recipe::default(),
        }
    }
}

pub(crate) struct State {
    serving: ArcSwap<Models>,
    /// When this process started, or last trained unasked.
    rested_since: Mutex<Instant>,
}

impl Default for State {
    fn default() -> Self {
        Self { serving: ArcSwap::default(), rested_since: Mutex::new(Instant::now()) }
    }
}

pub(crate) async fn follow(engine: &Engine, change: &Change) -> Result<()> {
    if !change.touches(versions::REGISTRY) {
        return Ok(());
    }
    let version = engine.registry().await?.serving();
    if version != engine.models().version {
        engine.training.serving.store(Arc::new(engine.models_of(version).await?));
    }
    Ok(())
}

impl Engine {
    /// The models that serve. A request keeps the ones it took, so a swap disturbs none.
    pub(crate) fn models(&self) -> Arc<Models> {
        self.training.serving.load_full()
    }

    /// The process model that serves, or an empty drawing before any was trained.
    pub fn process_graph(&self) -> ProcessDrawing {
        self.models().process().map(|model| model.draw(&self.snapshot().catalog)).unwrap_or_default()
    }
}
