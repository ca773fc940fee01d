//! `signpost completions`.

use std::io::Write;

use clap::CommandFactory;

use crate::{Cli, Context};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub async fn run(args: Args, _: &Context) -> anyhow::Result<()> {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "signpost", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
