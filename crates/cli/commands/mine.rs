//! `signpost mine`.

use std::path::Path;

use itertools::Itertools;
use signpost_engine::mining::{self, MinedTopic, Mining, MiningReport, Source};
use walkdir::WalkDir;

use crate::context::printable;
use crate::{Context, progress};

const PAGE_ENDINGS: [&str; 4] = [".html", ".htm", ".html.gz", ".htm.gz"];

#[derive(clap::Args)]
pub struct Args {
    /// Addresses, saved pages, or folders of them. With none, the search provider finds sites for the goal
    #[arg(value_name = "PAGE_OR_URL", required_unless_present = "goal")]
    sources: Vec<String>,
    /// The goal that the sites serve, such as "buy clothes online"; by default the first page's title
    #[arg(long)]
    goal: Option<String>,
    /// Print the topics and store nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let sources = args.sources.iter().map(|name| sources(name)).flatten_ok().try_collect()?;
    let run = Mining { goal: args.goal, sources };
    let report = if args.dry_run {
        progress::show(async |progress| mining::preview(run, &context.settings.mining, progress).await).await?
    } else {
        let engine = context.open().await?;
        progress::show(async |progress| engine.mine(run, progress).await).await?
    };
    for site in &report.sites {
        let counts = format!("{} topics from {} pages", site.topics, site.pages);
        let outcome = (site.topics > 0).then_some(&counts).into_iter().chain(&site.problem).join("; ");
        eprintln!("{}", printable(&format!("{}: {outcome}", site.source)));
    }
    context.print(&report, describe)
}

fn sources(name: &str) -> anyhow::Result<Vec<Source>> {
    if name.contains("://") {
        return Ok(vec![Source::Address(name.to_owned())]);
    }
    if !Path::new(name).is_dir() {
        return Ok(vec![Source::File(name.into())]);
    }
    let is_page =
        |path: &Path| PAGE_ENDINGS.iter().any(|ending| path.to_string_lossy().to_lowercase().ends_with(ending));
    // A browser saves a page's frames and scripts beside it, in a folder whose name ends like this.
    let entries = WalkDir::new(name).sort_by_file_name().into_iter();
    let entries =
        entries.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().ends_with("_files"));
    let pages: Vec<_> =
        entries.map_ok(|entry| entry.into_path()).filter_ok(|path| is_page(path)).map_ok(Source::File).try_collect()?;
    anyhow::ensure!(!pages.is_empty(), "{name} holds no file that ends in {}", PAGE_ENDINGS.join(", "));
    Ok(pages)
}

fn describe(report: &MiningReport) -> String {
    let line = |topic: &MinedTopic| {
        let support = if report.sites.len() > 1 { format!(" ({})", topic.sources.len()) } else { String::new() };
        let fields =
            if topic.fields.is_empty() { String::new() } else { format!("  needs: {}", topic.fields.join(", ")) };
        format!("{}{}{support}{fields}", "  ".repeat(topic.depth), topic.label)
    };
    let stored = report.ontology.iter().map(|id| format!("\nStored as the ontology {id}."));
    report.topics.iter().map(line).chain(stored).join("\n")
}
