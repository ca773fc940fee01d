//! Reading the catalog, and editing it by hand.

use axum::extract::State;
use axum::http::StatusCode;
use serde_json::Value;
use signpost_catalog::Service;
use signpost_engine::Engine;
use signpost_engine::imports::{Browse, ServiceDetails, ServicePage};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Path, Query, Who};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_services))
        .routes(routes!(get_service))
        .routes(routes!(add_service))
        .routes(routes!(put_service, delete_service))
}

/// List services by name
#[utoipa::path(
    get, path = "/v1/services", tag = "Catalog", params(Browse), responses((status = OK, body = ServicePage))
)]
async fn list_services(
    State(engine): State<Engine>,
    Who(caller): Who,
    Query(browse): Query<Browse>,
) -> Reply<Json<ServicePage>> {
    Ok(Json(engine.browse(browse, &caller).await?))
}

/// Show a service in full
#[utoipa::path(
    get, path = "/v1/services/{*id}", tag = "Catalog",
    params(("id" = String, Path, description = "It may hold slashes.")),
    responses((status = OK, body = ServiceDetails))
)]
async fn get_service(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(id): Path<String>,
) -> Reply<Json<ServiceDetails>> {
    Ok(Json(engine.service_details(id, &caller).await?))
}

/// Add a service
#[utoipa::path(
    post, path = "/v1/admin/services", tag = "Catalog",
    request_body(content = Service, example = json!({
        "id": "tides", "name": "Tide tables", "description": "High and low water for harbours.",
    })),
    responses((status = CREATED, body = Service))
)]
async fn add_service(State(engine): State<Engine>, Json(record): Json<Value>) -> Reply<(StatusCode, Json<Service>)> {
    Ok((StatusCode::CREATED, Json(engine.add_service(record).await?)))
}

/// Add or replace a service
///
/// If a source owns it, imports leave it as it is put here until one is run with `force`.
#[utoipa::path(
    put, path = "/v1/admin/services/{*id}", tag = "Catalog", params(("id" = String, Path)), request_body = Service,
    responses((status = OK, body = Service))
)]
async fn put_service(
    State(engine): State<Engine>,
    Path(id): Path<String>,
    Json(record): Json<Value>,
) -> Reply<Json<Service>> {
    Ok(Json(engine.put_service(&id, record).await?))
}

/// Delete a service
///
/// If a source owns it, only an import with `force` brings it back.
#[utoipa::path(
    delete, path = "/v1/admin/services/{*id}", tag = "Catalog", params(("id" = String, Path)),
    responses((status = NO_CONTENT))
)]
async fn delete_service(State(engine): State<Engine>, Path(id): Path<String>) -> Reply<StatusCode> {
    engine.delete_service(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
