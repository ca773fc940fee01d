//! The `signpost` command. Results go to standard output; progress and logs go to standard error.

mod commands;
mod context;
mod memory;
mod progress;
mod remote;

use std::io::{ErrorKind, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use signpost_engine::Settings;
use signpost_engine::limits::GOAL_LOG;
use signpost_engine::settings::Log;

use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  signpost serve --starter               Try it on the starter catalog
  signpost import openapi.yaml specs/    Add your own services
  signpost ask \"somewhere to stay\"       Find one in the terminal";

/// From a goal in your own words to the right service, in a few questions
#[derive(Parser)]
#[command(name = "signpost", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// The data folder, created if missing [default: signpost-data]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Common options")]
    data: Option<PathBuf>,
    /// The settings file [default: config/signpost.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE", env = "SIGNPOST_CONFIG", help_heading = "Common options")]
    config: Option<PathBuf>,
    /// Print results as JSON
    #[arg(long, global = true, help_heading = "Common options")]
    json: bool,
}

fn main() -> ExitCode {
    memory::configure();
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of a pipe, such as `head`, has all that it wants.
        Err(error) if error.downcast_ref().is_some_and(|io: &std::io::Error| io.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let mut settings = Settings::load(cli.config.as_deref())?;
    settings.data = cli.data.unwrap_or(settings.data);
    start_logging(&settings.log)?;
    let context = Context::new(settings, cli.json);
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        let outcome = cli.command.run(&context).await;
        context.close().await;
        outcome
    });
    // Whatever still runs, such as a training, is safe to interrupt and must not delay the exit.
    runtime.shutdown_background();
    outcome
}

fn start_logging(log: &Log) -> anyhow::Result<()> {
    let goals = if log.goals { "info" } else { "off" };
    let filter = tracing_subscriber::EnvFilter::try_new(format!("{},{GOAL_LOG}={goals}", log.filter));
    let filter = filter.map_err(|error| anyhow::anyhow!("`log.filter` is not valid: {error}"))?;
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    // A full disk may hold the log too, and reporting that on the same stream would panic.
    let logger = logger.log_internal_errors(false);
    if log.json {
        logger.json().init()
    } else {
        logger.with_target(false).with_ansi(std::io::stderr().is_terminal()).init()
    }
    Ok(())
}
