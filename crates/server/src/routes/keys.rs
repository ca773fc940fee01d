//! Keys for operators and applications, and identities for visitors.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use signpost_engine::Engine;
use signpost_engine::keys::{IssuedKey, Key, NewKey};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::extract::{Json, Path};
use crate::problem::Reply;
use crate::{App, visitors};

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_keys, create_key)).routes(routes!(revoke_key)).routes(routes!(new_visitor))
}

#[derive(Serialize, ToSchema)]
struct Keys {
    keys: Vec<Key>,
}

/// List the live keys
#[utoipa::path(get, path = "/v1/admin/keys", tag = "Access", responses((status = OK, body = Keys)))]
async fn list_keys(State(engine): State<Engine>) -> Reply<Json<Keys>> {
    Ok(Json(Keys { keys: engine.list_keys().await? }))
}

/// Make a key
#[utoipa::path(post, path = "/v1/admin/keys", tag = "Access", request_body = NewKey, responses((status = CREATED, body = IssuedKey)))]
async fn create_key(State(engine): State<Engine>, Json(new): Json<NewKey>) -> Reply<(StatusCode, Json<IssuedKey>)> {
    Ok((StatusCode::CREATED, Json(engine.create_key(new).await?)))
}

/// Revoke a key
#[utoipa::path(delete, path = "/v1/admin/keys/{id}", tag = "Access", params(("id" = String, Path)), responses((status = NO_CONTENT)))]
async fn revoke_key(State(engine): State<Engine>, Path(id): Path<String>) -> Reply<StatusCode> {
    engine.revoke_key(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Serialize, ToSchema)]
struct Visitor {
    /// Send it as `Authorization: Bearer TOKEN`. With it, `me` names this visitor.
    token: String,
}

/// Get a visitor's identity
///
/// For a page that cannot rely on the cookie, such as one embedded in another site.
#[utoipa::path(post, path = "/v1/visitors", tag = "Access", responses((status = OK, body = Visitor)))]
async fn new_visitor() -> Json<Visitor> {
    Json(Visitor { token: visitors::new_token() })
}
