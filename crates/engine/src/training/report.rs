//! How the training of each model went.

use serde::{Deserialize, Serialize};
use signpost_learning::evaluation::Importance;
use signpost_learning::ranking::Weight;
use utoipa::ToSchema;

/// Differences this small are rounding.
const TOLERANCE: f64 = 1e-9;

/// How the training of one model went.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Part {
    /// `questions`, `services` or `tasks`.
    pub name: String,
    pub outcome: Outcome,
    pub message: String,
    /// How many examples it learned from.
    pub examples: usize,
    #[schema(example = "NDCG@10")]
    pub metric: Option<String>,
    /// The new model's measure on a later slice of time than it learned from.
    pub score: Option<f64>,
    /// The measure of the model that served, on the same slice.
    pub current_score: Option<f64>,
    pub weights: Vec<Weight>,
    /// How much P@1 falls when each group of features is hidden from the new model.
    pub importance: Vec<Importance>,
}

/// Whether a new model was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TrainingOutcome)]
pub enum Outcome {
    Trained,
    Worse,
    TooLittleData,
}

impl Part {
    pub(super) fn untrained(name: &str, message: String) -> Self {
        Self {
            name: name.to_owned(),
            outcome: Outcome::TooLittleData,
            message,
            examples: 0,
            metric: None,
            score: None,
            current_score: None,
            weights: Vec::new(),
            importance: Vec::new(),
        }
    }

    pub(super) fn measured(
        name: &str,
        examples: usize,
        metric: String,
        score: f64,
        current_score: Option<f64>,
    ) -> Self {
        let against = current_score.map(|current| format!(", against {current:.3} for the model that served"));
        let message = format!("{metric} is {score:.3} on the latest events{}", against.unwrap_or_default());
        let (outcome, metric, score) = (Outcome::Trained, Some(metric), Some(score));
        Self { outcome, examples, metric, score, current_score, ..Self::untrained(name, message) }
    }

    /// Marks a model that measured worse than the one that served.
    pub(super) fn checked(self) -> Self {
        match (self.score, self.current_score) {
            (Some(new), Some(current)) if new < current - TOLERANCE => Self { outcome: Outcome::Worse, ..self },
            _ => self,
        }
    }
}
