//! Probes and metrics.

use axum::extract::State;
use signpost_engine::{Engine, Health};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::Json;
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(health)).routes(routes!(ready)).routes(routes!(prometheus))
}

/// Check that the process is alive
#[utoipa::path(get, path = "/health", tag = "Status", responses((status = OK, body = Health)))]
async fn health(State(engine): State<Engine>) -> Json<Health> {
    Json(engine.health())
}

/// Check that it can answer in full
#[utoipa::path(get, path = "/ready", tag = "Status", responses((status = OK, body = Health)))]
async fn ready(State(engine): State<Engine>) -> Reply<Json<Health>> {
    engine.ready().await?;
    Ok(Json(engine.health()))
}

/// Read metrics in Prometheus's format
#[utoipa::path(get, path = "/metrics", tag = "Status", responses((status = OK, body = String, content_type = "text/plain")))]
async fn prometheus(State(app): State<App>) -> String {
    app.metrics.render()
}
