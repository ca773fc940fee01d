//! Files and folders on this machine.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;
use signpost_catalog::formats::{EXTENSIONS, Input, SavedSet, Sibling, Unreadable, stem_and_extension};
use walkdir::WalkDir;

use super::gathering::{Content, File, Gathered, Gatherer};
use crate::{Error, Result};

/// Reads a file, or every file of a known extension below a folder.
pub(super) fn gather(location: &Path, gatherer: &Gatherer) -> Result<Gathered> {
    let unusable =
        |error: &dyn std::fmt::Display| Error::Invalid(format!("cannot read {}: {error}", location.display()));
    let (root, paths) = match location.metadata().map_err(|error| unusable(&error))?.is_dir() {
        true => (location, list(location).map_err(|error| unusable(&error))?),
        false => {
            let folder = location.parent().unwrap_or(location);
            (folder, vec![relative(folder, location)])
        }
    };
    let root = root.canonicalize().map_err(|error| unusable(&error))?;
    let folder = Folder { root, max_bytes: gatherer.max_bytes, listings: Mutex::default() };
    gatherer.progress.begin("Reading", paths.len() as u64);
    let read =
        paths.into_par_iter().map(|path| folder.gather(path, gatherer)).inspect(|_| gatherer.progress.advance(1));
    Ok(Gathered::whole(without_parts(read.collect())))
}

/// A folder that cannot be listed in full is an error, since its missing files would look deleted.
fn list(folder: &Path) -> walkdir::Result<Vec<String>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.') || name.starts_with("~$") || name == "node_modules")
            || name == ".well-known"
    };
    let entries: Vec<_> = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown).try_collect()?;
    let paths = entries.iter().filter(|entry| entry.path().is_file()).map(|entry| relative(folder, entry.path()));
    Ok(paths.filter(|path| EXTENSIONS.contains(&stem_and_extension(path).1.as_str())).collect())
}

fn relative(folder: &Path, file: &Path) -> String {
    file.strip_prefix(folder).unwrap_or(file).iter().map(|step| step.to_string_lossy()).join("/")
}

/// Leaves out the files that were read as parts of another. Of files that take each other in, one stays.
fn without_parts(mut files: Vec<File>) -> Vec<File> {
    let wholes = files.iter().filter_map(|file| match &file.content {
        Content::Read { reading, .. } => Some((file, reading)),
        _ => None,
    });
    let mut parts = HashSet::new();
    for (file, reading) in wholes.sorted_by_key(|(_, reading)| std::cmp::Reverse(reading.parts.len())) {
        if !parts.contains(&file.path) {
            parts.extend(reading.parts.iter().filter(|part| **part != file.path).cloned());
        }
    }
    files.retain(|file| !parts.contains(&file.path));
    files
}

struct Folder {
    root: PathBuf,
    max_bytes: u64,
    listings: Mutex<HashMap<PathBuf, Arc<[Sibling]>>>,
}

impl Folder {
    fn gather(&self, path: String, gatherer: &Gatherer) -> File {
        let bytes = match self.bytes(&self.root.join(&path)) {
            Ok(bytes) => bytes,
            Err(error) => return File { path, content: Content::Unreadable(error) },
        };
        let visit = Visit { folder: self, looked_around: Cell::new(false) };
        let mut file = gatherer.read(&Input { saved_set: Some(&visit), ..gatherer.input(&path, &bytes) });
        if let Content::Read { fingerprint, .. } = &mut file.content {
            // Its own bytes say nothing of the other files that it depends on.
            fingerprint.take_if(|_| visit.looked_around.get());
        }
        file
    }

    fn bytes(&self, file: &Path) -> Result<Vec<u8>, Unreadable> {
        if file.metadata().map_err(Unreadable::whole)?.len() > self.max_bytes {
            return Err(Unreadable::TooLarge(self.max_bytes));
        }
        opening(file, self.max_bytes.saturating_add(1)).map_err(Unreadable::whole)
    }
}

fn opening(file: &Path, most: u64) -> std::io::Result<Vec<u8>> {
    let file = std::fs::File::open(file)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize);
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// One file's view of its folder.
struct Visit<'a> {
    folder: &'a Folder,
    looked_around: Cell<bool>,
}

impl SavedSet for Visit<'_> {
    fn beside(&self, path: &str) -> Arc<[Sibling]> {
        self.looked_around.set(true);
        let Folder { root, listings, .. } = self.folder;
        let mut folder = root.join(path);
        folder.pop();
        let list = |folder: &PathBuf| {
            let files = WalkDir::new(folder).max_depth(1).sort_by_file_name().into_iter().flatten();
            let sibling = |file: &Path| {
                Sibling::new(relative(root, file), &opening(file, Sibling::OPENING_BYTES).unwrap_or_default())
            };
            files.filter(|entry| entry.path().is_file()).map(|entry| sibling(entry.path())).collect()
        };
        listings.lock().entry(folder).or_insert_with_key(list).clone()
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.looked_around.set(true);
        let file = self.folder.root.join(path).canonicalize().map_err(|_| "there is no such file")?;
        if !file.starts_with(&self.folder.root) || !file.is_file() {
            return Err("it is not a file within the imported folder".to_owned());
        }
        self.folder.bytes(&file).map_err(|error| error.to_string())
    }
}
