//! Gathers activity from the sources that the user named, and from no others.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signpost_learning::profile::{Activity, MOST_ACTIVITIES, Origin, ServiceName, keywords};
use walkdir::WalkDir;

use super::folder::Folder;
use super::readers;

/// Somewhere that activity comes from.
#[derive(Clone, PartialEq, Serialize, Deserialize, clap::Subcommand)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Source {
    /// Your goals and choices in `signpost ask`
    Dialogs,
    /// A CSV or JSON Lines file with a `time`, a `url`, `path` or `service`, and perhaps a `title`
    Log { path: PathBuf },
    /// A text, Markdown or HTML file, or a folder of them
    Documents { path: PathBuf },
}

impl Source {
    /// The same source from any working folder.
    fn absolute(mut self) -> Result<Self> {
        if let Self::Log { path } | Self::Documents { path } = &mut self {
            *path = path.canonicalize().or_else(|_| std::path::absolute(&path))?;
        }
        Ok(self)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dialogs => formatter.write_str("your dialogs"),
            Self::Log { path } => write!(formatter, "the log {}", path.display()),
            Self::Documents { path } => write!(formatter, "the documents in {}", path.display()),
        }
    }
}

/// What one source has given.
#[derive(Serialize, Deserialize)]
pub struct Collection {
    pub source: Source,
    /// The latest ones, in time order.
    pub activities: Vec<Activity>,
    /// When each file had last changed when it was read.
    read: BTreeMap<String, Timestamp>,
}

impl Collection {
    /// Reads the files that changed. Returns whether there were any.
    fn refresh(&mut self) -> Result<bool> {
        let (files, is_log) = match &self.source {
            Source::Dialogs => return Ok(false),
            Source::Log { path } => (vec![path.clone()], true),
            Source::Documents { path } => (documents_in(path)?, false),
        };
        let (mut found, mut read) = (Vec::new(), BTreeMap::new());
        for file in files {
            let mut read_if_changed = || {
                let (name, changed) = (file.display().to_string(), Timestamp::try_from(file.metadata()?.modified()?)?);
                let is_new = self.read.get(&name) != Some(&changed);
                read.insert(name, changed);
                match (is_new, is_log) {
                    (false, _) => {}
                    (true, true) => found.extend(readers::log(&file)?),
                    (true, false) => found.push(readers::document(&file, changed)?),
                }
                anyhow::Ok(())
            };
            match read_if_changed().with_context(|| format!("cannot read {}", file.display())) {
                Err(error) if !is_log => eprintln!("warning: {error:#}"),
                outcome => outcome?,
            }
        }
        self.add(found);
        Ok(std::mem::replace(&mut self.read, read) != self.read)
    }

    /// A log is read whole each time it grows, so what is already known must count only once.
    fn add(&mut self, found: Vec<Activity>) {
        let all = &mut self.activities;
        all.extend(found);
        all.sort_by(|left, right| (left.time, &left.resource).cmp(&(right.time, &right.resource)));
        all.dedup_by(|left, right| (left.time, &left.resource) == (right.time, &right.resource));
        all.drain(..all.len().saturating_sub(MOST_ACTIVITIES));
    }
}

/// Hidden files and folders are left alone, and so are links, which could lead outside what the user named.
fn documents_in(folder: &Path) -> Result<Vec<PathBuf>> {
    ensure!(folder.exists(), "{} does not exist", folder.display());
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).into_iter().filter_entry(is_shown);
    let readable = entries.filter_map(|entry| entry.inspect_err(|error| eprintln!("warning: {error}")).ok());
    let files = readable.filter(|entry| entry.file_type().is_file() && readers::is_document(entry.path()));
    let files = files.map(walkdir::DirEntry::into_path).take(MOST_ACTIVITIES + 1).collect_vec();
    ensure!(files.len() <= MOST_ACTIVITIES, "{} holds more than {MOST_ACTIVITIES} documents", folder.display());
    Ok(files)
}

/// Adds a source, unless it cannot be read.
pub fn start(folder: &mut Folder, source: Source) -> Result<String> {
    let source = source.absolute()?;
    if folder.collections.iter().any(|known| known.source == source) {
        return Ok(format!("Already collecting {source}."));
    }
    let mut collection = Collection { source, activities: Vec::new(), read: BTreeMap::new() };
    collection.refresh()?;
    let message = format!("Collecting {}: {} activities so far.", collection.source, collection.activities.len());
    folder.collections.push(collection);
    folder.save_collections()?;
    Ok(message)
}

/// Drops a source and its activity, and fits the model again without it.
pub fn forget(folder: &mut Folder, source: Source) -> Result<String> {
    let source = source.absolute()?;
    let at = folder.collections.iter().position(|known| known.source == source);
    let forgotten = folder.collections.remove(at.with_context(|| format!("nothing is collected from {source}"))?);
    folder.save_collections()?;
    if let Some(first) = forgotten.activities.first() {
        folder.delete_models(first.time)?;
    }
    folder.fit_model()?;
    Ok(format!("Forgot {source}. Servers keep what they were sent until the next `signpost profile sync`."))
}

/// Reads what is new in every source. One that cannot be read keeps its earlier activity.
pub fn collect(folder: &mut Folder) -> Result<()> {
    let mut changed = false;
    for collection in &mut folder.collections {
        changed |= collection.refresh().inspect_err(|error| eprintln!("warning: {error:#}")).unwrap_or(false);
    }
    if changed { folder.save_collections() } else { Ok(()) }
}

/// Notes a dialog, if the user collects them.
pub fn record_dialog(folder: &mut Folder, goal: &str, chosen: Option<(&str, &str)>) -> Result<()> {
    let Some(dialogs) = folder.collections.iter_mut().find(|known| known.source == Source::Dialogs) else {
        return Ok(());
    };
    dialogs.add(vec![Activity {
        time: Timestamp::now(),
        resource: chosen.map_or_else(|| goal.to_lowercase(), |(id, _)| id.to_owned()),
        origin: Origin::Dialog,
        words: keywords(goal),
        service: chosen.map(|(id, name)| ServiceName { id: id.to_owned(), name: Some(name.to_owned()) }),
    }]);
    folder.save_collections()
}
