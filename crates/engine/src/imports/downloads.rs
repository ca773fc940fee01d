//! Requests to a source's address.

use std::sync::Arc;
use std::time::Duration;

use signpost_catalog::formats::{Input, Unreadable};
use signpost_fetch::{Cause, Method, Policy, Reach, Request, Response, Url};

use super::Source;
use super::gathering::{Content, Gathered, Gatherer};
use crate::{Engine, Error, Result};

/// A source's origin. No request goes anywhere else, except by a redirect, which drops the credential.
pub(super) struct Remote<'a> {
    pub engine: &'a Engine,
    pub address: Url,
    pub policy: Policy,
    credential: Option<(String, String)>,
}

impl<'a> Remote<'a> {
    pub fn new(engine: &'a Engine, source: &Source, address: &str) -> Result<Self> {
        let credential = source.auth_variable.as_ref().map(|variable| {
            let value = std::env::var(variable).ok().filter(|value| !value.trim().is_empty());
            let value = value.ok_or_else(|| Error::Invalid(format!("the variable {variable} is not set")))?;
            Ok::<_, Error>((
                source.auth_header.clone().unwrap_or_else(|| "Authorization".to_owned()),
                value.trim().to_owned(),
            ))
        });
        let settings = &engine.settings.imports;
        // The operator named this address, and catalogs mostly live on private networks.
        let (reach, timeout) = (Reach::Anywhere, Duration::from_secs(settings.timeout_seconds));
        let policy = Policy { reach, timeout, max_bytes: settings.max_file_bytes, ..Policy::default() };
        let address =
            Url::parse(address).map_err(|error| Error::Invalid(format!("the address is not valid: {error}")))?;
        Ok(Self { engine, address, policy, credential: credential.transpose()? })
    }

    /// A request that carries the source's credential.
    pub fn request(&self, method: Method, address: &Url) -> Result<Request> {
        if address.origin() != self.address.origin() {
            return Err(Error::Upstream(format!("{address} is not at the source's origin, so it was not fetched")));
        }
        let request = Request::new(method, address).map_err(failed)?;
        self.credential.iter().try_fold(request, |request, (name, value)| request.header(name, value)).map_err(failed)
    }

    pub async fn get(&self, address: &Url) -> Result<Response> {
        self.engine.fetcher.send(self.request(Method::GET, address)?, &self.policy).await.map_err(failed)
    }

    /// Reads the manifest of a site. The draft standard has moved it once, so both paths are tried.
    pub async fn manifest(&self, gatherer: Arc<Gatherer>) -> Result<Gathered> {
        let at = |path: &str| self.address.join(path).map_err(Error::internal);
        match self.document(&at("/.well-known/ard.json")?, gatherer.clone()).await {
            Ok(found) if found.files.iter().all(|file| !matches!(file.content, Content::Unreadable(_))) => Ok(found),
            _ => self.document(&at("/.well-known/ai-catalog.json")?, gatherer).await,
        }
    }

    /// Reads one document.
    pub async fn document(&self, address: &Url, gatherer: Arc<Gatherer>) -> Result<Gathered> {
        gatherer.progress.begin("Downloading", 0);
        let Response { url, body, .. } = self.get(address).await?;
        let file = address.path().rsplit('/').find(|step| !step.is_empty()).or(address.host_str());
        let file = file.unwrap_or_default().to_owned();
        gatherer.progress.begin("Reading", 0);
        let read = move |_: &Engine| Ok(gatherer.read(&Input { address: Some(&url), ..gatherer.input(&file, &body) }));
        Ok(Gathered::whole(vec![self.engine.in_background(read).await?]))
    }
}

pub(super) fn failed(error: signpost_fetch::Error) -> Error {
    match error.cause {
        Cause::TooLarge(limit) => Error::TooLarge(format!("{}: {}", error.address, Unreadable::TooLarge(limit))),
        _ => Error::Upstream(error.to_string()),
    }
}
