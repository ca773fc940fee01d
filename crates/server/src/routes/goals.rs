//! What is understood of a goal.

use serde::Deserialize;
use signpost_catalog::Context;
use signpost_engine::constraints;
use signpost_language::goal::Goal;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Who};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(parse_goal))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ParseRequest {
    #[schema(example = "A hotel in Toronto next Friday for two, under $200 a night")]
    goal: String,
    /// Relative dates and times count from its `time`. The default is the server's clock.
    context: Option<Context>,
}

/// Parse a goal into intents and constraints
#[utoipa::path(post, path = "/v1/goals/parse", tag = "Search", request_body = ParseRequest, responses((status = OK, body = Goal)))]
async fn parse_goal(Who(caller): Who, Json(request): Json<ParseRequest>) -> Reply<Json<Goal>> {
    Ok(Json(constraints::understand(&request.goal, &caller.asker(None, request.context)?)?))
}
