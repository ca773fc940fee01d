//! Retraining, model versions, and the learned graphs.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use signpost_engine::training::Versions;
use signpost_engine::{Engine, Job};
use signpost_learning::graph::LogicalGraphDrawing;
use signpost_learning::process::ProcessDrawing;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::jobs::{Wait, started};
use crate::App;
use crate::extract::{Json, Path, Query};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(start_training))
        .routes(routes!(list_models))
        .routes(routes!(promote_models))
        .routes(routes!(roll_back_models))
        .routes(routes!(logical_graph))
        .routes(routes!(process_graph))
}

/// Training has no options; `config/signpost.toml` has its settings.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TrainingRequest {}

/// Retrain every model that has data
///
/// The job's result is `{version, promoted, message, parts}`. A model serves only if it is no worse on later events.
#[utoipa::path(post, path = "/v1/admin/training", tag = "Training", params(Wait), request_body = TrainingRequest, responses((status = OK, body = Job), (status = ACCEPTED, body = Job)))]
async fn start_training(
    State(engine): State<Engine>,
    Query(query): Query<Wait>,
    Json(TrainingRequest {}): Json<TrainingRequest>,
) -> Reply<(StatusCode, Json<Job>)> {
    Ok(started(engine.start_training(query.wait).await?))
}

/// List the model versions with their metrics
#[utoipa::path(get, path = "/v1/admin/models", tag = "Training", responses((status = OK, body = Versions)))]
async fn list_models(State(engine): State<Engine>) -> Reply<Json<Versions>> {
    Ok(Json(engine.model_versions().await?))
}

/// Make a version serve
#[utoipa::path(post, path = "/v1/admin/models/{version}/promote", tag = "Training", params(("version" = u32, Path, example = 1)), responses((status = OK, body = Versions)))]
async fn promote_models(State(engine): State<Engine>, Path(version): Path<u32>) -> Reply<Json<Versions>> {
    Ok(Json(engine.promote_models(version).await?))
}

/// Go back to the version that served before
#[utoipa::path(post, path = "/v1/admin/models/rollback", tag = "Training", responses((status = OK, body = Versions)))]
async fn roll_back_models(State(engine): State<Engine>) -> Reply<Json<Versions>> {
    Ok(Json(engine.roll_back_models().await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct GraphQuery {
    /// Whose graph is wanted. Without it the graph is everyone's.
    user: Option<String>,
    /// How many of the busiest questions to show. The default is 60.
    #[param(minimum = 1, maximum = 5000)]
    limit: Option<usize>,
}

/// Get the Logical Graph for drawing
#[utoipa::path(get, path = "/v1/admin/graphs/logical", tag = "Training", params(GraphQuery), responses((status = OK, body = LogicalGraphDrawing)))]
async fn logical_graph(
    State(engine): State<Engine>,
    Query(query): Query<GraphQuery>,
) -> Reply<Json<LogicalGraphDrawing>> {
    Ok(Json(engine.logical_graph(query.user, query.limit).await?))
}

/// Get the process model for drawing
#[utoipa::path(get, path = "/v1/admin/graphs/process", tag = "Training", responses((status = OK, body = ProcessDrawing)))]
async fn process_graph(State(engine): State<Engine>) -> Json<ProcessDrawing> {
    Json(engine.process_graph())
}
