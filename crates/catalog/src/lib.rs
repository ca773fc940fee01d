//! The service record, the catalog that holds it, and one reader per catalog format.

mod catalog;
mod filter;
mod service;
mod usage;

pub use catalog::{Catalog, Entry, Slot};
pub use filter::{Bounds, Filter, Groups, Scope, Values};
pub use service::{Attribute, Operation, Parameter, Place, Service};
pub use usage::{Context, Event, LocalTime, TimeError};
