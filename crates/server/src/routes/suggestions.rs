//! Questions and services for someone who has stated no goal.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use signpost_catalog::Context;
use signpost_engine::Engine;
use signpost_engine::history::{Question, SuggestedService};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Who};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(suggest_questions)).routes(routes!(suggest_services))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user": "u-17", "context": {"time": "2026-03-05T08:30:00-05:00", "place": "home"}})))]
struct QuestionSuggestionRequest {
    user: Option<String>,
    context: Option<Context>,
    /// The id of the topic whose children are wanted. Without it they are the top-level categories.
    topic: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct SuggestedQuestions {
    /// Best first.
    questions: Vec<Question>,
}

/// Order a topic's questions for a user
#[utoipa::path(post, path = "/v1/suggestions/questions", tag = "Learning", request_body = QuestionSuggestionRequest, responses((status = OK, body = SuggestedQuestions)))]
async fn suggest_questions(
    State(engine): State<Engine>,
    Who(caller): Who,
    Json(request): Json<QuestionSuggestionRequest>,
) -> Reply<Json<SuggestedQuestions>> {
    let asker = caller.asker(request.user.as_deref(), request.context)?;
    Ok(Json(SuggestedQuestions { questions: engine.suggest_questions(asker, request.topic).await? }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user": "u-17", "limit": 5})))]
struct ServiceSuggestionRequest {
    user: Option<String>,
    context: Option<Context>,
    /// The default is 10.
    #[schema(minimum = 1, maximum = 100)]
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
struct SuggestedServices {
    /// Best first. It is empty until somebody has used a service.
    services: Vec<SuggestedService>,
}

/// Suggest the services that a user is likely to need next
#[utoipa::path(post, path = "/v1/suggestions/services", tag = "Learning", request_body = ServiceSuggestionRequest, responses((status = OK, body = SuggestedServices)))]
async fn suggest_services(
    State(engine): State<Engine>,
    Who(caller): Who,
    Json(request): Json<ServiceSuggestionRequest>,
) -> Reply<Json<SuggestedServices>> {
    let asker = caller.asker(request.user.as_deref(), request.context)?;
    Ok(Json(SuggestedServices { services: engine.suggest_services(asker, request.limit).await? }))
}
