//! `signpost ask`: a dialog in the terminal.

use std::io::{IsTerminal, Write};

use anyhow::Context as _;
use serde_json::Value;
use signpost_catalog::LocalTime;
use signpost_engine::Caller;
use signpost_engine::dialogs::ChatMessage;
use signpost_fetch::{Fetcher, Method, Policy, Reach, Request, Url};

use crate::Context;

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
    /// Add nothing to any history
    #[arg(long)]
    private: bool,
}

/// Replies go to standard output, one line of JSON each under `--json`. It ends at a goodbye or the end of input.
pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (fetcher, interactive) = (Fetcher::default(), std::io::stdin().is_terminal());
    let mut message = Some(args.goal.join(" ")).filter(|goal| !goal.trim().is_empty());
    if interactive {
        eprintln!("{}", if message.is_some() { HINT } else { "What would you like to do?" });
    }
    if args.server.is_none() {
        context.load().await?;
    }
    let mut dialog = None;
    while let Some(message) = message.take().map_or_else(|| read_message(interactive), |goal| Ok(Some(goal)))? {
        let now = signpost_catalog::Context { time: Some(LocalTime::now()), ..Default::default() };
        let (user, private) = (args.user.clone(), args.private);
        let chat = ChatMessage { message, dialog, user, private, context: Some(now), ..ChatMessage::default() };
        let reply = match &args.server {
            Some(server) => send(&fetcher, server, args.key.as_deref(), &chat).await?,
            None => serde_json::to_value(context.open().await?.chat(&Caller::operator(), chat).await?)?,
        };
        let text = crate::context::printable(reply["text"].as_str().context("the reply has no text")?);
        writeln!(std::io::stdout(), "{}", if context.json { reply.to_string() } else { format!("\n{text}") })?;
        dialog = reply["dialog"].as_str().map(str::to_owned);
        if reply["ended"] == true {
            break;
        }
    }
    Ok(())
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

async fn send(fetcher: &Fetcher, server: &Url, key: Option<&str>, chat: &ChatMessage) -> anyhow::Result<Value> {
    let mut request =
        Request::new(Method::POST, format!("{}/v1/chat", server.as_str().trim_end_matches('/')))?.json(chat)?;
    if let Some(key) = key {
        request = request.header("authorization", &format!("Bearer {key}"))?;
    }
    let response = fetcher.open(request, &Policy { reach: Reach::Anywhere, ..Policy::default() }).await?.read().await?;
    let reply: Value = response.json()?;
    anyhow::ensure!(response.status.is_success(), "{server} answered {}: {}", response.status, reply["detail"]);
    Ok(reply)
}
