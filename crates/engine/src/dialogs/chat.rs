//! A dialog as plain messages, for chat front ends and the terminal.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Context, Filter};
use signpost_dialog::{Message, Move, Screen};
use signpost_learning::profile::CurrentTask;
use signpost_search::Match;
use utoipa::ToSchema;

use super::{Answer, DialogChoice, DialogState, NewDialog, Turn};
use crate::constraints::MissingInput;
use crate::finding::Found;
use crate::{Caller, Engine, Result, limits};

const GREETING: &str = "What would you like to do? Say it in your own words.";
const HELP: &str = "Answer yes, no or skip, name one of the topics, or tell me more in your own words. \
    Give a result's number to take it. You can also say \"none of these\", \"not these results\", \"back\" or \"start over\".";
const SUMMARY_CHARACTERS: usize = 100;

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

/// What to say back.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ChatReply {
    /// Send it with the next message. It is null when no dialog is under way.
    pub dialog: Option<String>,
    /// Plain text, never markup.
    pub text: String,
    /// Messages to offer as buttons. Send one back as it is.
    pub quick_replies: Vec<String>,
    /// The user said goodbye.
    pub ended: bool,
    /// The turn that the text describes, for front ends that draw their own cards.
    pub turn: Option<Turn>,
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

impl ChatReply {
    fn saying(text: &str) -> Self {
        Self { dialog: None, text: text.to_owned(), quick_replies: Vec::new(), ended: false, turn: None }
    }

    fn about(turn: Turn) -> Self {
        let (paragraphs, quick_replies) = match (&turn.chosen, turn.state) {
            (Some(id), _) => choice(&turn, id),
            (None, DialogState::NoMatch) => no_match(&turn),
            (None, _) => results_and_question(&turn),
        };
        Self {
            dialog: Some(turn.id.clone()),
            text: paragraphs.join("\n\n"),
            quick_replies,
            ended: false,
            turn: Some(turn),
        }
    }

    fn after(self, preface: &str) -> Self {
        Self { text: format!("{preface}\n\n{}", self.text), ..self }
    }
}

/// Paragraphs of text, and quick replies.
type Wording = (Vec<String>, Vec<String>);

fn results_and_question(turn: &Turn) -> Wording {
    let corrected = turn.corrections.iter().filter(|_| turn.turn == 0);
    let corrected = corrected.map(|fix| format!("I read \"{}\" as \"{}\".\n", fix.from, fix.to)).join("");
    let heading = if turn.fit == Match::Good { "These fit best:" } else { "Nothing fits well. These come closest:" };
    let results = (1..).zip(&turn.services).map(|(number, found)| format!("{number}. {}", summary(found))).join("\n");
    let mut replies = vec!["Yes".to_owned(), "No".to_owned()];
    let question = match turn.questions.split_first() {
        None => turn.services.first().map(|best| format!("Is {} what you need?", best.name)).unwrap_or_default(),
        Some((first, others)) => {
            let labels = others.iter().map(|question| question.label.clone()).collect_vec();
            let others = if labels.is_empty() { String::new() } else { format!("\nOr: {}", labels.join(" / ")) };
            let none = (!labels.is_empty()).then(|| "None of these".to_owned());
            replies.extend(["Skip".to_owned()].into_iter().chain(labels).chain(none));
            format!("{}{others}", first.text)
        }
    };
    replies.push("Not these results".to_owned());
    replies.extend((turn.turn > 0).then(|| "Back".to_owned()));
    (vec![format!("{corrected}{heading}\n{results}"), question], replies)
}

fn no_match(turn: &Turn) -> Wording {
    let text = match turn.fit {
        Match::None => "Nothing in this catalog fits that. Try other words.",
        _ => "That was everything I could find. Tell me more, or go back.",
    };
    (
        vec![text.to_owned()],
        (turn.turn > 0).then_some("Back").into_iter().chain(["Start over"]).map(str::to_owned).collect(),
    )
}

fn choice(turn: &Turn, id: &str) -> Wording {
    let found = turn.services.iter().find(|found| found.id == id);
    let mut lines = vec![format!("You chose {}.", found.map_or(id, |found| &found.name))];
    let request = found.and_then(|found| found.request.as_ref());
    let ready = request.and_then(|request| request.link.clone().or_else(|| request.curl.clone()));
    lines.extend(ready.or_else(|| found?.url.clone()));
    let missing =
        request.map(|request| request.missing.iter().map(caption).join(", ")).filter(|missing| !missing.is_empty());
    lines.extend(missing.map(|missing| format!("Still needed: {missing}")));
    let next = turn.next.iter().flatten().map(|task| task.label.clone()).collect_vec();
    let onward = match next.is_empty() {
        true => "Is there anything else you would like to do?".to_owned(),
        false => format!("You could go on to: {}", next.join(" / ")),
    };
    (vec![lines.join("\n"), onward], next.into_iter().chain(["Start over".to_owned()]).collect())
}

fn caption(input: &MissingInput) -> &str {
    if input.description.is_empty() { &input.name } else { &input.description }
}

/// A result on one line.
fn summary(found: &Found) -> String {
    let description = found.description.split_whitespace().join(" ");
    match description.char_indices().nth(SUMMARY_CHARACTERS) {
        _ if description.is_empty() => found.name.clone(),
        None => format!("{}: {description}", found.name),
        Some((end, _)) => format!("{}: {}…", found.name, &description[..description[..end].rfind(' ').unwrap_or(end)]),
    }
}
