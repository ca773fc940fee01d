//! Imports and the sources they come from.
//!
//! An import gathers a source's files, reading only those that changed, plans what that means for the catalog, and
//! commits the plan at once. Whatever cannot be read keeps the services it had.

mod browsing;
mod directory;
mod downloads;
mod edits;
mod folder;
mod gathering;
mod logs;
mod mcp_server;
mod plan;
mod registry;
mod request;
mod sources;
mod summary;
mod sync;

pub use browsing::{Browse, ServiceDetails, ServicePage};
pub use request::{Import, ImportOptions};
pub(crate) use sources::run_due;
pub use sources::{Source, SourceKind};
pub use summary::{Summary, Warning};

/// What an operator can set.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The largest file, upload or download, once unpacked.
    pub max_file_bytes: u64,
    /// How long one download may take.
    pub timeout_seconds: u64,
    /// The folders of this machine that a request over HTTP may import from.
    pub folders: Vec<std::path::PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_file_bytes: 256 << 20, timeout_seconds: 300, folders: Vec::new() }
    }
}
