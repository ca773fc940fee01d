//! The use cases. REST, MCP and the command line all call the methods of [`Engine`].
//!
//! The database is the truth. The engine holds a [`Snapshot`] of the catalog and each area's counts, and keeps them in
//! step with the database in one way, whether this process or another did the writing.

pub mod concepts;
pub mod constraints;
pub mod dialogs;
pub mod finding;
pub mod history;
pub mod imports;
pub mod insights;
pub mod mining;
pub mod personal;
pub mod tasks;
pub mod topics;
pub mod training;

mod backup;
mod caller;
mod coverage;
mod engine;
mod error;
mod following;
mod index_file;
mod jobs;
pub mod keys;
pub mod limits;
mod model;
mod progress;
mod pruning;
mod schedule;
pub mod settings;
mod snapshot;
mod vectors;
mod work;

pub use caller::{Asker, Caller, Role};
pub use coverage::Coverage;
pub use engine::{Engine, Health};
pub use error::{Error, Result};
pub(crate) use following::{Change, Counts};
pub use jobs::{Job, JobState};
pub use progress::{Progress, Step};
pub use settings::Settings;
pub use snapshot::Snapshot;
pub use work::random_id;
