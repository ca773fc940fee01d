//! `signpost export`.

use std::io::BufWriter;

use crate::Context;

#[derive(clap::Args)]
pub struct Args {
    /// Print only the services of this source
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    Ok(context.open().await?.export(args.source.as_deref(), BufWriter::new(std::io::stdout())).await??)
}
