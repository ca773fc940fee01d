//! `signpost profile show`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, Result};
use itertools::Itertools;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use signpost_learning::profile::{DEFAULT_ALPHA, Part, SharedProfile, Task};

use super::collector::Source;
use super::folder::Folder;
use super::servers::Server;
use crate::Context;

const SERVICES_SHOWN: usize = 3;

#[derive(Serialize)]
struct Report<'a> {
    model: Option<Span>,
    #[serde(flatten)]
    profile: SharedProfile,
    sources: Vec<&'a Source>,
    allowed: BTreeMap<&'a Server, &'a [Part]>,
    blocked: &'a BTreeSet<String>,
}

#[derive(Serialize)]
struct Span {
    first: Timestamp,
    last: Timestamp,
    activities: usize,
}

/// Prints the whole profile, with the model in use or one found by time or keyword.
pub fn show(folder: &Folder, at: Option<&str>, keyword: Option<&str>, context: &Context) -> Result<()> {
    let model = if at.is_none() && keyword.is_none() {
        folder.model()?
    } else {
        let found = folder.find_model(at.map_or(Ok(Timestamp::MAX), end_of)?, |model| {
            keyword.is_none_or(|word| model.mentions(word))
        })?;
        Some(found.context("no stored model fits that time or keyword")?)
    };
    let servers = &folder.choices.servers;
    let mut profile = SharedProfile::of(&folder.choices.stated, model.as_ref(), Part::ALL);
    profile.tasks.sort_by(|left, right| right.share.total_cmp(&left.share));
    let permitted =
        servers.allowed.keys().filter_map(|server| Some((server, &servers.permission(server).ok()?.parts[..])));
    let report = Report {
        model: model.map(|model| Span { first: model.first, last: model.last, activities: model.activities }),
        profile,
        sources: folder.collections.iter().map(|collection| &collection.source).collect(),
        allowed: permitted.collect(),
        blocked: &servers.blocked,
    };
    context.print(&report, describe)
}

/// A bare date means the whole of that day.
fn end_of(text: &str) -> Result<Timestamp> {
    let time = if text.contains(':') { text.to_owned() } else { format!("{text} 23:59:59") };
    super::readers::time(&[&time], None).map_err(|_| anyhow::anyhow!("{text:?} is not a time, such as 2027-03-05"))
}

fn describe(report: &Report) -> String {
    let day = |time| TimeZone::system().to_datetime(time).date();
    let mut lines = vec![match &report.model {
        Some(span) => format!(
            "Your tasks, from {} activities between {} and {}:",
            span.activities,
            day(span.first),
            day(span.last)
        ),
        None => {
            "No tasks yet. `signpost profile collect` names a source and `signpost profile update` reads it.".to_owned()
        }
    }];
    lines.extend(report.profile.tasks.iter().map(describe_task));
    let rated = |liked| report.profile.feedback.iter().filter(|one| one.liked == liked).map(|one| &one.id).join(", ");
    let parts = |parts: &[Part]| format!("{:?}", parts.iter().format(", ")).to_lowercase();
    let facts = [
        ("Interests", report.profile.interests.join(", ")),
        ("Liked", rated(true)),
        ("Disliked", rated(false)),
        ("Task weight", report.profile.alpha.unwrap_or(DEFAULT_ALPHA).to_string()),
        ("Collected", report.sources.iter().join(", ")),
        ("Allowed", report.allowed.iter().map(|(server, allowed)| format!("{server} ({})", parts(allowed))).join(", ")),
        ("Blocked", report.blocked.iter().join(", ")),
    ];
    lines.push(String::new());
    lines.extend(facts.map(|(name, text)| format!("{name:<12} {}", if text.is_empty() { "none" } else { &text })));
    lines.join("\n")
}

fn describe_task(task: &Task) -> String {
    let subject = if task.label.is_empty() { "various things" } else { &task.label };
    let services =
        task.services.iter().take(SERVICES_SHOWN).map(|used| used.name.as_ref().unwrap_or(&used.id)).join(", ");
    let using = if services.is_empty() { services } else { format!(", mostly with {services}") };
    format!("{:>5.0}%  {subject}{using}", 100.0 * task.share)
}
