//! Sources: the named places that services come from.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signpost_store::{Document, DocumentWrite, ServicesWrite, Write};
use utoipa::ToSchema;

use super::{Import, Summary, plan};
use crate::{Engine, Error, Progress, Result};

const KIND: &str = "source";
/// Owns the services that were added by hand.
pub(super) const MANUAL: &str = "manual";

/// Sources by name.
pub(super) type Sources = BTreeMap<String, Source>;

/// A named file, folder or address, and how its last import went.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Source {
    pub name: String,
    pub kind: SourceKind,
    /// A path, an address, or the name of an uploaded file.
    pub location: String,
    /// How many services it owns.
    #[serde(skip_deserializing)]
    pub services: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refresh_seconds: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auth_variable: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auth_header: Option<String>,
    pub groups: Vec<String>,
    /// When the last import that succeeded began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub synced: Option<Timestamp>,
    /// When the last import began, whether it succeeded or not.
    #[schema(value_type = String, format = DateTime)]
    pub attempted: Timestamp,
    /// What went wrong in the last import.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// The ids of its services that were changed or deleted by hand, which imports leave alone.
    pub edited: BTreeSet<String>,
    /// That of the stored document, or zero for a new source.
    #[serde(skip)]
    pub(super) revision: i64,
}

/// How a source is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SourceKind {
    /// A file or folder on the server.
    Path,
    /// One document at an address.
    Url,
    /// An upload, standard input or an address that held a credential. It cannot be refreshed.
    Upload,
    /// A directory of OpenAPI documents, listed as APIs.guru lists its own.
    ApisGuru,
    McpRegistry,
    /// A live MCP server over Streamable HTTP.
    McpServer,
    /// A site that publishes an Agentic Resource Discovery manifest at a well-known path.
    ArdSite,
}

impl Source {
    pub(super) fn new(name: String, kind: SourceKind, location: String) -> Self {
        Self {
            name,
            kind,
            location,
            services: 0,
            refresh_seconds: None,
            auth_variable: None,
            auth_header: None,
            groups: Vec::new(),
            synced: None,
            attempted: Timestamp::now(),
            warning: None,
            edited: BTreeSet::new(),
            revision: 0,
        }
    }

    fn read(document: &Document) -> Result<Self> {
        Ok(Self { revision: document.revision, ..document.json()? })
    }

    pub(super) fn unknown(name: &str) -> Error {
        Error::NotFound(format!("there is no source named {name:?}"))
    }

    pub(super) fn refreshable(self) -> Result<Self> {
        match self.kind {
            SourceKind::Upload => Err(Error::Invalid(format!(
                "{:?} cannot be refreshed, since it was uploaded or its address held a credential; import it again",
                self.name
            ))),
            _ => Ok(self),
        }
    }

    /// Gives a service the source's groups, unless it names its own.
    pub(super) fn restrict(&self, service: &mut signpost_catalog::Service) {
        if service.groups.is_empty() {
            service.groups.clone_from(&self.groups);
        }
    }

    /// Stores it, unless another writer has changed it since it was read.
    pub(super) fn write(&self) -> Result<Write> {
        Ok(Write::Document(DocumentWrite::json(KIND, &self.name, self)?.if_revision(self.revision)))
    }

    fn is_due(&self) -> bool {
        let age = Timestamp::now().duration_since(self.attempted).as_secs();
        self.refresh_seconds.is_some_and(|seconds| age >= i64::from(seconds))
    }
}

impl Engine {
    /// Every source, by name.
    pub async fn list_sources(&self) -> Result<Vec<Source>> {
        let mut sources: Vec<Source> = self.stored_sources().await?.into_values().collect();
        for source in &mut sources {
            source.services = self.store.service_count(&source.name).await?;
        }
        Ok(sources)
    }

    pub(super) async fn stored_sources(&self) -> Result<Sources> {
        let documents = self.store.documents(KIND).await?;
        documents.iter().map(|document| Ok((document.key.clone(), Source::read(document)?))).collect()
    }

    pub(super) async fn stored_source(&self, name: &str) -> Result<Option<Source>> {
        self.store.document(KIND, name).await?.as_ref().map(Source::read).transpose()
    }

    /// Removes a source with its services. Their history returns if their ids do.
    pub async fn remove_source(&self, name: &str, dry_run: bool) -> Result<Summary> {
        crate::limits::check_name("source", name)?;
        let stored = self.stored_source(name).await?.ok_or_else(|| Source::unknown(name))?;
        let services =
            ServicesWrite { source: name.to_owned(), put: Vec::new(), remove: self.store.service_ids(name).await? };
        let deletions =
            [DocumentWrite::delete(KIND, name).if_revision(stored.revision), DocumentWrite::delete(plan::LEDGER, name)];
        let mut summary = Summary::new(name, dry_run);
        summary.count(match dry_run {
            true => self.store.preview(services).await?,
            false => self.write_services(services, deletions.map(Write::Document).into()).await?,
        });
        Ok(summary)
    }
}

/// Refreshes each source whose time has come. A failure is recorded on its source.
pub(crate) async fn run_due(engine: Engine) -> Result<()> {
    if !engine.stored_sources().await?.values().any(Source::is_due) {
        return Ok(());
    }
    let refresh = async {
        // Another replica may have done the work while this one waited its turn.
        let due: Vec<Source> = engine.stored_sources().await?.into_values().filter(Source::is_due).collect();
        let imports = due.iter().map(|source| Import::refresh(&source.name)).collect();
        for (source, outcome) in due.iter().zip(engine.import_all(imports, &Progress::default()).await?) {
            if let Err(error) = outcome {
                tracing::warn!(source = source.name, %error, "a source could not be refreshed");
            }
        }
        Ok(())
    };
    engine.exclusively("refreshing sources", refresh).await.map(drop)
}
