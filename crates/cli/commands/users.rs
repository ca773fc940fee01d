//! `signpost users`.

use itertools::Itertools;
use signpost_engine::Caller;
use signpost_engine::history::Erasure;

use crate::{Context, progress};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print everything that is stored about a user, as JSON
    Export { user: String },
    /// Erase a user, delete the model versions that learned from them, and retrain
    Erase { user: String },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (engine, operator) = (context.open().await?, Caller::operator());
    match args.action {
        Action::Export { user } => {
            let data = serde_json::to_value(engine.export_user(&user, &operator).await?)?;
            context.print(&data, |data| format!("{data:#}"))
        }
        Action::Erase { user } => {
            let erasure = progress::show(async |progress| {
                engine.load_catalog(progress).await?;
                progress.begin("Erasing and retraining", 0);
                engine.erase_user(&user, &operator, true).await
            });
            context.print(&erasure.await?, describe)
        }
    }
}

fn describe(Erasure { removed, retired, training }: &Erasure) -> String {
    let retired = (!retired.is_empty()).then(|| format!("Deleted model versions: {}.", retired.iter().join(", ")));
    let training = training.as_ref().and_then(|job| match &job.error {
        Some(error) => Some(format!("Retraining failed: {error}.")),
        None => Some(job.result.as_ref()?["message"].as_str()?.to_owned()),
    });
    [format!("Removed {removed} records.")].into_iter().chain(retired).chain(training).join(" ")
}
