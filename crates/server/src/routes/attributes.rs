//! The catalog's attributes, as sources for other servers.

use axum::extract::State;
use serde::Serialize;
use signpost_engine::Engine;
use signpost_engine::personal::{AttributeBlock, AttributeDescription, AttributeSummary, BlockRequest, ValuesRequest};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Path, Who};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_attributes))
        .routes(routes!(describe_attribute))
        .routes(routes!(read_sorted))
        .routes(routes!(read_values))
}

#[derive(Serialize, ToSchema)]
struct AttributeList {
    attributes: Vec<AttributeSummary>,
}

/// List the catalog's attributes
#[utoipa::path(get, path = "/v1/attributes", tag = "Attributes", responses((status = OK, body = AttributeList)))]
async fn list_attributes(State(engine): State<Engine>, Who(caller): Who) -> Reply<Json<AttributeList>> {
    Ok(Json(AttributeList { attributes: engine.list_attributes(caller.groups).await? }))
}

/// Describe an attribute
///
/// This address is what another server names as a source.
#[utoipa::path(get, path = "/v1/attributes/{name}", tag = "Attributes", params(("name" = String, Path, example = "category")),
    responses((status = OK, body = AttributeDescription)))]
async fn describe_attribute(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(name): Path<String>,
) -> Reply<Json<AttributeDescription>> {
    Ok(Json(engine.describe_attribute(name, caller.groups).await?))
}

/// Read a block of an attribute in order of value
#[utoipa::path(post, path = "/v1/attributes/{name}/sorted", tag = "Attributes",
    params(("name" = String, Path, example = "category")), request_body = BlockRequest,
    responses((status = OK, body = AttributeBlock)))]
async fn read_sorted(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(name): Path<String>,
    Json(request): Json<BlockRequest>,
) -> Reply<Json<AttributeBlock>> {
    Ok(Json(engine.attribute_block(name, request, caller.groups).await?))
}

/// Read an attribute of named services
#[utoipa::path(post, path = "/v1/attributes/{name}/values", tag = "Attributes",
    params(("name" = String, Path, example = "category")), request_body = ValuesRequest,
    responses((status = OK, body = AttributeBlock)))]
async fn read_values(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(name): Path<String>,
    Json(request): Json<ValuesRequest>,
) -> Reply<Json<AttributeBlock>> {
    Ok(Json(engine.attribute_values(name, request, caller.groups).await?))
}
