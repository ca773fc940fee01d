//! Every outgoing request, with its limits and guards.

mod download;
mod error;
mod fetcher;
mod guard;
mod reply;
mod request;
mod visit;
mod web_search;

pub use error::{Cause, Error, Result};
pub use fetcher::Fetcher;
pub use guard::Reach;
pub use reply::{Incoming, Response};
pub use request::{Policy, Request};
pub use reqwest::Method;
pub use url::Url;
pub use visit::{Manners, Visit};
pub use web_search::{SearchProvider, site_name};

#[cfg(test)]
mod tests;
