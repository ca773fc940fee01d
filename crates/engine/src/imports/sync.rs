//! An import from start to finish.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use jiff::Timestamp;
use signpost_catalog::Groups;
use signpost_catalog::formats::Position;
use signpost_store::Write;

use super::downloads::Remote;
use super::gathering::{Gathered, Gatherer};
use super::plan::{Before, LEDGER, Plan};
use super::request::Origin;
use super::sources::Sources;
use super::summary::CopyNote;
use super::{Import, ImportOptions, Source, SourceKind, Summary, Warning, directory, folder, mcp_server, registry};
use crate::{Engine, Error, Job, Progress, Result};

const STARTER: &[u8] = include_bytes!("../../../../data/starter/services.jsonl");
/// How often an import starts over because another writer changed its source meanwhile.
const ATTEMPTS: usize = 4;
/// How many of its warnings a failed import quotes.
const QUOTED_WARNINGS: usize = 10;

impl Engine {
    /// Brings the catalog into line with a source, in one commit. A source that fails or is empty keeps what it had.
    pub async fn import(&self, import: Import, progress: &Progress) -> Result<Summary> {
        self.import_among(&mut self.stored_sources().await?, import, progress).await
    }

    /// Runs each import, whether or not the others fail.
    pub async fn import_all(&self, imports: Vec<Import>, progress: &Progress) -> Result<Vec<Result<Summary>>> {
        let (mut sources, mut outcomes) = (self.stored_sources().await?, Vec::new());
        for import in imports {
            outcomes.push(self.import_among(&mut sources, import, progress).await);
        }
        Ok(outcomes)
    }

    /// Keeps `sources` up to date, since reading them all for each of many imports would take quadratic time.
    async fn import_among(&self, sources: &mut Sources, import: Import, progress: &Progress) -> Result<Summary> {
        for _ in 0..ATTEMPTS {
            if let Some(summary) = self.try_import(&import, sources, progress).await? {
                sources.extend(self.stored_source(&summary.source).await?.map(|source| (source.name.clone(), source)));
                return Ok(summary);
            }
            *sources = self.stored_sources().await?;
        }
        Err(Error::Conflict("other imports of this source keep finishing first; try again later".to_owned()))
    }

    /// Runs an import that came over HTTP as a job, whose result is the summary.
    pub async fn start_import(&self, import: Import, wait: bool) -> Result<Job> {
        self.check_remote_import(&import).await?;
        self.start_job("import", wait, async |engine, progress| {
            let mut summary = engine.import(import, &progress).await?;
            engine.finish_imports(std::slice::from_mut(&mut summary), &progress).await?;
            Ok(summary)
        })
        .await
    }

    /// Adds the starter catalog, or brings it up to date.
    pub async fn import_starter(&self, progress: &Progress) -> Result<Summary> {
        let options = ImportOptions { source: Some("starter".to_owned()), ..ImportOptions::default() };
        self.import(Import::bytes("services.jsonl", STARTER).with(options), progress).await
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
    async fn try_import(&self, import: &Import, sources: &Sources, progress: &Progress) -> Result<Option<Summary>> {
        let mut source = import.source(sources)?;
        let stored = sources.get(&source.name).cloned();
        if import.options.force {
            source.edited.clear();
        }
        let is_regrouped = stored.as_ref().is_some_and(|stored| stored.groups != source.groups);
        if import.options.force || is_regrouped {
            source.synced = None;
        }
        source.attempted = Timestamp::now();
        let ledger = self.store.document(LEDGER, &source.name).await?;
        let ledger = self
            .in_background(move |_| Ok(ledger.map(|ledger| ledger.json()).transpose()?.unwrap_or_default()))
            .await?;
        let owned = self.store.service_ids(&source.name).await?.into_iter().collect();
        let before = Arc::new(Before { source, ledger, owned, is_regrouped });
        let failure = match self.plan(import, before.clone(), progress).await {
            Ok(plan) => match self.carry_out(plan, &before, progress).await {
                Err(Error::Conflict(_)) => return Ok(None),
                outcome => return outcome.map(Some),
            },
            Err(failure) => failure,
        };
        if let Some(stored) = stored.filter(|_| !import.options.dry_run) {
            let warning = Some(format!("the last import failed, and its services were kept: {failure}"));
            let failed = Source { warning, attempted: before.source.attempted, ..stored };
            // The failure itself is the news, whether or not it could be noted.
            let _ = self.store.commit(vec![failed.write()?]).await;
        }
        Err(failure)
    }

    async fn plan(&self, import: &Import, before: Arc<Before>, progress: &Progress) -> Result<Plan> {
        let gathered = self.gather(import, &before, progress).await?;
        let summary = Summary::new(&before.source.name, import.options.dry_run);
        let adds_only = before.source.kind == SourceKind::Upload && import.options.source.is_none();
        let changes_only = gathered.changes_only;
        let planned_from = before.clone();
        let (mut plan, probe) = self
            .in_background(move |_| {
                let plan = Plan::new(&planned_from, gathered, summary, adds_only)?;
                plan.probe().map(|probe| (plan, probe))
            })
            .await?;
        if before.is_regrouped && !adds_only {
            self.regroup_untouched(&mut plan, &before).await?;
        }
        // Reading a log again unasked would bring back the events of a user who has been erased.
        if matches!(import.from, Origin::Stored(_)) {
            (plan.logs, plan.summary.events) = (Vec::new(), None);
        }
        plan.confirmed -= plan.report_foreign(&self.store.preview(probe).await?.foreign);
        if plan.confirmed == 0 && plan.logs.is_empty() && !changes_only {
            return Err(nothing_imported(&before.source.location, &plan.summary));
        }
        Ok(plan)
    }

    /// New groups must also reach what was edited by hand or cannot be read now, or it would stay open to all.
    async fn regroup_untouched(&self, plan: &mut Plan, before: &Before) -> Result<()> {
        let (untouched, mut rows) = (plan.untouched(before), Vec::new());
        if untouched.is_empty() {
            return Ok(());
        }
        self.store.each_service(0, |row| rows.extend((*row.source == *before.source.name).then_some(row))).await?;
        for row in rows {
            if let Some(entry) = row.entry()?.filter(|entry| untouched.contains(entry.service.id.as_str())) {
                plan.regroup(&before.source, entry.service)?;
            }
        }
        Ok(())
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
        let remote = || Remote::new(self, source, &address);
        match import.options.kind.unwrap_or(source.kind) {
            SourceKind::Path => self.in_background(move |_| folder::gather(&PathBuf::from(address), &gatherer)).await,
            SourceKind::ApisGuru => directory::gather(&remote()?, gatherer).await,
            SourceKind::McpRegistry => registry::gather(&remote()?, source.synced, gatherer).await,
            SourceKind::McpServer => mcp_server::gather(&remote()?, &source.location, gatherer).await,
            SourceKind::ArdSite => remote()?.manifest(gatherer).await,
            SourceKind::Url | SourceKind::Upload => {
                let remote = remote()?;
                remote.document(&remote.address, gatherer).await
            }
        }
    }

    async fn carry_out(&self, mut plan: Plan, before: &Before, progress: &Progress) -> Result<Summary> {
        // A usage log alone makes no source.
        if plan.confirmed > 0 || plan.logs.is_empty() {
            progress.begin("Storing", 0);
            let source = Source {
                synced: Some(before.source.attempted),
                warning: plan.summary.first_warning(),
                ..before.source.clone()
            };
            let writes = [source.write()?].into_iter().chain(plan.ledger.take().map(Write::Document)).collect();
            let services = std::mem::take(&mut plan.services);
            let outcome = match plan.summary.dry_run {
                true => self.store.preview(services).await?,
                false => self.write_services(services, writes).await?,
            };
            plan.report_foreign(&outcome.foreign);
            plan.summary.count(outcome);
        }
        for id in &before.source.edited {
            let message = format!("{id:?} stays as it was changed or deleted by hand; `force` undoes that");
            plan.summary.warn(Warning::new(&before.source.name, &Position::Whole, message));
        }
        for log in plan.logs {
            self.record_log(log, &mut plan.summary, progress).await?;
        }
        match &plan.summary.events {
            Some(events) if plan.confirmed + events.stored + events.repeated == 0 => {
                Err(nothing_imported(&before.source.location, &plan.summary))
            }
            _ => Ok(plan.summary),
        }
    }
}

fn nothing_imported(location: &str, summary: &Summary) -> Error {
    let reasons = match summary.warnings.as_slice() {
        [] => ": it holds no services".to_owned(),
        [only] if location.ends_with(&only.file) => Warning { file: String::new(), ..only.clone() }.to_string(),
        [only] => format!(": {only}"),
        several => several.iter().take(QUOTED_WARNINGS).map(|warning| format!("\n  {warning}")).join(""),
    };
    Error::Invalid(format!("nothing was imported from {location}{reasons}"))
}
