//! The commands, one file each.

mod ask;
mod backup;
mod completions;
mod concepts;
mod eval;
mod export;
mod import;
mod keys;
mod mcp;
mod mine;
mod ontology;
mod profile;
mod restore;
mod serve;
mod sources;
mod train;
mod users;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use signpost_catalog::formats::{text, unpack};

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve the API, the pages and MCP
    Serve(serve::Args),
    /// Find a service by a dialog in the terminal
    Ask(ask::Args),
    /// Import services or usage logs from files, folders or URLs
    Import(import::Args),
    /// Print the catalog as service records, one a line
    Export(export::Args),
    /// List, refresh and remove the sources that `import` has added
    Sources(sources::Args),
    /// Mine topics from the menus and forms of websites
    Mine(mine::Args),
    /// Import, export and curate ontologies
    Ontology(ontology::Args),
    /// Load the ConceptNet dump for query expansion
    Concepts(concepts::Args),
    /// Retrain the models, and manage their versions
    Train(train::Args),
    /// Measure the models on your own data
    Eval(eval::Args),
    /// Export or erase everything about a user
    Users(users::Args),
    /// Keep your own profile on this machine
    Profile(profile::Args),
    /// Serve MCP over standard input and output
    Mcp(mcp::Args),
    /// Make, list and revoke API keys
    Keys(keys::Args),
    /// Copy all data to one file, while servers go on
    Backup(backup::Args),
    /// Fill an empty database from a backup
    Restore(restore::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Serve(args) => serve::run(args, context).await,
            Self::Ask(args) => ask::run(args, context).await,
            Self::Import(args) => import::run(args, context).await,
            Self::Export(args) => export::run(args, context).await,
            Self::Sources(args) => sources::run(args, context).await,
            Self::Mine(args) => mine::run(args, context).await,
            Self::Ontology(args) => ontology::run(args, context).await,
            Self::Concepts(args) => concepts::run(args, context).await,
            Self::Train(args) => train::run(args, context).await,
            Self::Eval(args) => eval::run(args, context).await,
            Self::Users(args) => users::run(args, context).await,
            Self::Profile(args) => profile::run(args, context).await,
            Self::Mcp(args) => mcp::run(args, context).await,
            Self::Keys(args) => keys::run(args, context).await,
            Self::Backup(args) => backup::run(args, context).await,
            Self::Restore(args) => restore::run(args, context).await,
            Self::Completions(args) => completions::run(args, context).await,
        }
    }
}

/// The text of a file, which may be gzipped.
fn text_of(path: &Path, max_bytes: u64) -> anyhow::Result<String> {
    Ok(text(&unpack(BufReader::new(File::open(path)?), max_bytes)?)?.into_owned())
}
