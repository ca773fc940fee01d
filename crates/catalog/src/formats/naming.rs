//! Ids for the entries of formats that give none.
//!
//! An id is the source's name and then the entry's own. More is put between them only to tell namesakes apart, so an
//! entry keeps its id, and with it its history, when its file is renamed or its version changes.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reading, stem_and_extension};
use crate::copies::bare_name;
use crate::{Attribute, Service};

/// Hands out the ids of one source.
pub struct Naming<'a> {
    source: &'a str,
    /// Ids that files still in the source held after the last import.
    held: FxHashSet<&'a str>,
    given: FxHashSet<String>,
}

impl<'a> Naming<'a> {
    /// Starts with the ids that the source's files hold already.
    pub fn new(source: &'a str, held: impl IntoIterator<Item = &'a str>) -> Self {
        Self { source, held: held.into_iter().collect(), given: FxHashSet::default() }
    }

    /// Sets aside the ids of a file that was not read again.
    pub fn reserve(&mut self, ids: &[String]) {
        self.given.extend(ids.iter().cloned());
    }

    /// Gives each entry of the file at `path` its id, and leaves out any whose given id is taken. `before` holds the
    /// ids that this file had.
    pub fn name(&mut self, path: &str, before: &[String], reading: &mut Reading) {
        let own: FxHashSet<&str> = before.iter().map(String::as_str).collect();
        let namesakes =
            reading.found.iter().filter(|found| !found.id_given).map(|found| found.service.id.clone()).counts();
        let mut last_numbers = FxHashMap::<String, usize>::default();
        // A file's only entry is the same entry even if the version in its name has changed.
        let predecessor = before.iter().exactly_one().ok().filter(|_| reading.found.len() == 1);
        for mut found in std::mem::take(&mut reading.found) {
            if !found.id_given {
                let mut candidates = self.candidates(path, &found.service, namesakes[&found.service.id] > 1);
                let is_renamed = |old: &&String| candidates.iter().any(|new| bare_name(new) == bare_name(old));
                let kept = candidates.iter().find(|id| own.contains(id.as_str())).or(predecessor.filter(is_renamed));
                if let Some(kept) = kept.cloned() {
                    candidates.insert(0, kept);
                }
                let is_free = |id: &String| {
                    !self.given.contains(id) && (own.contains(id.as_str()) || !self.held.contains(id.as_str()))
                };
                let number = last_numbers.entry(found.service.id.clone()).or_insert(1);
                let numbered = std::iter::repeat_with(|| {
                    *number += 1;
                    format!("{}/{number}/{}", self.source, found.service.id)
                });
                let id = candidates.into_iter().chain(numbered).find(is_free);
                found.service.id = id.unwrap_or_default();
            }
            match self.given.insert(found.service.id.clone()) {
                true => reading.found.push(found),
                false => {
                    reading.warn(found.position, format!("skipped: an earlier entry has the id {:?}", found.service.id))
                }
            }
        }
    }

    /// The ids that an entry could have, the shortest first.
    fn candidates(&self, path: &str, service: &Service, has_namesake: bool) -> Vec<String> {
        let folder = path.rsplit_once('/').map(|(folder, _)| folder);
        let file = folder.into_iter().chain([stem_and_extension(path).0]).join("/");
        let mark = if has_namesake { distinguishing_mark(service) } else { None };
        let id = |file: Option<&str>| {
            let steps = [Some(self.source), file, mark.as_deref(), Some(&service.id)];
            steps.into_iter().flatten().join("/").replace(char::is_control, " ")
        };
        if file == self.source { vec![id(None)] } else { vec![id(None), id(Some(&file))] }
    }
}

/// What tells an entry from a namesake in the same file, wherever its row moves to.
fn distinguishing_mark(service: &Service) -> Option<String> {
    let text = |name: &str| service.attributes.get(name).filter(|value| matches!(value, Attribute::Text(_)));
    let places = ["address", "city", "location", "branch"].map(text);
    let facts = (places, &service.url, &service.endpoint, &service.provider, &service.version);
    let description = (facts == ([None; 4], &None, &None, &None, &None)).then_some(&service.description);
    let hash = xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(&(facts, description)).ok()?);
    Some(format!("{:08x}", hash as u32))
}
