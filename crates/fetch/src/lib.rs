//! Every outgoing request, with its limits and guards.

mod download;
mod error;
mod fetcher;
mod guard;
mod request;
mod visit;
mod web_search;

pub use error::{Cause, Error, Result};
pub use fetcher::{Fetcher, Incoming, Response};
pub use guard::{Reach, is_public};
pub use request::{Policy, Request};
pub use reqwest::{Method, StatusCode};
pub use url::Url;
pub use visit::{Manners, Visit};
pub use web_search::{SearchProvider, site_name};

#[cfg(test)]
mod tests;
