//! `signpost mcp`.

use signpost_catalog::Groups;
use signpost_engine::{Caller, Role};
use signpost_server::mcp::{Local, serve_stdio};

use crate::Context;

#[derive(clap::Args)]
pub struct Args {
    /// The user whose history counts, and grows
    #[arg(long)]
    user: Option<String>,
    /// A group whose restricted services the agent may see
    #[arg(long = "group", value_name = "GROUP")]
    groups: Vec<String>,
}

pub async fn run(Args { user, groups }: Args, context: &Context) -> anyhow::Result<()> {
    let engine = context.load().await?;
    let _schedule = engine.run_schedule();
    let caller =
        Caller { role: Some(Role::Application), identity: Some("mcp".to_owned()), groups: Groups::Only(groups) };
    Ok(serve_stdio(engine.clone(), Local { caller, user }).await?)
}
