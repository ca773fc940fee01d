//! A dialog as plain messages.

use axum::extract::State;
use signpost_engine::Engine;
use signpost_engine::dialogs::{ChatMessage, ChatReply};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Who};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(chat))
}

/// Send a chat message
///
/// Takes the user's next message as plain text, such as a goal, "yes", "the second one", "no, cheaper" or "go back",
/// and returns the text to say back with quick replies.
#[utoipa::path(post, path = "/v1/chat", tag = "Dialogs", request_body = ChatMessage, responses((status = OK, body = ChatReply)))]
async fn chat(
    State(engine): State<Engine>,
    Who(caller): Who,
    Json(message): Json<ChatMessage>,
) -> Reply<Json<ChatReply>> {
    Ok(Json(engine.chat(&caller, message).await?))
}
