//! Search without questions.

use axum::extract::State;
use signpost_engine::Engine;
use signpost_engine::finding::{SearchReply, SearchRequest};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Who};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(search))
}

/// Find the services that fit a goal
///
/// `filter` is a hard limit. What the goal says of places, budgets and qualities only raises or lowers services.
#[utoipa::path(post, path = "/v1/search", tag = "Search", request_body = SearchRequest, responses((status = OK, body = SearchReply)))]
async fn search(
    State(engine): State<Engine>,
    Who(caller): Who,
    Json(request): Json<SearchRequest>,
) -> Reply<Json<SearchReply>> {
    Ok(Json(engine.search(request, &caller).await?))
}
