//! The service record, the catalog that holds it, and one reader per catalog format.

pub mod formats;

mod catalog;
mod copies;
mod credentials;
mod filter;
mod schema;
mod service;
mod usage;

pub use catalog::{Catalog, Entry, Slot};
pub use credentials::without_credentials;
pub use filter::{Bounds, Filter, Groups, Predicate, Scope, Values};
pub use schema::Schema;
pub use service::{Attribute, BodyFormat, Operation, Parameter, Place, Service};
pub use usage::{Context, Event, LocalTime, TimeError};
