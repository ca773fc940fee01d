//! `signpost backup`.

use crate::Context;

#[derive(clap::Args)]
pub struct Args {
    /// The new file to write
    file: std::path::PathBuf,
}

pub async fn run(Args { file }: Args, context: &Context) -> anyhow::Result<()> {
    let rows = context.open().await?.back_up(&file).await?;
    context.print(&serde_json::json!({ "rows": rows }), |_| format!("Copied {rows} rows to {}.", file.display()))
}
