//! `signpost train`.

use itertools::Itertools;
use signpost_engine::training::{Outcome, Part, TrainingReport, Version, Versions};

use crate::{Context, progress};

#[derive(clap::Args)]
pub struct Args {
    /// Without one, retrain every model that has data
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the model versions with their metrics
    List,
    /// Make a version serve, whatever its metrics
    Promote { version: u32 },
    /// Go back to the version that served before
    Rollback,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let engine = context.open().await?;
    let versions = match args.action {
        Some(Action::List) => engine.model_versions().await?,
        Some(Action::Promote { version }) => engine.promote_models(version).await?,
        Some(Action::Rollback) => engine.roll_back_models().await?,
        None => {
            let report = progress::show(async |progress| {
                engine.load_catalog(progress).await?;
                engine.train(progress).await
            });
            return context.print(&report.await?, describe_report);
        }
    };
    context.print(&versions, describe_versions)
}

fn describe_report(report: &TrainingReport) -> String {
    format!("{}\n{}", report.message, describe_parts(&report.parts))
}

fn describe_versions(versions: &Versions) -> String {
    let describe = |Version { version, created, events, serving, parts }: &Version| {
        let (created, mark) = (created.strftime("%F %R UTC"), if *serving { ", serving" } else { "" });
        format!("Version {version}: {created}, {events} events{mark}\n{}", describe_parts(parts))
    };
    let built_in = versions.serving.is_none().then(|| "The built-in weights serve.".to_owned());
    built_in.into_iter().chain(versions.versions.iter().map(describe)).join("\n")
}

fn describe_parts(parts: &[Part]) -> String {
    let describe = |part: &Part| {
        let verdict = if part.outcome == Outcome::Worse { "worse: " } else { "" };
        format!("  {:9}  {verdict}{}", part.name, part.message)
    };
    parts.iter().map(describe).join("\n")
}
