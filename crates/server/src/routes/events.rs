//! Reporting what users did, and each user's rights over that data.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use signpost_catalog::Event;
use signpost_engine::Engine;
use signpost_engine::history::{Erasure, EventReceipt, UserData};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::jobs::Wait;
use crate::App;
use crate::extract::{Json, Path, Query, Who};
use crate::problem::{Kind, Problem, Reply};

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(record_events)).routes(routes!(export_user)).routes(routes!(erase_user))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"events": [{"id": "order-1041", "user": "u-17", "goal": "find a hotel", "time": "2026-03-05T08:30:00-05:00"}]})))]
struct EventBatch {
    /// Each is read by itself, so that a broken one is refused alone.
    #[schema(value_type = Vec<Event>, max_items = 1000)]
    events: Vec<serde_json::Value>,
}

/// Report events
///
/// Stored events are durable, and count in the next reply. If none could be stored, the problem lists `refused`.
#[utoipa::path(post, path = "/v1/events", tag = "Learning", request_body = EventBatch, responses(
    (status = OK, body = EventReceipt, description = "None was refused"),
    (status = MULTI_STATUS, body = EventReceipt, description = "Some were refused, and the others stored"),
))]
async fn record_events(
    State(engine): State<Engine>,
    Who(caller): Who,
    Json(batch): Json<EventBatch>,
) -> Reply<(StatusCode, Json<EventReceipt>)> {
    let sent = batch.events.len();
    let read = |event| serde_path_to_error::deserialize(event).map_err(|error| error.to_string());
    let receipt = engine.record_events(batch.events.into_iter().map(read).collect(), &caller).await?;
    match receipt.refused.first() {
        None => Ok((StatusCode::OK, Json(receipt))),
        Some(_) if receipt.refused.len() < sent => Ok((StatusCode::MULTI_STATUS, Json(receipt))),
        Some(first) => {
            let detail = format!("no event was stored; `events[{}]`: {}", first.position, first.reason);
            Err(Problem::new(Kind::Invalid, detail).with("stored", 0).with("refused", &receipt.refused))
        }
    }
}

/// Export everything about a user
#[utoipa::path(get, path = "/v1/users/{user}/export", tag = "Learning", params(("user" = String, Path, example = "me")), responses((status = OK, body = UserData)))]
async fn export_user(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(user): Path<String>,
) -> Reply<Json<UserData>> {
    Ok(Json(engine.export_user(&user, &caller).await?))
}

/// Erase everything about a user
///
/// The model versions that learned from them are deleted at once, and new ones are trained.
#[utoipa::path(delete, path = "/v1/users/{user}", tag = "Learning", params(("user" = String, Path, example = "me"), Wait), responses((status = OK, body = Erasure)))]
async fn erase_user(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(user): Path<String>,
    Query(query): Query<Wait>,
) -> Reply<Json<Erasure>> {
    Ok(Json(engine.erase_user(&user, &caller, query.wait).await?))
}
