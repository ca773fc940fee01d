//! The tasks that tend to come next.

use axum::extract::State;
use serde::Deserialize;
use signpost_catalog::Context;
use signpost_engine::Engine;
use signpost_engine::tasks::{SuggestedTasks, TaskGraphDrawing};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Who};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(suggest_tasks)).routes(routes!(task_graph))
}

/// Give a goal, a service or both.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"goal": "book a hotel in Toronto", "limit": 3})))]
struct TaskSuggestionRequest {
    goal: Option<String>,
    /// The id of a service that was just used.
    service: Option<String>,
    /// The default is 5.
    #[schema(minimum = 1, maximum = 100)]
    limit: Option<usize>,
    user: Option<String>,
    context: Option<Context>,
}

/// Suggest the tasks that tend to follow a goal or a service
#[utoipa::path(post, path = "/v1/suggestions/tasks", tag = "Learning", request_body = TaskSuggestionRequest, responses((status = OK, body = SuggestedTasks)))]
async fn suggest_tasks(
    State(engine): State<Engine>,
    Who(caller): Who,
    Json(request): Json<TaskSuggestionRequest>,
) -> Reply<Json<SuggestedTasks>> {
    let asker = caller.asker(request.user.as_deref(), request.context)?;
    Ok(Json(engine.suggest_tasks(&asker, request.goal.as_deref(), request.service.as_deref(), request.limit).await?))
}

/// Get the task graph for drawing
#[utoipa::path(get, path = "/v1/admin/graphs/tasks", tag = "Learning", responses((status = OK, body = TaskGraphDrawing)))]
async fn task_graph(State(engine): State<Engine>) -> Json<TaskGraphDrawing> {
    Json(engine.task_graph())
}
