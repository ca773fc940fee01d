//! A question as callers see it.

use serde::{Deserialize, Serialize};
use signpost_ontology::Topic;
use utoipa::ToSchema;

/// A topic put as a question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Question {
    #[schema(example = "budget-hotel")]
    pub id: String,
    #[schema(example = "Budget hotel")]
    pub label: String,
    #[schema(example = "Do you prefer a budget hotel?")]
    pub text: String,
}

impl From<&Topic> for Question {
    fn from(topic: &Topic) -> Self {
        Self { id: topic.id.clone(), label: topic.label.clone(), text: topic.question.clone() }
    }
}
