//! The service record, the catalog that holds it, and one reader per catalog format.

pub mod formats;

mod catalog;
mod copies;
mod credentials;
mod facts;
mod filter;
mod schema;
mod scope;
mod service;
mod shelf;
mod usage;

pub use catalog::{Catalog, Entry, Slot};
pub use credentials::without_credentials;
pub use filter::{Bounds, Filter, Predicate, Values};
pub use schema::Schema;
pub use scope::{Groups, Scope};
pub use service::{Attribute, BodyFormat, Operation, Parameter, Place, Service};
pub use usage::{Context, Event, LocalTime, TimeError};
