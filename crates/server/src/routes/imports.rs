//! Uploads and sources. Each import runs as a job, whose result is its summary.

use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use signpost_engine::imports::{Import, ImportOptions, Source, Summary};
use signpost_engine::{Engine, Job};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::jobs::{Wait, started};
use crate::App;
use crate::extract::{Body, Json, Path, Query};
use crate::problem::Reply;

type Started = Reply<(StatusCode, Json<Job>)>;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(upload))
        .routes(routes!(list_sources, add_source))
        .routes(routes!(remove_source))
        .routes(routes!(refresh_source))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Upload {
    /// The file's name.
    #[param(example = "services.csv")]
    name: Option<String>,
    /// The source whose services the file replaces. Without one, the upload only adds and changes.
    source: Option<String>,
    /// Restrict the services to these groups, separated by commas.
    groups: Option<String>,
    /// The zone of a usage log's times that state no offset.
    time_zone: Option<String>,
    /// Say what would change, and change nothing.
    #[serde(default)]
    dry_run: bool,
    /// Undo edits made by hand.
    #[serde(default)]
    force: bool,
    /// Reply only once the job has ended.
    #[serde(default)]
    wait: bool,
}

/// Import an uploaded file
///
/// The body is the file itself, in any known format, gzipped or not. The job's result is an `ImportSummary`.
#[utoipa::path(
    post, path = "/v1/admin/imports", tag = "Imports", params(Upload),
    request_body(content = String, content_type = "application/octet-stream", example = "name,price\nTide tables,0"),
    responses((status = OK, body = Job), (status = ACCEPTED, body = Job))
)]
async fn upload(State(engine): State<Engine>, Query(upload): Query<Upload>, mut request: Request) -> Started {
    DefaultBodyLimit::max(engine.settings.imports.max_file_bytes as usize).apply(&mut request);
    let Body(content) = Body::from_request(request, &()).await?;
    let Upload { name, source, groups, time_zone, dry_run, force, wait } = upload;
    let groups = groups.map(|groups| groups.split(',').map(str::to_owned).collect());
    let options = ImportOptions { source, groups, time_zone, dry_run, force, ..ImportOptions::default() };
    Ok(started(
        engine.start_import(Import::bytes(name.as_deref().unwrap_or("upload"), content).with(options), wait).await?,
    ))
}

#[derive(Serialize, ToSchema)]
struct Sources {
    sources: Vec<Source>,
}

/// List the sources
#[utoipa::path(get, path = "/v1/admin/sources", tag = "Imports", responses((status = OK, body = Sources)))]
async fn list_sources(State(engine): State<Engine>) -> Reply<Json<Sources>> {
    Ok(Json(Sources { sources: engine.list_sources().await? }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"location": "https://api.example/openapi.json", "options": {"refresh_seconds": 3600}})))]
struct NewSource {
    /// An address, `apis-guru`, `mcp-registry`, or a path within the setting `imports.folders`.
    location: String,
    #[serde(default)]
    options: ImportOptions,
}

/// Import from an address, and keep it as a source
///
/// Sending the same location again refreshes its source and changes its settings.
#[utoipa::path(
    post, path = "/v1/admin/sources", tag = "Imports", params(Wait), request_body = NewSource,
    responses((status = OK, body = Job), (status = ACCEPTED, body = Job))
)]
async fn add_source(State(engine): State<Engine>, Query(query): Query<Wait>, Json(new): Json<NewSource>) -> Started {
    Ok(started(engine.start_import(Import::location(&new.location).with(new.options), query.wait).await?))
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct Refresh {
    /// Say what would change, and change nothing.
    dry_run: bool,
    /// Read everything again, and undo edits made by hand.
    force: bool,
}

/// Read a source again
#[utoipa::path(
    post, path = "/v1/admin/sources/{name}/refresh", tag = "Imports", params(("name" = String, Path), Wait),
    request_body = Refresh, responses((status = OK, body = Job), (status = ACCEPTED, body = Job))
)]
async fn refresh_source(
    State(engine): State<Engine>,
    Path(name): Path<String>,
    Query(query): Query<Wait>,
    Json(Refresh { dry_run, force }): Json<Refresh>,
) -> Started {
    let options = ImportOptions { dry_run, force, ..ImportOptions::default() };
    Ok(started(engine.start_import(Import::refresh(&name).with(options), query.wait).await?))
}

/// Remove a source with its services
#[utoipa::path(
    delete, path = "/v1/admin/sources/{name}", tag = "Imports", params(("name" = String, Path)),
    responses((status = OK, body = Summary))
)]
async fn remove_source(State(engine): State<Engine>, Path(name): Path<String>) -> Reply<Json<Summary>> {
    Ok(Json(engine.remove_source(&name, false).await?))
}
