//! A dialog as plain messages, for chat front ends and the terminal.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Context, Filter};
use signpost_dialog::{Message, Move, Screen};
use signpost_learning::profile::CurrentTask;
use utoipa::ToSchema;

use super::{Answer, ChatReply, DialogChoice, DialogState, NewDialog, Turn};
use crate::{Caller, Engine, Result, limits};

const GREETING: &str = "What would you like to do? Say it in your own words.";
const HELP: &str = "Answer yes, no or skip, name one of the topics, or tell me more in your own words. \
    Give a result's number to take it. You can also say \"none of these\", \"not these results\", \"back\" or \"start over\".";

/// The user's next message. The fields after `turn` apply when it begins a dialog, and are as in `POST /v1/dialogs`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChatMessage {
    #[schema(example = "I need somewhere to stay in Toronto")]
    pub message: String,
    /// The `dialog` of the previous reply. Without it, the message is a goal.
    pub dialog: Option<String>,
    /// The number of the turn that the user saw. Giving it makes a retry safe.
    pub turn: Option<usize>,
    pub filter: Option<Filter>,
    pub user: Option<String>,
    pub context: Option<Context>,
    #[schema(minimum = 1, maximum = 50)]
    pub limit: Option<usize>,
    #[serde(default)]
    pub private: bool,
    pub task: Option<CurrentTask>,
}

impl Engine {
    /// Takes a message as a goal, an answer, a choice or a command, and replies in words.
    pub async fn chat(&self, caller: &Caller, chat: ChatMessage) -> Result<ChatReply> {
        limits::check_text("message", &chat.message, limits::GOAL_CHARACTERS)?;
        let seen = match &chat.dialog {
            Some(id) => Some(self.dialog_turn(caller, id, chat.turn).await?),
            None => None,
        };
        let labels = seen.iter().flat_map(|turn| &turn.questions).map(|question| question.label.as_str()).collect_vec();
        let names = seen.iter().flat_map(|turn| &turn.services).map(|found| found.name.as_str()).collect_vec();
        let message = Message::read(&chat.message, Screen { labels: &labels, names: &names });
        let turn = match (message.action, seen) {
            (Some(Move::Goodbye), _) => return Ok(ChatReply { ended: true, ..ChatReply::saying("Goodbye.") }),
            (Some(Move::StartOver), _) => return Ok(ChatReply::saying(GREETING)),
            (Some(_), None) if message.text.is_none() => return Ok(ChatReply::saying(GREETING)),
            (_, None) => self.start_dialog(caller, chat.into_dialog()).await?,
            (Some(Move::Help), Some(seen)) => return Ok(ChatReply::about(seen).after(HELP)),
            // After a choice, going back returns to the turn on which it was made.
            (Some(Move::Back), Some(seen)) => {
                self.go_back(caller, &seen.id, seen.turn + usize::from(seen.chosen.is_some())).await?
            }
            (Some(Move::Choose(at)), Some(seen)) => return self.take(caller, seen, at).await,
            (Some(_), Some(seen)) if seen.chosen.is_some() && message.text.is_none() => {
                return Ok(ChatReply::saying(GREETING));
            }
            (_, Some(seen)) if seen.chosen.is_some() => {
                let next =
                    seen.next.into_iter().flatten().find(|task| task.label.eq_ignore_ascii_case(chat.message.trim()));
                let message = next.map_or(chat.message, |task| task.goal);
                self.start_dialog(caller, ChatMessage { message, ..chat }.into_dialog()).await?
            }
            (Some(Move::Yes), Some(seen)) if seen.state == DialogState::Done && message.text.is_none() => {
                return self.take(caller, seen, 0).await;
            }
            (_, Some(seen)) => self.answer_dialog(caller, &seen.id, answer(message, &seen)).await?,
        };
        Ok(ChatReply::about(turn))
    }

    async fn take(&self, caller: &Caller, seen: Turn, at: usize) -> Result<ChatReply> {
        let Some(found) = seen.services.get(at) else {
            return Ok(ChatReply::about(seen).after(&format!("There is no result number {}.", at + 1)));
        };
        let choice = DialogChoice { service: found.id.clone(), turn: Some(seen.turn) };
        Ok(ChatReply::about(self.choose(caller, &seen.id, choice).await?))
    }
}

impl ChatMessage {
    fn into_dialog(self) -> NewDialog {
        let Self { message: goal, filter, user, context, limit, private, task, .. } = self;
        NewDialog { goal, filter, user, context, limit, private, task }
    }
}

fn answer(message: Message, seen: &Turn) -> Answer {
    let mut answer = Answer { turn: seen.turn, text: message.text.map(str::to_owned), ..Answer::default() };
    let asked =
        |skipped, count| seen.questions.iter().skip(skipped).take(count).map(|question| question.id.clone()).collect();
    let shown = |count| seen.services.iter().take(count).map(|found| found.id.clone()).collect();
    match (message.action, seen.questions.is_empty()) {
        // With no question left, the reply is about the results.
        (Some(Move::No | Move::Skip), true) => answer.rejected = shown(1),
        (Some(Move::NoneOfThese), true) | (Some(Move::NotTheseResults), _) => answer.rejected = shown(usize::MAX),
        (Some(Move::Yes), _) => answer.yes = asked(0, 1),
        (Some(Move::No), _) => answer.no = asked(0, 1),
        (Some(Move::Skip), _) => answer.skip = asked(0, 1),
        (Some(Move::NoneOfThese), _) => answer.no = asked(0, usize::MAX),
        (Some(Move::Want(at)), _) => answer.yes = asked(at, 1),
        (Some(Move::Refuse(at)), _) => answer.no = asked(at, 1),
        _ => {}
    }
    answer
}
