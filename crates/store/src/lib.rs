//! Durable storage on SQLite or PostgreSQL. No other crate holds SQL.
//!
//! Reads are methods of [`Store`]. Writes are values handed to [`Store::commit`], which returns once they are durable.

mod connect;
mod copy;
mod dialogs;
mod documents;
mod embeddings;
mod error;
mod events;
mod leases;
#[cfg(test)]
mod on_either_database;
mod services;
mod sql;
mod writer;

pub use connect::Location;
pub use dialogs::StoredDialog;
pub use documents::{Document, DocumentChange, DocumentWrite};
pub use embeddings::EmbeddingKey;
pub use error::{Result, StoreError};
pub use events::LoggedEvent;
pub use services::{CatalogOutcome, Record, ServicesWrite, StoredService};
pub use writer::{Clock, Receipt, Write};

/// A handle on the database. Clones share its connections and its writer.
#[derive(Clone)]
pub struct Store {
    database: sql::Database,
    writer: tokio::sync::mpsc::Sender<writer::Request>,
}
