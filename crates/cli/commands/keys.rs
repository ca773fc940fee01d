//! `signpost keys`.

use itertools::Itertools;
use signpost_engine::Role;
use signpost_engine::keys::{Key, NewKey};

use crate::Context;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a key and print its secret, which is not shown again
    Create {
        /// What the key is for
        name: String,
        #[arg(long, value_enum, default_value = "application")]
        role: RoleName,
        /// A group whose restricted services it sees; `*` stands for every group
        #[arg(long = "group", value_name = "GROUP")]
        groups: Vec<String>,
    },
    /// List the live keys
    List,
    /// End a key
    Revoke {
        /// Its id, as `list` shows it
        id: String,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RoleName {
    /// Everything, with no rate limit
    Admin,
    /// Everything but administration, for any user it names
    Application,
    /// Searches and dialogs that name no user and teach nothing
    ReadOnly,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let engine = context.open().await?;
    match args.action {
        Action::Create { name, role, groups } => {
            let role = match role {
                RoleName::Admin => Role::Admin,
                RoleName::Application => Role::Application,
                RoleName::ReadOnly => Role::ReadOnly,
            };
            context.print(&engine.create_key(NewKey { name, role, groups }).await?, |issued| issued.secret.clone())
        }
        Action::List => context.print(&engine.list_keys().await?, |keys| keys.iter().map(describe).join("\n")),
        Action::Revoke { id } => {
            engine.revoke_key(&id).await?;
            context.print(&serde_json::json!({ "revoked": id }), |_| format!("Revoked {id}."))
        }
    }
}

fn describe(key: &Key) -> String {
    let (role, created) = (format!("{:?}", key.role), key.created.strftime("%F"));
    format!("{:12}  {role:11}  {created}  {}  {}", key.id, key.name, key.groups.join(","))
}
