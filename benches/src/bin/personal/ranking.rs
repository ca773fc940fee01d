//! Measures what a profile adds to search, on a log of visits.
//!
//! Each user's first four fifths of visits train their task model. For each later visit, the visited service's
//! category is the goal, and the current task is estimated from the visits before it. No `user` is sent, so the
//! server's own history plays no part.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use signpost_catalog::{Event, Service};
use signpost_learning::profile::{
    Activity, CurrentTask, Origin, Part, ServiceName, SharedProfile, Stated, TaskModel, keywords,
};

const ALPHAS: [f64; 4] = [0.0, 0.2, 0.5, 0.8];
const DEPTH: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// The catalog, as JSON Lines
    services: PathBuf,
    /// The visits, as events in JSON Lines in time order
    events: PathBuf,
    /// A server that holds the catalog
    #[arg(long, default_value = "http://127.0.0.1:7700")]
    server: String,
    #[arg(long, env = "SIGNPOST_ADMIN_KEY", hide_env_values = true)]
    key: String,
    /// Use the top category as the goal, and not the narrowest
    #[arg(long)]
    broad: bool,
    /// Share the tasks' words but not their services, as on a server with another catalog
    #[arg(long)]
    words_only: bool,
    /// Score only every so many visits
    #[arg(long, default_value = "1")]
    every: std::num::NonZeroUsize,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let services: BTreeMap<_, _> =
        lines::<Service>(&args.services)?.into_iter().map(|one| (one.id.clone(), one)).collect();
    let mut users: BTreeMap<String, (Vec<Activity>, Vec<String>)> = BTreeMap::new();
    for event in lines::<Event>(&args.events)? {
        let service = event.service.and_then(|id| services.get(&id)).context("an event names no known service")?;
        let steps = service.category_paths().next().context("a service has no category")?;
        let (activities, goals) = users.entry(event.user).or_default();
        goals.push(steps[if args.broad { 0 } else { steps.len() - 1 }].to_lowercase());
        activities.push(Activity {
            time: event.time.context("an event has no time")?.instant(),
            resource: service.id.clone(),
            origin: Origin::Log,
            words: keywords(&steps.join(" ")),
            service: Some(ServiceName { id: service.id.clone(), name: Some(service.name.clone()) }),
        });
    }

    let (client, mut sums, mut count) = (reqwest::blocking::Client::new(), [0.0; ALPHAS.len()], 0);
    let parts = if args.words_only { &[Part::Tasks] } else { Part::ALL };
    for (activities, goals) in users.values() {
        let known = activities.len() * 4 / 5;
        let Some(model) = TaskModel::fit(&activities[..known]) else { continue };
        let profile = SharedProfile::of(&Stated::default(), Some(&model), parts);
        for at in (known..activities.len()).step_by(args.every.get()) {
            let task = profile.current_task(&model.belief(&activities[..at], activities[at].time, &goals[at]));
            for (alpha, sum) in ALPHAS.into_iter().zip(&mut sums) {
                let search = json!({"goal": goals[at], "limit": DEPTH, "task": CurrentTask { alpha: Some(alpha), ..task.clone() }});
                let request = client.post(format!("{}/v1/search", args.server)).bearer_auth(&args.key).json(&search);
                let reply: Value = request.send()?.error_for_status()?.json()?;
                let mut found = reply["services"].as_array().into_iter().flatten();
                *sum += found
                    .position(|one| one["id"] == activities[at].resource)
                    .map_or(0.0, |rank| 1.0 / (rank + 1) as f64);
            }
            count += 1;
        }
    }
    println!("| α | MRR of {count} visits |\n|---|---|");
    ALPHAS.iter().zip(sums).for_each(|(alpha, sum)| println!("| {alpha} | {:.3} |", sum / f64::from(count)));
    Ok(())
}

fn lines<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Vec<T>> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}
