//! `signpost concepts`.

use std::path::PathBuf;

use signpost_engine::concepts::Dump;

use crate::{Context, progress};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub struct Args {
    /// A ConceptNet assertions file, plain or gzip, or - for standard input
    #[arg(group = "source")]
    dump: Option<PathBuf>,
    /// Download the official ConceptNet 5.7 dump (about 500 MB) and load it
    #[arg(long, group = "source")]
    download: bool,
    /// Go back to the built-in excerpt
    #[arg(long, group = "source")]
    reset: bool,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let engine = context.open().await?;
    let dump = match args.dump {
        Some(path) if path.as_os_str() == "-" => Dump::StandardInput,
        Some(path) => Dump::File(path),
        None if args.download => Dump::Official,
        None => {
            engine.reset_concepts().await?;
            return context.print(&serde_json::json!({}), |_| "Search now uses the built-in concept graph.".to_owned());
        }
    };
    let loaded = progress::show(async |progress| engine.load_concepts(dump, progress).await).await?;
    context.print(&loaded, |loaded| format!("Loaded {} ConceptNet edges. Search now uses them.", loaded.edges))
}
