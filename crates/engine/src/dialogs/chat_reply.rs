//! A turn put into words.

use itertools::Itertools;
use serde::Serialize;
use signpost_search::Match;
use utoipa::ToSchema;

use super::{DialogState, Turn};
use crate::constraints::MissingInput;
use crate::finding::{Found, shortened};

const SUMMARY_BYTES: usize = 100;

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

impl ChatReply {
    pub(super) fn saying(text: &str) -> Self {
        Self { dialog: None, text: text.to_owned(), quick_replies: Vec::new(), ended: false, turn: None }
    }

    pub(super) fn about(turn: Turn) -> Self {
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

    pub(super) fn after(self, preface: &str) -> Self {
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
    match found.description.split_whitespace().join(" ") {
        description if description.is_empty() => found.name.clone(),
        description => format!("{}: {}", found.name, shortened(&description, SUMMARY_BYTES)),
    }
}
