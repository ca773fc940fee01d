//! The four tools. An argument's doc comment is what the model reads of it.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use signpost_catalog::{Filter, Values};
use signpost_engine::dialogs::{Answer, DialogChoice, NewDialog};
use signpost_engine::{Caller, Engine, Error, Result};

use super::replies;

const AREAS_NAMED: usize = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FindServices {
    /// What needs doing, in plain words, with any place, date or budget.
    goal: String,
    /// Only services in this category.
    category: Option<String>,
    /// How many services to return. The default is 5.
    #[schemars(range(min = 1, max = 50))]
    limit: Option<usize>,
    /// The user whose history should count. Needs an application key.
    user: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnswerQuestions {
    dialog: String,
    /// The turn being answered. An earlier turn goes back to it.
    turn: usize,
    /// Ids of the questions whose topic is wanted.
    #[serde(default)]
    yes: Vec<String>,
    /// Ids of those whose topic is not wanted.
    #[serde(default)]
    no: Vec<String>,
    /// Ids of those that you or the user cannot or will not answer.
    #[serde(default)]
    skip: Vec<String>,
    /// Ids of services that do not fit.
    #[serde(default)]
    rejected: Vec<String>,
    /// More about the goal, in plain words.
    text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetOperation {
    /// The service's id.
    service: String,
    /// The operation's name. Leave it out to list the service's operations.
    operation: Option<String>,
    /// How many operations to pass over in a long list.
    #[serde(default)]
    offset: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReportUse {
    dialog: String,
    /// The id of the service that was used.
    service: String,
}

/// The tools, as one caller has them.
pub(super) struct Toolbox {
    pub engine: Engine,
    pub caller: Caller,
    pub user: Option<String>,
}

impl Toolbox {
    pub async fn list(&self) -> Result<Vec<Tool>> {
        let hours = self.engine.settings.retention.dialog_hours;
        let answering = format!(
            "Narrow a search whose results do not fit: answer any of its questions, reject services or add text. Returns \
             new results and questions. Safe to repeat. A dialog lasts {hours} hours after its last answer."
        );
        let getting = "Get an operation's address, auth and full input schema, or list a service's operations.";
        let reporting =
            "Report the service that did the job, which improves later searches. Returns tasks that often follow.";
        Ok(vec![
            tool::<FindServices>("find_services", self.describe_finding().await?, true),
            tool::<AnswerQuestions>("answer_questions", answering, true),
            tool::<GetOperation>("get_operation", getting.to_owned(), true),
            tool::<ReportUse>("report_use", reporting.to_owned(), false),
        ])
    }

    /// An agent skips a search tool unless it says what lies behind it.
    async fn describe_finding(&self) -> Result<String> {
        if let Some(description) = &self.engine.settings.mcp.description {
            return Ok(description.clone());
        }
        let coverage = self.engine.coverage(&self.caller, AREAS_NAMED).await?;
        let areas =
            if coverage.areas.is_empty() { String::new() } else { format!(", covering {}", coverage.areas.join("; ")) };
        Ok(format!(
            "Find the service, API or tool for a goal among {} services{areas}. Returns the best matches at once, and \
             optional questions that narrow them.",
            coverage.services
        ))
    }

    /// Runs a tool, or returns `None` if there is none of that name.
    pub async fn call(&self, name: &str, arguments: Value) -> Result<Option<Value>> {
        let (engine, caller) = (&self.engine, &self.caller);
        Ok(Some(match name {
            "find_services" => {
                let FindServices { goal, category, limit, user } = read(arguments)?;
                let filter = category.map(|category| Filter { category: Values::One(category), ..Filter::default() });
                let new = NewDialog { goal, filter, limit, user: user.or(self.user.clone()), ..NewDialog::default() };
                replies::turn(engine.start_dialog(caller, new).await?)
            }
            "answer_questions" => {
                let AnswerQuestions { dialog, turn, yes, no, skip, rejected, text } = read(arguments)?;
                let answer = Answer { turn, yes, no, skip, rejected, text, ..Answer::default() };
                replies::turn(engine.answer_dialog(caller, &dialog, answer).await?)
            }
            "get_operation" => {
                let (GetOperation { service, operation, offset }, snapshot) = (read(arguments)?, engine.snapshot());
                let service = &snapshot.service(&service, &caller.groups)?.service;
                match operation {
                    Some(name) => replies::operation(service, &name)?,
                    None => replies::operations(service, offset),
                }
            }
            "report_use" => {
                let ReportUse { dialog, service } = read(arguments)?;
                let next = engine.choose(caller, &dialog, DialogChoice { service, turn: None }).await?.next;
                json!({ "next": next.into_iter().flatten().map(|task| task.label).collect::<Vec<_>>() })
            }
            _ => return Ok(None),
        }))
    }
}

fn tool<Arguments: JsonSchema + 'static>(name: &'static str, description: String, read_only: bool) -> Tool {
    let hints = ToolAnnotations::new().read_only(read_only).open_world(false);
    let hints = if read_only { hints } else { hints.destructive(false).idempotent(true) };
    Tool::new(name, description, JsonObject::new()).with_input_schema::<Arguments>().with_annotations(hints)
}

fn read<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    if crate::extract::holds_nul(arguments.to_string().as_bytes()) {
        return Err(Error::Invalid("the arguments hold the NUL character".to_owned()));
    }
    serde_path_to_error::deserialize(arguments)
        .map_err(|error| Error::Invalid(format!("the arguments are not valid: {error}")))
}
