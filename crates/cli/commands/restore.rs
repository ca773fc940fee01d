//! `signpost restore`.

use crate::Context;

#[derive(clap::Args)]
pub struct Args {
    /// A file that `backup` wrote
    file: std::path::PathBuf,
}

pub async fn run(Args { file }: Args, context: &Context) -> anyhow::Result<()> {
    let rows = context.open().await?.restore(&file).await?;
    context.print(&serde_json::json!({ "rows": rows }), |_| format!("Restored {rows} rows from {}.", file.display()))
}
