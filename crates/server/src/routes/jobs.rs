//! Watching background jobs.

use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use signpost_engine::{Engine, Job, JobState};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Path, Query};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_jobs)).routes(routes!(get_job))
}

/// The query of each route that starts or shows a job.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Wait {
    /// Reply only once the job has ended.
    #[serde(default)]
    pub wait: bool,
}

/// The reply of each route that starts a job: 202 while it runs and 200 once it has ended.
pub(super) fn started(job: Job) -> (StatusCode, Json<Job>) {
    (if job.state == JobState::Running { StatusCode::ACCEPTED } else { StatusCode::OK }, Json(job))
}

#[derive(Serialize, ToSchema)]
struct Jobs {
    jobs: Vec<Job>,
}

/// List recent jobs, newest first
#[utoipa::path(get, path = "/v1/admin/jobs", tag = "Jobs", responses((status = OK, body = Jobs)))]
async fn list_jobs(State(engine): State<Engine>) -> Reply<Json<Jobs>> {
    Ok(Json(Jobs { jobs: engine.list_jobs().await? }))
}

/// Show a job's progress or result
#[utoipa::path(get, path = "/v1/admin/jobs/{id}", tag = "Jobs", params(("id" = String, Path), Wait), responses((status = OK, body = Job)))]
async fn get_job(State(engine): State<Engine>, Path(id): Path<String>, Query(query): Query<Wait>) -> Reply<Json<Job>> {
    Ok(Json(if query.wait { engine.ended_job(&id).await? } else { engine.job(&id).await? }))
}
