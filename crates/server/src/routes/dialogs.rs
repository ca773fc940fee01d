//! Dialogs: a goal, a few answers and a choice.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use signpost_engine::Engine;
use signpost_engine::dialogs::{Answer, DialogChoice, NewDialog, Turn};
use signpost_engine::tasks::NextTask;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Path, Query, Who};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(start_dialog))
        .routes(routes!(show_dialog))
        .routes(routes!(answer_dialog))
        .routes(routes!(go_back))
        .routes(routes!(choose_service))
}

/// Start a dialog
///
/// The first turn already holds results, with up to five questions that would narrow them.
#[utoipa::path(post, path = "/v1/dialogs", tag = "Dialogs", request_body = NewDialog, responses((status = OK, body = Turn)))]
async fn start_dialog(State(engine): State<Engine>, Who(caller): Who, Json(new): Json<NewDialog>) -> Reply<Json<Turn>> {
    Ok(Json(engine.start_dialog(&caller, new).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Which {
    /// An earlier turn to look at, instead of the latest.
    turn: Option<usize>,
}

/// Get a dialog's turn
#[utoipa::path(get, path = "/v1/dialogs/{id}", tag = "Dialogs", params(("id" = String, Path), Which), responses((status = OK, body = Turn)))]
async fn show_dialog(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(id): Path<String>,
    Query(which): Query<Which>,
) -> Reply<Json<Turn>> {
    Ok(Json(engine.dialog_turn(&caller, &id, which.turn).await?))
}

/// Answer a turn
///
/// Sending the same answer again returns the same turn. A different answer to an earlier turn rewinds the dialog.
#[utoipa::path(post, path = "/v1/dialogs/{id}/answers", tag = "Dialogs", params(("id" = String, Path)), request_body = Answer, responses((status = OK, body = Turn)))]
async fn answer_dialog(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(id): Path<String>,
    Json(answer): Json<Answer>,
) -> Reply<Json<Turn>> {
    Ok(Json(engine.answer_dialog(&caller, &id, answer).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Back {
    /// The turn being left.
    #[schema(example = 1)]
    turn: usize,
}

/// Go back a turn
///
/// Forgets the answer that led to `turn`, and returns the turn before it.
#[utoipa::path(post, path = "/v1/dialogs/{id}/back", tag = "Dialogs", params(("id" = String, Path)), request_body = Back, responses((status = OK, body = Turn)))]
async fn go_back(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(id): Path<String>,
    Json(back): Json<Back>,
) -> Reply<Json<Turn>> {
    Ok(Json(engine.go_back(&caller, &id, back.turn).await?))
}

#[derive(Serialize, ToSchema)]
struct AfterChoice {
    /// The tasks that tend to follow.
    next: Vec<NextTask>,
}

/// Choose a service
///
/// The choice is an event of the dialog's user, in the dialog's context.
#[utoipa::path(post, path = "/v1/dialogs/{id}/choice", tag = "Dialogs", params(("id" = String, Path)), request_body = DialogChoice, responses((status = OK, body = AfterChoice)))]
async fn choose_service(
    State(engine): State<Engine>,
    Who(caller): Who,
    Path(id): Path<String>,
    Json(choice): Json<DialogChoice>,
) -> Reply<Json<AfterChoice>> {
    Ok(Json(AfterChoice { next: engine.choose(&caller, &id, choice).await?.next.unwrap_or_default() }))
}
