//! What to import, and which source that is.

use std::path::Path;
use std::sync::Arc;

use jiff::tz::TimeZone;
use serde::Deserialize;
use signpost_catalog::formats::stem_and_extension;
use signpost_catalog::without_credentials;
use url::Url;
use utoipa::ToSchema;

use super::sources::{MANUAL, Source, SourceKind, Sources};
use crate::{Engine, Error, Result, limits};

const APIS_GURU: &str = "https://api.apis.guru/v2/list.json";
const MCP_REGISTRY: &str = "https://registry.modelcontextprotocol.io";
/// Over HTTP only these variables can be named, so that a key to the API is not a key to the whole environment.
const VARIABLE_PREFIX: &str = "SIGNPOST_SOURCE_";
const LONGEST_NAME: usize = 100;

/// One import.
#[derive(Clone)]
pub struct Import {
    pub(super) from: Origin,
    pub(super) options: ImportOptions,
}

#[derive(Clone)]
pub(super) enum Origin {
    Location(String),
    Bytes {
        file: String,
        content: Arc<dyn AsRef<[u8]> + Send + Sync>,
    },
    /// The source of this name.
    Stored(String),
}

/// How to import. A source keeps each setting until it is given another.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ImportOptions {
    /// The source's name. By default it is made from the file's name or the address.
    pub source: Option<String>,
    /// Needed only for a registry or a live MCP server.
    pub kind: Option<SourceKind>,
    /// Refresh this often while a server runs. Zero means only by hand.
    pub refresh_seconds: Option<u32>,
    /// The environment variable that holds the whole value of the auth header.
    pub auth_variable: Option<String>,
    /// The auth header's name, if it is not `Authorization`.
    pub auth_header: Option<String>,
    /// Restrict the source's services to these groups, unless a record names its own.
    pub groups: Option<Vec<String>>,
    /// The zone of a usage log's times that state no offset, such as `America/Toronto`.
    pub time_zone: Option<String>,
    /// Say what would change, and change nothing.
    pub dry_run: bool,
    /// Read everything again, undo edits made by hand, and let a named source move to a new location.
    pub force: bool,
}

impl Import {
    /// A file, a folder, a URL, or one of the built-in sources `apis-guru` and `mcp-registry`.
    pub fn location(location: &str) -> Self {
        Self::of(Origin::Location(location.to_owned()))
    }

    /// The content of a file. Unless its source is named it only adds and changes, since two uploads can share a name.
    pub fn bytes(file: &str, content: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self::of(Origin::Bytes { file: file.to_owned(), content: Arc::new(content) })
    }

    /// A stored source, read again.
    pub fn refresh(source: &str) -> Self {
        Self::of(Origin::Stored(source.to_owned()))
    }

    fn of(from: Origin) -> Self {
        Self { from, options: ImportOptions::default() }
    }

    /// The same import, with these options.
    pub fn with(self, options: ImportOptions) -> Self {
        Self { options, ..self }
    }

    pub(super) fn time_zone(&self) -> Result<Option<TimeZone>> {
        let unknown = |name| Error::Invalid(format!("{name:?} is not a time zone, such as UTC or America/Toronto"));
        self.options.time_zone.as_deref().map(|name| TimeZone::get(name).map_err(|_| unknown(name))).transpose()
    }

    /// The source as it is to be stored, given the sources that there are.
    pub(super) fn source(&self, stored: &Sources) -> Result<Source> {
        let (kind, location, natural_name) = match &self.from {
            Origin::Stored(name) => {
                return stored.get(name).cloned().ok_or_else(|| Source::unknown(name))?.refreshable();
            }
            Origin::Location(location) => locate(location, self.options.kind)?,
            Origin::Bytes { file, .. } => (SourceKind::Upload, file.clone(), stem_and_extension(file).0.to_owned()),
        };
        let at_location =
            |source: &&Source| source.location == location && (source.kind == kind || self.options.kind.is_none());
        let existing = match &self.options.source {
            Some(name) => stored.get(check_name(name)?),
            None => stored.values().find(at_location),
        };
        let source = match existing {
            Some(source) if at_location(&source) => source.clone(),
            Some(source) if self.options.force || (source.kind, kind) == (SourceKind::Upload, SourceKind::Upload) => {
                // A credential is for the origin that it was given for.
                Source { kind, location, auth_variable: None, auth_header: None, synced: None, ..source.clone() }
            }
            Some(Source { name, location, .. }) => {
                let message =
                    format!("the source {name:?} reads {location}; use another name, or `force` to replace it");
                return Err(Error::Conflict(message));
            }
            None => {
                let name = self
                    .options
                    .source
                    .clone()
                    .unwrap_or_else(|| free_name(&natural_name, |name| stored.contains_key(name)));
                Source::new(name, kind, location)
            }
        };
        self.options.applied_to(source)
    }
}

impl ImportOptions {
    fn applied_to(&self, source: Source) -> Result<Source> {
        // Lists come split at their commas, as in `hr, sales`, and an empty text lifts the restriction.
        let named = self.groups.iter().flatten().filter(|group| !group.is_empty());
        let groups: Vec<String> = named.map(|group| group.trim().to_owned()).collect();
        groups.iter().try_for_each(|group| limits::check_name("groups", group))?;
        let source = Source {
            refresh_seconds: self.refresh_seconds.or(source.refresh_seconds).filter(|seconds| *seconds > 0),
            auth_variable: self.auth_variable.clone().or(source.auth_variable),
            auth_header: self.auth_header.clone().or(source.auth_header),
            groups: if self.groups.is_some() { groups } else { source.groups },
            ..source
        };
        if source.refresh_seconds.is_some() { source.refreshable() } else { Ok(source) }
    }
}

impl Engine {
    /// Refuses an import that a request over HTTP may not ask for, or that cannot start.
    pub(super) async fn check_remote_import(&self, import: &Import) -> Result<()> {
        if import.options.auth_variable.as_ref().is_some_and(|name| !name.starts_with(VARIABLE_PREFIX)) {
            return Err(Error::Invalid(format!("`auth_variable` must start with {VARIABLE_PREFIX}")));
        }
        if let Origin::Location(location) = &import.from
            && !is_address(location)
            && built_in(location).is_none()
        {
            let mut folders = self.settings.imports.folders.iter().filter_map(|folder| folder.canonicalize().ok());
            let path = Path::new(location).canonicalize();
            if !path.is_ok_and(|path| folders.any(|folder| path.starts_with(folder))) {
                let message =
                    "`location` is neither an http(s) address nor a path within the setting `imports.folders`";
                return Err(Error::Invalid(message.to_owned()));
            }
        }
        if let Origin::Bytes { file, .. } = &import.from {
            limits::check_name("name", file)?;
        }
        import.time_zone()?;
        import.source(&self.stored_sources().await?).map(drop)
    }
}

fn is_address(location: &str) -> bool {
    location.split_once("://").is_some_and(|(scheme, _)| ["http", "https"].contains(&scheme.to_lowercase().as_str()))
}

fn built_in(name: &str) -> Option<(SourceKind, &'static str)> {
    match name {
        "apis-guru" => Some((SourceKind::ApisGuru, APIS_GURU)),
        "mcp-registry" => Some((SourceKind::McpRegistry, MCP_REGISTRY)),
        _ => None,
    }
}

/// A location's kind, its lasting form and the name that it suggests.
fn locate(location: &str, kind: Option<SourceKind>) -> Result<(SourceKind, String, String)> {
    if let Some((kind, address)) = built_in(location) {
        return Ok((kind, address.to_owned(), location.to_owned()));
    }
    let kind = kind.unwrap_or(if is_address(location) { SourceKind::Url } else { SourceKind::Path });
    if kind == SourceKind::Upload || (kind == SourceKind::Path) == is_address(location) {
        return Err(Error::Invalid(
            "`kind` does not fit the location: all but `path` need an http(s) address".to_owned(),
        ));
    }
    if kind == SourceKind::Path {
        // Links are kept, so that a source can follow one such as `current` to each new release.
        let unusable = |error| Error::Invalid(format!("cannot read {}: {error}", without_credentials(location)));
        let path: std::path::PathBuf = std::path::absolute(location).map_err(unusable)?.components().collect();
        let path = if path.iter().any(|step| step == "..") { path.canonicalize().map_err(unusable)? } else { path };
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let name = if path.is_dir() { &file } else { stem_and_extension(&file).0 };
        return Ok((kind, path.to_string_lossy().into_owned(), name.to_owned()));
    }
    let address = Url::parse(location).map_err(|error| Error::Invalid(format!("the address is not valid: {error}")))?;
    let name = format!("{}-{}", address.host_str().unwrap_or_default(), stem_and_extension(address.path()).0);
    let kept = without_credentials(address.as_str());
    // Without its credential the address may lead elsewhere, so it is never read again.
    Ok((if kept == address.as_str() { kind } else { SourceKind::Upload }, kept.into_owned(), name))
}

fn fits_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_' | '.')
}

fn check_name(name: &str) -> Result<&str> {
    limits::check_text("source", name, LONGEST_NAME)?;
    match name {
        MANUAL => Err(Error::Invalid(format!("the name {MANUAL:?} is kept for services added by hand"))),
        _ if name.chars().all(fits_name) && !name.starts_with('.') => Ok(name),
        _ => Err(Error::Invalid(
            "a source's name holds only letters, digits, `-`, `_` and, after the first, `.`".to_owned(),
        )),
    }
}

fn free_name(natural: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let name: String = natural.replace(|letter| !fits_name(letter), "-").chars().take(LONGEST_NAME / 2).collect();
    let name = Some(name.trim_matches(['-', '.'])).filter(|name| !name.is_empty()).unwrap_or("source");
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
    names.find(|name| name != MANUAL && !is_taken(name)).unwrap_or_default()
}
