//! `signpost profile`: the user's own profile, which lives on their machine.

mod collector;
mod folder;
mod readers;
mod report;
mod servers;
mod synchroniser;

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use clap::{Subcommand, ValueEnum};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use signpost_learning::profile::{CurrentTask, Feedback, Part, SharedProfile, Stated};
use url::Url;

use self::collector::Source;
use self::folder::Folder;
use self::servers::{Account, Server};
use crate::Context;

/// `ask` starts a new update cycle by itself once the activity has run this far past the model.
const UPDATE_CYCLE: SignedDuration = SignedDuration::from_hours(24);

const EXAMPLES: &str = "\
Examples:
  signpost profile collect dialogs
  signpost profile collect documents ~/notes
  signpost profile update
  signpost profile allow https://finder.example --parts interests,tasks
  signpost profile preview https://finder.example";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    location: Location,
}

#[derive(clap::Args)]
struct Location {
    /// The profile's folder [default: signpost/profile in your local data folder]
    #[arg(long, global = true, value_name = "DIR", env = "SIGNPOST_PROFILE")]
    profile: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Action {
    /// Show your tasks in plain words, what is collected and who may see it
    Show {
        /// Show the model of an earlier time, such as 2027-03-05
        #[arg(long, value_name = "TIME")]
        at: Option<String>,
        /// Show the latest model that mentions this
        #[arg(long)]
        keyword: Option<String>,
    },
    /// Add interests
    Interests {
        #[arg(required = true)]
        interests: Vec<String>,
        /// Remove them instead
        #[arg(long)]
        remove: bool,
    },
    /// Say what you think of a service
    Rate {
        /// The service's id
        service: String,
        verdict: Verdict,
    },
    /// Set the weight of your current task against the goal, from 0 to 1 [default: 0.5]
    Alpha { alpha: f64 },
    /// Start collecting from a source
    #[command(subcommand)]
    Collect(Source),
    /// Stop collecting from a source, and forget its activity
    #[command(subcommand)]
    Forget(Source),
    /// Read what is new in the sources and fit a model of your tasks
    Update,
    /// Let a server see parts of the profile
    Allow {
        /// Its address, or `local` for `ask` on a data folder
        server: Server,
        /// Any of interests, feedback, tasks, services and documents
        #[arg(long, required = true, value_delimiter = ',', value_parser = servers::part)]
        parts: Vec<Part>,
        #[command(flatten)]
        account: Account,
    },
    /// Send nothing to a host or its subdomains, whatever is allowed
    Block {
        /// A host, with a port if only that one is meant
        host: String,
        /// Lift the block instead
        #[arg(long)]
        remove: bool,
    },
    /// Print what a server would be sent, and send nothing
    Preview {
        server: Server,
        /// Print the task that would travel with this goal
        #[arg(long)]
        goal: Option<String>,
    },
    /// Send the allowed parts to one server, or to every allowed one
    Sync { server: Option<Server> },
    /// Have a server delete the profile, and take it off the allow list
    Withdraw { server: Server },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Verdict {
    Like,
    Dislike,
    Neither,
}

pub async fn run(Args { action, location }: Args, context: &Context) -> Result<()> {
    let mut folder = Folder::open(location.path()?)?;
    let message = match action {
        Action::Show { at, keyword } => return report::show(&folder, at.as_deref(), keyword.as_deref(), context),
        Action::Preview { server, goal } => return preview(&mut folder, &server, goal.as_deref(), context),
        Action::Update => {
            collector::collect(&mut folder)?;
            folder.fit_model()?;
            return report::show(&folder, None, None, context);
        }
        Action::Interests { interests, remove } => state(&mut folder, |stated| {
            let named = interests.iter().map(|interest| interest.trim().to_lowercase());
            for interest in named {
                stated.interests.retain(|known| *known != interest);
                if !remove {
                    stated.interests.push(interest);
                }
            }
        })?,
        Action::Rate { service, verdict } => state(&mut folder, |stated| {
            stated.feedback.retain(|known| known.id != service);
            if verdict != Verdict::Neither {
                stated.feedback.push(Feedback { id: service, liked: verdict == Verdict::Like });
            }
        })?,
        Action::Alpha { alpha } => state(&mut folder, |stated| stated.alpha = Some(alpha))?,
        Action::Collect(source) => collector::start(&mut folder, source)?,
        Action::Forget(source) => collector::forget(&mut folder, source)?,
        Action::Allow { server, parts, account } => {
            folder.change(|choices| choices.servers.allow(server, parts, account))?
        }
        Action::Block { host, remove } => folder.change(|choices| choices.servers.block(&host, remove))?,
        Action::Sync { server } => synchroniser::sync(&mut folder, server).await?,
        Action::Withdraw { server } => synchroniser::withdraw(&mut folder, &server).await?,
    };
    context.print(&json!({"message": message}), |_| message.clone())
}

/// Saves what the user states, unless a server would refuse it.
fn state(folder: &mut Folder, change: impl FnOnce(&mut Stated)) -> Result<String> {
    folder.change(|choices| {
        change(&mut choices.stated);
        SharedProfile::of(&choices.stated, None, Part::ALL).check().context("nothing was changed")?;
        Ok("Saved.".to_owned())
    })
}

fn preview(folder: &mut Folder, server: &Server, goal: Option<&str>, context: &Context) -> Result<()> {
    let parts = match folder.choices.servers.permission(server) {
        Ok(permission) => permission.parts.clone(),
        Err(refusal) => bail!("{refusal}, so it would be sent nothing"),
    };
    let sent = match goal {
        Some(goal) => serde_json::to_value(current_task(folder, &parts, goal)?)?,
        None => serde_json::to_value(folder.shared(&parts)?)?,
    };
    context.print(&sent, |sent| format!("{sent:#}"))
}

fn current_task(folder: &mut Folder, parts: &[Part], goal: &str) -> Result<CurrentTask> {
    collector::collect(folder)?;
    let (activities, mut model) = (folder.activities(), folder.model()?);
    let is_due = |latest: Timestamp| {
        // A young model is refitted sooner, since a few more activities still change it much.
        let outgrown = |fitted: usize| activities.len() >= 2 * fitted;
        model
            .as_ref()
            .is_none_or(|model| latest.duration_since(model.last) > UPDATE_CYCLE || outgrown(model.activities))
    };
    if activities.last().is_some_and(|latest| is_due(latest.time)) {
        model = folder.fit_model()?;
    }
    let belief = model.as_ref().map(|model| model.belief(&activities, Timestamp::now(), goal)).unwrap_or_default();
    Ok(SharedProfile::of(&folder.choices.stated, model.as_ref(), parts).current_task(&belief))
}

impl Location {
    fn path(&self) -> Result<PathBuf> {
        let default = || dirs::data_local_dir().map(|data| data.join("signpost").join("profile"));
        self.profile.clone().or_else(default).context("there is no home folder; name a folder with --profile")
    }
}

/// How `ask` uses the profile.
#[derive(clap::Args)]
pub struct Personal {
    #[command(flatten)]
    location: Location,
    /// Neither use your profile nor add to it
    #[arg(long)]
    no_profile: bool,
}

impl Personal {
    /// The task to send with a goal, if the server is allowed one. No address means the local data folder.
    pub fn task_for(&self, server: Option<&Url>, goal: &str) -> Result<Option<CurrentTask>> {
        let Some(mut folder) = self.folder()? else { return Ok(None) };
        let Ok(permission) = folder.choices.servers.permission(&server.map_or(Server::Local, Server::at)) else {
            return Ok(None);
        };
        let parts = permission.parts.clone();
        Ok(Some(current_task(&mut folder, &parts, goal)?).filter(|task| !task.is_empty()))
    }

    /// Notes a dialog and the id and name of the service chosen in it, if the user collects their dialogs.
    pub fn record(&self, goal: &str, chosen: Option<(&str, &str)>) -> Result<()> {
        self.folder()?.map_or(Ok(()), |mut folder| collector::record_dialog(&mut folder, goal, chosen))
    }

    /// A user who never ran `signpost profile` gets no folder.
    fn folder(&self) -> Result<Option<Folder>> {
        self.location.path().ok().filter(|path| !self.no_profile && path.exists()).map(Folder::open).transpose()
    }
}
