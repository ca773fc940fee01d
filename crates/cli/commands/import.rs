//! `signpost import`.

use std::io::Read;

use anyhow::bail;
use itertools::Itertools;
use signpost_engine::imports::{Import, ImportOptions, SourceKind, Summary};

use crate::context::printable;
use crate::{Context, progress};

/// How many copies a summary names. `--json` has the rest.
const NAMED_COPIES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders or URLs, `-` for standard input, `apis-guru` or `mcp-registry`. Each is a source of its own
    #[arg(required = true, value_name = "PATH_OR_URL")]
    locations: Vec<String>,
    /// The source's name [default: made from the file's name]
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// What the URL is, if not one document
    #[arg(long)]
    kind: Option<Kind>,
    /// Refresh this often while a server runs, such as 30m or 6h; 0s stops that
    #[arg(long, value_name = "PERIOD", value_parser = seconds)]
    every: Option<u32>,
    /// The environment variable that holds the whole value of the auth header
    #[arg(long, value_name = "VARIABLE")]
    auth_variable: Option<String>,
    /// The auth header's name [default: Authorization]
    #[arg(long, value_name = "HEADER", requires = "auth_variable")]
    auth_header: Option<String>,
    /// Restrict the services to these groups; an empty value lifts the restriction
    #[arg(long, value_name = "GROUP,...", value_delimiter = ',')]
    groups: Option<Vec<String>>,
    /// The zone of a usage log's times that state no offset, such as America/Toronto
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    #[command(flatten)]
    manner: Manner,
}

#[derive(clap::Args)]
pub(super) struct Manner {
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Read everything again, undo edits made by hand, and let --source move to a new location
    #[arg(long)]
    force: bool,
}

impl Manner {
    pub(super) fn options(&self) -> ImportOptions {
        ImportOptions { dry_run: self.dry_run, force: self.force, ..ImportOptions::default() }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A live MCP server over HTTP
    McpServer,
    /// An MCP registry
    McpRegistry,
    /// A directory's list.json, as APIs.guru publishes it
    ApisGuru,
    /// A site with an Agentic Resource Discovery manifest under /.well-known/
    ArdSite,
}

fn seconds(period: &str) -> anyhow::Result<u32> {
    let span: jiff::Span = period.parse()?;
    Ok(span.to_duration(jiff::SpanRelativeTo::days_are_24_hours())?.as_secs().try_into()?)
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    if args.source.is_some() && args.locations.len() > 1 {
        bail!("--source names one file, folder or URL; put several files in a folder");
    }
    let options = ImportOptions {
        source: args.source,
        kind: args.kind.map(|kind| match kind {
            Kind::McpServer => SourceKind::McpServer,
            Kind::McpRegistry => SourceKind::McpRegistry,
            Kind::ArdSite => SourceKind::ArdSite,
            Kind::ApisGuru => SourceKind::ApisGuru,
        }),
        refresh_seconds: args.every,
        auth_variable: args.auth_variable,
        auth_header: args.auth_header,
        groups: args.groups,
        time_zone: args.time_zone,
        ..args.manner.options()
    };
    let import = |location: &String| match location.as_str() {
        "-" | "/dev/stdin" => stream(std::io::stdin(), context),
        pipe if is_pipe(pipe) => stream(std::fs::File::open(pipe)?, context),
        location => Ok(Import::location(location)),
    };
    let imports: Vec<_> = args.locations.iter().map(import).try_collect()?;
    run_all(imports.into_iter().map(|import| import.with(options.clone())).collect(), context).await
}

/// A pipe's path says nothing of what comes through it, so it cannot stand for a source.
fn is_pipe(path: &str) -> bool {
    std::fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn stream(reader: impl Read, context: &Context) -> anyhow::Result<Import> {
    let mut content = Vec::new();
    reader.take(context.settings.imports.max_file_bytes.saturating_add(1)).read_to_end(&mut content)?;
    Ok(Import::bytes("stdin", content))
}

/// Runs each import, whether or not the others fail, and then indexes once.
pub(super) async fn run_all(imports: Vec<Import>, context: &Context) -> anyhow::Result<()> {
    let engine = context.open().await?;
    let outcomes = progress::show(async |progress| engine.import_all(imports, progress).await).await?;
    let (mut summaries, mut failures): (Vec<_>, Vec<_>) = outcomes.into_iter().partition_result();
    let indexed = progress::show(async |progress| engine.finish_imports(&mut summaries, progress).await).await;
    failures.extend(indexed.err());
    if !summaries.is_empty() {
        context.print(&summaries, |summaries| summaries.iter().map(describe).join("\n"))?;
    }
    if !failures.is_empty() {
        bail!("{}", printable(&failures.iter().join("\nerror: ")));
    }
    Ok(())
}

pub(super) fn describe(summary: &Summary) -> String {
    let Summary { source, added, changed, unchanged, removed, .. } = summary;
    let mut lines: Vec<String> = summary.warnings.iter().map(|warning| format!("warning: {warning}")).collect();
    if summary.unlisted_warnings > 0 {
        lines.push(format!("warning: and {} more", summary.unlisted_warnings));
    }
    let copies = summary.copies.iter().take(NAMED_COPIES);
    lines.extend(copies.map(|copy| {
        format!("note: {:?} is a copy or version of {:?}, which results show first", copy.id, copy.shown_as)
    }));
    if summary.copies.len() > NAMED_COPIES {
        lines.push("note: there are more copies, which --json lists".to_owned());
    }
    if summary.dry_run {
        for (verb, ids) in
            [("add", &summary.added_ids), ("change", &summary.changed_ids), ("remove", &summary.removed_ids)]
        {
            lines.extend(ids.iter().map(|id| format!("would {verb} {id}")));
        }
    }
    let trial = if summary.dry_run { " (dry run, nothing stored)" } else { "" };
    if summary.events.is_none() || added + changed + unchanged + removed > 0 {
        lines.push(format!(
            "{source}: {added} added, {changed} changed, {unchanged} unchanged, {removed} removed{trial}"
        ));
    }
    if let Some(events) = &summary.events {
        lines.push(format!(
            "{source}: {} events stored, {} repeated, {} refused{trial}",
            events.stored, events.repeated, events.refused
        ));
    }
    lines.join("\n")
}
