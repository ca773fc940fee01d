//! A plan for a goal with several intents: one step for each, with its own results.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Engine;
use crate::finding::{Found, Inquiry, Match};

const SERVICES_PER_STEP: usize = 3;
/// Enough candidates for constraints and history to reorder.
const DEPTH: usize = 200;

/// One intent of a goal, and the services that fit it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PlanStep {
    pub action: String,
    pub object: String,
    /// The step as a goal of its own, with the place, dates and party of the whole. It can start a dialog.
    pub goal: String,
    #[serde(rename = "match")]
    pub fit: Match,
    /// Best first, and empty only when `match` is `none`.
    pub services: Vec<Found>,
}

impl Engine {
    /// A step for each intent of the goal, or nothing if it has only one.
    pub(crate) fn plan_steps(&self, whole: &Inquiry) -> Vec<PlanStep> {
        if whole.goal.intents.len() < 2 {
            return Vec::new();
        }
        let steps =
            whole.goal.steps().into_iter().zip(&whole.goal.intents).enumerate().map(|(position, (goal, intent))| {
                let query = self.interpreter(whole.snapshot, whole.scope).step(whole.query, position, &goal);
                let inquiry = Inquiry { goal: &goal, query: &query, ..*whole };
                let ranking = self.rank(&inquiry, DEPTH);
                let order = ranking.candidates().iter().map(|candidate| (candidate.slot, candidate.score));
                let limit = if ranking.fit == Match::None { 0 } else { SERVICES_PER_STEP };
                let services = self.present(&inquiry, &ranking, order, 0, limit);
                PlanStep {
                    action: intent.action.clone(),
                    object: intent.object.clone(),
                    goal: goal.text.clone(),
                    fit: ranking.fit,
                    services,
                }
            });
        steps.collect()
    }
}
