//! `signpost sources`.

use itertools::Itertools;
use signpost_engine::imports::{Import, Source, SourceKind};

use super::import::{self, Manner};
use crate::{Context, progress};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the sources, with how their last import went (the default)
    List,
    /// Read sources again
    Refresh {
        /// The sources to read [default: all that can be]
        names: Vec<String>,
        #[command(flatten)]
        manner: Manner,
    },
    /// Remove a source with its services
    Remove {
        name: String,
        /// Show what would be removed, and remove nothing
        #[arg(long)]
        dry_run: bool,
    },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let engine = context.open().await?;
    match args.action.unwrap_or(Action::List) {
        Action::List => context.print(&engine.list_sources().await?, |sources| match sources.is_empty() {
            true => "There are no sources. Add one with `signpost import`.".to_owned(),
            false => sources.iter().map(describe).join("\n"),
        }),
        Action::Refresh { mut names, manner } => {
            if names.is_empty() {
                let sources = engine.list_sources().await?.into_iter();
                names = sources.filter(|source| source.kind != SourceKind::Upload).map(|source| source.name).collect();
            }
            import::run_all(names.iter().map(|name| Import::refresh(name).with(manner.options())).collect(), context)
                .await
        }
        Action::Remove { name, dry_run } => {
            let mut summary = engine.remove_source(&name, dry_run).await?;
            let summaries = std::slice::from_mut(&mut summary);
            progress::show(async |progress| engine.finish_imports(summaries, progress).await).await?;
            context.print(&summary, import::describe)
        }
    }
}

fn describe(source: &Source) -> String {
    let facts = [
        Some(format!("{} services from {}", source.services, source.location)),
        source.synced.map(|time| format!("read {time:.0}")),
        source.refresh_seconds.map(|seconds| format!("every {:#}", jiff::SignedDuration::from_secs(seconds.into()))),
        (!source.groups.is_empty()).then(|| format!("for {}", source.groups.join(" and "))),
    ];
    let warning = source.warning.as_ref().map(|warning| format!("\n  warning: {warning}")).unwrap_or_default();
    format!("{}: {}{warning}", source.name, facts.iter().flatten().join(", "))
}
