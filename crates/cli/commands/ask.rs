//! `signpost ask`: a dialog in the terminal.

use std::io::{IsTerminal, Write};

use anyhow::Context as _;
use serde_json::Value;
use signpost_catalog::LocalTime;
use signpost_engine::Caller;
use signpost_engine::dialogs::ChatMessage;
use signpost_fetch::{Method, Url};

use super::profile::Personal;
use crate::{Context, remote};

const HINT: &str =
    "Answer yes, no or skip, name a topic, say more, or give a result's number. \"help\" lists the rest.";

#[derive(clap::Args)]
pub struct Args {
    /// What you want to do, in your own words
    goal: Vec<String>,
    /// Talk to this server instead of the data folder
    #[arg(long, value_name = "URL")]
    server: Option<Url>,
    /// The key for the server
    #[arg(long, env = "SIGNPOST_KEY", hide_env_values = true)]
    key: Option<String>,
    /// Use and add to this user's history
    #[arg(long)]
    user: Option<String>,
    /// Add nothing to the server's history
    #[arg(long)]
    private: bool,
    #[command(flatten)]
    personal: Personal,
}

/// Replies go to standard output, one line of JSON each under `--json`. It ends at a goodbye or the end of input.
pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let interactive = std::io::stdin().is_terminal();
    let mut message = Some(args.goal.join(" ")).filter(|goal| !goal.trim().is_empty());
    if interactive {
        eprintln!("{}", if message.is_some() { HINT } else { "What would you like to do?" });
    }
    if args.server.is_none() && context.load().await?.snapshot().catalog.is_empty() {
        eprintln!("warning: the catalog is empty; `signpost import` adds services, and --data names another folder");
    }
    let (mut dialog, mut turn) = (None, Value::Null);
    while let Some(message) = message.take().map_or_else(|| read_message(interactive), |goal| Ok(Some(goal)))? {
        let now = signpost_catalog::Context { time: Some(LocalTime::now()), ..Default::default() };
        let (user, private) = (args.user.clone(), args.private);
        let may_be_goal = dialog.is_none() || turn["chosen"].is_string();
        let task = if may_be_goal { args.personal.task_for(args.server.as_ref(), &message)? } else { None };
        let chat = ChatMessage { message, dialog, user, private, task, context: Some(now), ..ChatMessage::default() };
        let reply = match &args.server {
            Some(server) => remote::call(server, Method::POST, &["chat"], args.key.as_deref(), &chat).await?,
            None => serde_json::to_value(context.open().await?.chat(&Caller::operator(), chat).await?)?,
        };
        let text = crate::context::printable(reply["text"].as_str().context("the reply has no text")?);
        writeln!(std::io::stdout(), "{}", if context.json { reply.to_string() } else { format!("\n{text}") })?;
        dialog = reply["dialog"].as_str().map(str::to_owned);
        let earlier = std::mem::replace(&mut turn, reply["turn"].clone());
        if earlier["id"] != turn["id"] {
            collect(&args.personal, &earlier)?;
        }
        if reply["ended"] == true {
            break;
        }
    }
    collect(&args.personal, &turn)
}

/// Offers a dialog's last turn to the user's own profile.
fn collect(personal: &Personal, turn: &Value) -> anyhow::Result<()> {
    let Some(goal) = turn["goal"].as_str() else { return Ok(()) };
    let chosen = turn["services"].as_array().into_iter().flatten().find(|found| found["id"] == turn["chosen"]);
    personal.record(goal, chosen.and_then(|found| found["id"].as_str().zip(found["name"].as_str())))
}

/// The next line that is not blank.
fn read_message(interactive: bool) -> anyhow::Result<Option<String>> {
    loop {
        if interactive {
            eprint!("> ");
        }
        match std::io::stdin().lines().next().transpose().context("cannot read the answer")? {
            Some(line) if line.trim().is_empty() => {}
            line => return Ok(line),
        }
    }
}
