//! An import from start to finish.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use jiff::Timestamp;
use signpost_catalog::Groups;
use signpost_catalog::formats::Position;
use signpost_store::{DocumentWrite, Write};

use super::downloads::Remote;
use super::gathering::{Gathered, Gatherer};
use super::plan::{Before, LEDGER, Plan};
use super::request::Origin;
use super::summary::CopyNote;
use super::{Import, SourceKind, Summary, Warning, folder};
use crate::{Engine, Error, Progress, Result};

const STARTER: &[u8] = include_bytes!("../../../../data/starter/services.jsonl");
/// How often an import starts over because another writer changed its source meanwhile.
const ATTEMPTS: usize = 4;
/// How many of its warnings a failed import quotes.
const QUOTED_WARNINGS: usize = 10;

impl Engine {
    /// Brings the catalog into line with a source, in one commit. A source that fails or is empty keeps what it had.
    pub async fn import(&self, import: Import, progress: &Progress) -> Result<Summary> {
        for _ in 0..ATTEMPTS {
            if let Some(summary) = self.try_import(&import, progress).await? {
                return Ok(summary);
            }
        }
        Err(Error::Conflict("other imports of this source keep finishing first; try again later".to_owned()))
    }

    /// Adds the starter catalog, or brings it up to date.
    pub async fn import_starter(&self, progress: &Progress) -> Result<Summary> {
        self.import(Import::bytes("services.jsonl", STARTER).named("starter"), progress).await
    }

    /// Does the indexing that imports have left, and notes in each summary which of its services are copies.
    pub async fn finish_imports(&self, summaries: &mut [Summary], progress: &Progress) -> Result<()> {
        if summaries.iter().all(|summary| summary.dry_run) {
            return Ok(());
        }
        self.finish_indexing(progress).await?;
        let snapshot = self.snapshot();
        let (catalog, scope) = (&snapshot.catalog, snapshot.visible(&Groups::All));
        for summary in summaries {
            let written = summary.added_ids.iter().chain(&summary.changed_ids).filter_map(|id| catalog.find(id));
            let leaders =
                written.filter_map(|entry| catalog.copies(entry.slot, &scope).next()).unique_by(|leader| leader.slot);
            let notes = leaders.flat_map(|leader| {
                let copies = catalog.copies(leader.slot, &scope).skip(1);
                copies.map(|copy| CopyNote { id: copy.service.id.clone(), shown_as: leader.service.id.clone() })
            });
            summary.copies = notes.take(super::summary::MOST_LISTED).collect();
        }
        Ok(())
    }

    /// Returns nothing if another writer changed the source first.
    async fn try_import(&self, import: &Import, progress: &Progress) -> Result<Option<Summary>> {
        let (sources, revisions) = self.stored_sources().await?;
        let mut source = import.source(&sources)?;
        let stored = sources.into_iter().find(|stored| stored.name == source.name);
        let revision = revisions.get(&source.name).copied().unwrap_or(0);
        if import.options.force {
            source.edited.clear();
        }
        if import.options.force || stored.as_ref().is_some_and(|stored| stored.groups != source.groups) {
            source.synced = None;
        }
        source.attempted = Timestamp::now();
        let ledger = self.store.json(LEDGER, &source.name).await?.unwrap_or_default();
        let owned = self.store.service_ids(&source.name).await?.into_iter().collect();
        let before = Arc::new(Before { source, ledger, owned });
        let failure = match self.plan(import, before.clone(), progress).await {
            Ok(plan) => match self.carry_out(plan, &before, revision, progress).await {
                Err(Error::Conflict(_)) => return Ok(None),
                outcome => return outcome.map(Some),
            },
            Err(failure) => failure,
        };
        if let Some(stored) = stored.filter(|_| !import.options.dry_run) {
            let warning = Some(format!("the last import failed, and its services were kept: {failure}"));
            let failed = super::Source { warning, attempted: before.source.attempted, ..stored };
            // The failure itself is the news, whether or not it could be noted.
            let _ = self.store.commit(vec![failed.write(revision)?]).await;
        }
        Err(failure)
    }

    async fn plan(&self, import: &Import, before: Arc<Before>, progress: &Progress) -> Result<Plan> {
        let gathered = self.gather(import, &before, progress).await?;
        let summary = Summary::new(&before.source.name, import.options.dry_run);
        let adds_only = before.source.kind == SourceKind::Upload && import.options.source.is_none();
        let (location, withdrawn) = (before.source.location.clone(), gathered.changes_only);
        let plan = self.in_background(move |_| Plan::new(&before, gathered, summary, adds_only)).await?;
        if plan.confirmed == 0 && plan.logs.is_empty() && !withdrawn {
            return Err(nothing_imported(&location, &plan.summary));
        }
        Ok(plan)
    }

    async fn gather(&self, import: &Import, before: &Before, progress: &Progress) -> Result<Gathered> {
        let source = &before.source;
        let gatherer = Arc::new(Gatherer {
            known: if source.synced.is_some() { before.fingerprints() } else { Default::default() },
            seed: xxhash_rust::xxh3::xxh3_64(env!("CARGO_PKG_VERSION").as_bytes()),
            max_bytes: self.settings.imports.max_file_bytes,
            time_zone: import.time_zone()?,
            progress: progress.clone(),
        });
        let address = match import.from.clone() {
            Origin::Bytes { file, content } => {
                progress.begin("Reading", 0);
                let read = move |_: &Engine| {
                    Ok(Gathered::whole(vec![gatherer.read(&gatherer.input(&file, (*content).as_ref()))]))
                };
                return self.in_background(read).await;
            }
            // As given, an address may hold a credential that the stored one lacks.
            Origin::Location(given) if given.contains("://") => given,
            _ => source.location.clone(),
        };
        if source.kind == SourceKind::Path {
            return self.in_background(move |_| folder::gather(&PathBuf::from(address), &gatherer)).await;
        }
        Remote::new(self, source, &address)?.document(gatherer).await
    }

    async fn carry_out(&self, plan: Plan, before: &Before, revision: i64, progress: &Progress) -> Result<Summary> {
        let Plan { services, ledger, mut summary, newcomers, confirmed, .. } = plan;
        let mut source = before.source.clone();
        for id in &source.edited {
            let message = format!("{id:?} stays as it was changed or deleted by hand; `force` undoes that");
            summary.warn(Warning::new(&source.name, &Position::Whole, message));
        }
        if confirmed > 0 {
            progress.begin("Storing", 0);
            (source.synced, source.warning) = (Some(source.attempted), summary.first_warning());
            let mut writes = vec![source.write(revision)?];
            if ledger != before.ledger {
                writes.push(Write::Document(DocumentWrite::json(LEDGER, &source.name, &ledger)?));
            }
            let mut outcome = match summary.dry_run {
                true => self.store.preview(services).await?,
                false => self.write_services(services, writes).await?,
            };
            for (id, owner) in std::mem::take(&mut outcome.foreign) {
                let (file, position) = newcomers.get(&id).cloned().unwrap_or_default();
                summary.warn(Warning::new(
                    &file,
                    &position,
                    format!("skipped: the id {id:?} belongs to the source {owner:?}"),
                ));
            }
            summary.count(outcome);
        }
        Ok(summary)
    }
}

fn nothing_imported(location: &str, summary: &Summary) -> Error {
    let reasons = match summary.warnings.as_slice() {
        [] => ": it holds no services".to_owned(),
        [only] => format!(": {only}"),
        several => several.iter().take(QUOTED_WARNINGS).map(|warning| format!("\n  {warning}")).join(""),
    };
    Error::Invalid(format!("nothing was imported from {location}{reasons}"))
}
