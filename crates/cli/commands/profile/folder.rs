//! The profile on disk: the user's choices, the collected activity, and a model for each update cycle.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use signpost_learning::profile::{Activity, Part, SharedProfile, Stated, TaskModel};

use super::collector::Collection;
use super::servers::Servers;

const CHOICES: &str = "profile.json";
const ACTIVITY: &str = "activity.json";
const MODELS: &str = "models";

/// An open profile. No other process can open it meanwhile.
pub struct Folder {
    pub choices: Choices,
    pub collections: Vec<Collection>,
    path: PathBuf,
    _lock: File,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choices {
    pub stated: Stated,
    pub servers: Servers,
    /// The file of the model in use. Older ones are only for looking back.
    model: Option<String>,
}

impl Folder {
    /// Opens the profile in a folder, which is made if need be, for its owner's eyes only.
    pub fn open(path: PathBuf) -> Result<Self> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let lock = builder.recursive(true).create(path.join(MODELS)).and_then(|()| File::create(path.join("lock")));
        let lock = lock.and_then(|file| file.lock().map(|()| file));
        let _lock = lock.with_context(|| format!("cannot keep a profile in {}", path.display()))?;
        let choices = read(&path.join(CHOICES))?.unwrap_or_default();
        Ok(Self { choices, collections: read(&path.join(ACTIVITY))?.unwrap_or_default(), path, _lock })
    }

    /// Changes the choices and saves them, unless the change fails.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Choices) -> Result<T>) -> Result<T> {
        let outcome = change(&mut self.choices)?;
        self.write(&self.path.join(CHOICES), &self.choices)?;
        Ok(outcome)
    }

    pub fn save_collections(&self) -> Result<()> {
        self.write(&self.path.join(ACTIVITY), &self.collections)
    }

    /// The activity from all sources, in time order.
    pub fn activities(&self) -> Vec<Activity> {
        let all = self.collections.iter().map(|collection| &collection.activities);
        all.kmerge_by(|left, right| left.time < right.time).cloned().collect()
    }

    /// Runs an update cycle on the activity collected so far.
    pub fn fit_model(&mut self) -> Result<Option<TaskModel>> {
        let model = TaskModel::fit(&self.activities());
        // Named by its latest activity, so that a cycle with nothing new replaces the one before it.
        let name = model.as_ref().map(|model| file_name(model.last));
        if let Some(name) = &name {
            self.write(&self.path.join(MODELS).join(name), &model)?;
        }
        self.change(|choices| {
            choices.model = name;
            Ok(model)
        })
    }

    /// The model in use.
    pub fn model(&self) -> Result<Option<TaskModel>> {
        self.choices.model.as_ref().map_or(Ok(None), |name| read_model(&self.path.join(MODELS).join(name)))
    }

    /// The latest stored model that is `wanted`, of those that end no later than `until`.
    pub fn find_model(&self, until: Timestamp, wanted: impl Fn(&TaskModel) -> bool) -> Result<Option<TaskModel>> {
        let files = self.model_files(Timestamp::MIN, until)?;
        files.iter().rev().map(|file| read_model(file)).flatten_ok().filter_ok(wanted).next().transpose()
    }

    /// Deletes the models that may hold activity from `since` or later.
    pub fn delete_models(&self, since: Timestamp) -> Result<()> {
        Ok(self.model_files(since, Timestamp::MAX)?.iter().try_for_each(fs::remove_file)?)
    }

    /// The files of the models that end within a span, oldest first.
    fn model_files(&self, from: Timestamp, to: Timestamp) -> Result<Vec<PathBuf>> {
        let folder = self.path.join(MODELS);
        let span = folder.join(file_name(from))..=folder.join(file_name(to));
        let files: Vec<_> = fs::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect()?;
        Ok(files
            .into_iter()
            .filter(|file| span.contains(file) && file.extension().is_some_and(|end| end == "json"))
            .sorted()
            .collect())
    }

    /// What a server that is allowed `parts` is sent.
    pub fn shared(&self, parts: &[Part]) -> Result<SharedProfile> {
        Ok(SharedProfile::of(&self.choices.stated, self.model()?.as_ref(), parts))
    }

    /// Replaces a file whole, so that an interruption leaves the earlier one.
    fn write(&self, path: &Path, content: &impl Serialize) -> Result<()> {
        let replace = || {
            let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
            file.write_all(&serde_json::to_vec(content)?)?;
            file.as_file().sync_all()?;
            anyhow::Ok(file.persist(path)?)
        };
        replace().map(drop).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn file_name(time: Timestamp) -> String {
    time.strftime("%Y%m%dT%H%M%SZ.json").to_string()
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => {
            let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
            serde_json::from_slice(&bytes).with_context(|| format!("{} is malformed", path.display()))
        }
    }
}

fn read_model(path: &Path) -> Result<Option<TaskModel>> {
    let model = read::<TaskModel>(path).and_then(|model| {
        anyhow::ensure!(model.as_ref().is_none_or(TaskModel::is_sound), "{} is malformed", path.display());
        Ok(model)
    });
    model.context("a stored model cannot be used; `signpost profile update` fits a new one")
}
