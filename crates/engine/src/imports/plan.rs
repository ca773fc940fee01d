//! What a source's files mean for the catalog.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use signpost_catalog::Service;
use signpost_catalog::formats::{Naming, Position, Reading, Unreadable};
use signpost_store::{DocumentWrite, Record, ServicesWrite};

use super::gathering::{Content, File, Gathered};
use super::logs::Log;
use super::{Source, Summary, Warning};
use crate::Result;

/// The kind of document that holds a source's [`Ledger`].
pub(super) const LEDGER: &str = "source-files";

/// What each file of a source gave when it was last read, by path.
pub(super) type Ledger = BTreeMap<String, FileState>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct FileState {
    fingerprint: Option<u64>,
    ids: Vec<String>,
    warnings: Vec<Warning>,
    unlisted_warnings: usize,
}

/// A source as the last import left it.
pub(super) struct Before {
    pub source: Source,
    pub ledger: Ledger,
    pub owned: HashSet<String>,
    /// This import gives the source other groups.
    pub is_regrouped: bool,
}

impl Before {
    /// The fingerprints of the files whose services are all in place.
    pub fn fingerprints(&self) -> HashMap<String, u64> {
        let settled = self.ledger.iter().filter(|(_, state)| state.ids.iter().all(|id| self.accounts_for(id)));
        settled.filter_map(|(path, state)| Some((path.clone(), state.fingerprint?))).collect()
    }

    fn accounts_for(&self, id: &str) -> bool {
        self.owned.contains(id) || self.source.edited.contains(id)
    }

    fn ids(&self, path: &str) -> &[String] {
        self.ledger.get(path).map_or(&[], |state| &state.ids)
    }
}

/// What to commit.
#[derive(Default)]
pub(super) struct Plan {
    pub services: ServicesWrite,
    /// The new ledger, unless it is as it was.
    pub ledger: Option<DocumentWrite>,
    pub summary: Summary,
    pub logs: Vec<Log>,
    /// The file and position of each service that the source does not own yet.
    pub newcomers: BTreeMap<String, (String, Position)>,
    /// How many services the files were seen to hold.
    pub confirmed: usize,
}

impl Plan {
    /// With `adds_only`, nothing that the source owns is removed.
    pub fn new(before: &Before, gathered: Gathered, summary: Summary, adds_only: bool) -> Result<Self> {
        let mut plan = Self { summary, ..Self::default() };
        plan.services.source = before.source.name.clone();
        let mut files = gathered.files;
        if gathered.changes_only {
            let mentioned: HashSet<String> = files.iter().map(|file| file.path.clone()).collect();
            let others = before.ledger.keys().filter(|path| !mentioned.contains(*path));
            files.extend(others.map(|path| File { path: path.clone(), content: Content::Unchanged }));
        }
        files.retain(|file| !matches!(file.content, Content::Withdrawn));
        let mut naming =
            Naming::new(&before.source.name, files.iter().flat_map(|file| before.ids(&file.path)).map(String::as_str));
        files
            .iter()
            .filter(|file| matches!(file.content, Content::Unchanged))
            .for_each(|file| naming.reserve(before.ids(&file.path)));
        // The known formats are listed only if nothing could be read, and then once.
        let mut is_brief = files.iter().any(|file| !matches!(file.content, Content::Unreadable(_)));
        let mut ledger = Ledger::new();
        for File { path, content } in files {
            let state = match content {
                Content::Read { mut reading, fingerprint } => {
                    let entries = reading.found.len();
                    naming.name(&path, before.ids(&path), &mut reading);
                    // An entry that lost its id to another file must be read again, in case that file gives it up.
                    let fingerprint = fingerprint.filter(|_| reading.found.len() == entries);
                    plan.take(before, &path, reading, fingerprint, adds_only)?
                }
                Content::Unreadable(error) => {
                    let was_brief = is_brief;
                    is_brief |= matches!(error, Unreadable::UnknownFormat);
                    unreadable(&path, error, before.ids(&path), was_brief)
                }
                Content::Unchanged | Content::Withdrawn => plan.keep(before, &path),
            };
            state.warnings.iter().for_each(|warning| plan.summary.warn(warning.clone()));
            plan.summary.unlisted_warnings += state.unlisted_warnings;
            ledger.insert(path, state);
        }
        plan.summary.unchanged += before.source.edited.iter().filter(|id| before.owned.contains(*id)).count();
        let kept: HashSet<&String> = ledger.values().flat_map(|state| &state.ids).collect();
        let gone =
            before.owned.iter().filter(|id| !adds_only && !kept.contains(id) && !before.source.edited.contains(*id));
        plan.services.remove = gone.cloned().collect();
        plan.services.remove.sort();
        plan.ledger =
            (ledger != before.ledger).then(|| DocumentWrite::json(LEDGER, &before.source.name, &ledger)).transpose()?;
        Ok(plan)
    }

    /// A write of empty services under the new ids, whose preview tells which of them other sources own.
    pub fn probe(&self) -> Result<ServicesWrite> {
        let stubs = self.newcomers.keys().map(|id| Record::new(&Service { id: id.clone(), ..Service::default() }));
        Ok(ServicesWrite {
            source: self.services.source.clone(),
            put: stubs.collect::<Result<_, _>>()?,
            remove: Vec::new(),
        })
    }

    /// Reports the ids that other sources own, and says how many had not been reported before.
    pub fn report_foreign(&mut self, foreign: &[(String, String)]) -> usize {
        let located = foreign.iter().filter_map(|(id, owner)| Some((self.newcomers.remove(id)?, id, owner)));
        let warn = |((file, position), id, owner): ((String, Position), _, _)| {
            let message = format!("skipped: the id {id:?} belongs to the source {owner:?}");
            self.summary.warn(Warning::new(&file, &position, message));
        };
        located.map(warn).count()
    }

    /// The ids of the source's services that the plan neither writes nor removes.
    pub fn untouched<'a>(&self, before: &'a Before) -> HashSet<&'a str> {
        let mut ids: HashSet<&str> = before.owned.iter().map(String::as_str).collect();
        for id in self.services.put.iter().map(Record::id).chain(self.services.remove.iter().map(String::as_str)) {
            ids.remove(id);
        }
        ids
    }

    /// Brings an untouched service under the source's new groups. Groups that it has may be its own, so they stay.
    pub fn regroup(&mut self, source: &Source, mut service: Service) -> Result<()> {
        if service.groups == source.groups {
            return Ok(());
        }
        if service.groups.is_empty() {
            source.restrict(&mut service);
            self.services.put.push(Record::new(&service)?);
            self.summary.unchanged -= usize::from(source.edited.contains(&service.id));
        } else {
            let message =
                format!("{:?} was not read again, so it stays for {}", service.id, service.groups.join(" and "));
            self.summary.warn(Warning::new(&source.name, &Position::Whole, message));
        }
        Ok(())
    }

    fn keep(&mut self, before: &Before, path: &str) -> FileState {
        let state = before.ledger.get(path).cloned().unwrap_or_default();
        let is_as_read = |id: &&String| before.owned.contains(*id) && !before.source.edited.contains(*id);
        self.summary.unchanged += state.ids.iter().filter(is_as_read).count();
        self.confirmed += state.ids.len();
        state
    }

    fn take(
        &mut self,
        before: &Before,
        path: &str,
        mut reading: Reading,
        fingerprint: Option<u64>,
        adds_only: bool,
    ) -> Result<FileState> {
        let mut ids: Vec<String> = reading.found.iter().map(|found| found.service.id.clone()).collect();
        self.confirmed += ids.len();
        let is_log = !reading.events.is_empty();
        let doubtful = reading.skipped > 0 || ids.is_empty();
        let present: HashSet<&String> = ids.iter().collect();
        let spared: Vec<String> =
            before.ids(path).iter().filter(|id| doubtful && !present.contains(id)).cloned().collect();
        if !spared.is_empty() {
            reading.warn(
                Position::Whole,
                format!("it was empty or partly unreadable, so its {} other services are kept", spared.len()),
            );
        } else if ids.is_empty() && !is_log && reading.warnings.is_empty() {
            reading.warn(Position::Whole, "it holds no services");
        }
        for mut found in reading.found.into_iter().filter(|found| !before.source.edited.contains(&found.service.id)) {
            before.source.restrict(&mut found.service);
            self.services.put.push(Record::new(&found.service)?);
            if !before.owned.contains(&found.service.id) {
                self.newcomers.insert(found.service.id, (path.to_owned(), found.position));
            }
        }
        if is_log {
            self.summary.events.get_or_insert_default().refused += reading.skipped;
            self.logs.push(Log::new(path, reading.events)?);
        }
        // What was spared, or only added to, must be looked at again next time.
        let fingerprint = fingerprint.filter(|_| spared.is_empty() && !is_log && !adds_only);
        ids.extend(spared);
        let warnings =
            reading.warnings.iter().map(|(position, message)| Warning::new(path, position, message)).collect();
        Ok(FileState { fingerprint, ids, warnings, unlisted_warnings: reading.unlisted_warnings })
    }
}

fn unreadable(path: &str, error: Unreadable, ids: &[String], is_brief: bool) -> FileState {
    let warning = match error {
        Unreadable::Broken { position, message } => Warning::new(path, &position, message),
        Unreadable::UnknownFormat if is_brief => {
            Warning::new(path, &Position::Whole, "skipped: its format is not known")
        }
        error => Warning::new(path, &Position::Whole, error),
    };
    FileState { ids: ids.to_vec(), warnings: vec![warning], ..FileState::default() }
}
