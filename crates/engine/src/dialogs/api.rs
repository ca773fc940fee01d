//! What callers send to a dialog, and the turn that they get back.

use serde::{Deserialize, Serialize};
use signpost_catalog::{Context, Filter};
use signpost_dialog::Question;
use signpost_language::goal::{Constraint, Intent};
use signpost_learning::profile::CurrentTask;
use signpost_search::{Correction, Match};
use utoipa::ToSchema;

use crate::constraints::PlanStep;
use crate::finding::Found;
use crate::tasks::NextTask;

/// Begins a dialog.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDialog {
    #[schema(example = "I want to find accommodation in Toronto")]
    pub goal: String,
    pub filter: Option<Filter>,
    pub user: Option<String>,
    pub context: Option<Context>,
    /// How many services each turn shows. The default is five.
    #[schema(minimum = 1, maximum = 50)]
    pub limit: Option<usize>,
    /// The dialog neither uses nor adds to the user's history.
    #[serde(default)]
    pub private: bool,
    /// What the user is doing now, from the profile that they keep.
    pub task: Option<CurrentTask>,
}

/// A reply to one turn. A question that it leaves out is unanswered, which is not a no.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"turn": 0, "yes": ["travel/accommodation/hotel"]}))]
pub struct Answer {
    /// The turn that it answers. A different answer to an earlier turn rewinds the dialog to that turn.
    pub turn: usize,
    /// Question ids.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub yes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub no: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip: Vec<String>,
    /// The ids of services that are not wanted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<String>,
    /// More about the goal, in the user's own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The `text` of constraints that should no longer apply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drop: Vec<String>,
}

/// Ends a dialog with the service that the user takes.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DialogChoice {
    pub service: String,
    /// The turn on which it was chosen, if not the latest. Later turns are forgotten.
    pub turn: Option<usize>,
}

/// Where a dialog stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DialogState {
    Asking,
    /// No question would help, or a service was chosen. The dialog still takes answers.
    Done,
    /// Nothing fits the goal, or everything that did was rejected.
    NoMatch,
}

/// One screen of a dialog.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Turn {
    /// The dialog's id.
    pub id: String,
    /// Counts from zero.
    pub turn: usize,
    pub state: DialogState,
    /// The goal, followed by any free-text answers.
    pub goal: String,
    #[serde(rename = "match")]
    pub fit: Match,
    pub intents: Vec<Intent>,
    pub constraints: Vec<Constraint>,
    pub corrections: Vec<Correction>,
    /// Best first.
    pub questions: Vec<Question>,
    /// The questions are the topics closest to the free text just given.
    pub alternates: bool,
    pub services: Vec<Found>,
    /// On the first turn of a goal with several intents, the results for each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<PlanStep>,
    /// What was said on each earlier turn.
    pub answers: Vec<Said>,
    /// The id of the chosen service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<String>,
    /// The tasks that tend to follow the choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<Vec<NextTask>>,
}

/// An earlier answer, with its questions in full.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Said {
    pub turn: usize,
    pub yes: Vec<Question>,
    pub no: Vec<Question>,
    pub skip: Vec<Question>,
    pub rejected: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    pub drop: Vec<String>,
}
