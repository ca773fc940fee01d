//! Sending a request and reading its reply, within a policy.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::{Client, StatusCode, redirect};
use serde::de::DeserializeOwned;
use url::Url;

use crate::guard::PublicOnly;
use crate::{Cause, Policy, Request, Result};

const USER_AGENT: &str = concat!("Signpost/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A server that sends nothing for this long has stalled, however much time the policy leaves.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// Sends requests. Clones share their connections.
#[derive(Clone, Debug, Default)]
pub struct Fetcher(Arc<Clients>);

/// Made on first use, because loading the system's certificates would slow every start.
#[derive(Debug, Default)]
struct Clients {
    open: OnceLock<Client>,
    guarded: OnceLock<Client>,
}

impl Fetcher {
    /// The whole reply. A status other than 2xx is an error, [`Cause::Status`].
    pub async fn send(&self, request: Request, policy: &Policy) -> Result<Response> {
        self.open(request, policy).await?.success()?.read().await
    }

    /// The reply after any redirects, whatever its status, with the body still to be read.
    pub async fn open(&self, mut request: Request, policy: &Policy) -> Result<Incoming> {
        let (started, first) = (Instant::now(), request.url.clone());
        for _ in 0..=policy.max_redirects {
            let incoming = self.exchange(&request, policy, policy.timeout.saturating_sub(started.elapsed())).await?;
            match incoming.redirect_of(&request)? {
                Some(next) => request = next,
                None => return Ok(incoming),
            }
        }
        Err(Cause::TooManyRedirects(policy.max_redirects).at(&first))
    }

    /// One request and its reply, which may be a redirect.
    pub(crate) async fn exchange(&self, request: &Request, policy: &Policy, time_left: Duration) -> Result<Incoming> {
        let failed = |error| Cause::of(error, policy.timeout).at(&request.url);
        let guarded = policy.reach.guards(&request.url).map_err(|cause| cause.at(&request.url))?;
        let mut outgoing = self.client(guarded).map_err(failed)?.request(request.method.clone(), request.url.clone());
        if let Some(body) = &request.body {
            outgoing = outgoing.body(body.clone());
        }
        let reply = outgoing.headers(request.headers.clone()).timeout(time_left).send().await.map_err(failed)?;
        Ok(Incoming { reply, received: 0, max_bytes: policy.max_bytes, timeout: policy.timeout })
    }

    fn client(&self, guarded: bool) -> reqwest::Result<&Client> {
        let cell = if guarded { &self.0.guarded } else { &self.0.open };
        if let Some(client) = cell.get() {
            return Ok(client);
        }
        let builder = Client::builder().user_agent(USER_AGENT).redirect(redirect::Policy::none());
        let builder = builder.connect_timeout(CONNECT_TIMEOUT).read_timeout(LONGEST_SILENCE);
        // A proxy would look names up itself, out of the guard's sight.
        let client = if guarded { builder.no_proxy().dns_resolver(PublicOnly) } else { builder }.build()?;
        Ok(cell.get_or_init(|| client))
    }
}

/// A reply whose body is still arriving.
#[derive(Debug)]
pub struct Incoming {
    reply: reqwest::Response,
    received: u64,
    max_bytes: u64,
    timeout: Duration,
}

impl Incoming {
    /// The reply's status.
    pub fn status(&self) -> StatusCode {
        self.reply.status()
    }

    /// A header's value, if it is there and is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.reply.headers().get(name)?.to_str().ok()
    }

    /// The size that the server announces for the body.
    pub fn length(&self) -> Option<u64> {
        self.reply.content_length()
    }

    /// The reply itself if its status is 2xx, and otherwise [`Cause::Status`].
    pub fn success(self) -> Result<Self> {
        if self.status().is_success() { Ok(self) } else { Err(Cause::Status(self.status()).at(self.reply.url())) }
    }

    /// The next piece of the body, or nothing at its end.
    pub async fn chunk(&mut self) -> Result<Option<Vec<u8>>> {
        let chunk = self.reply.chunk().await.map_err(|error| Cause::of(error, self.timeout).at(self.reply.url()))?;
        self.received += chunk.as_ref().map_or(0, |chunk| chunk.len() as u64);
        if self.received > self.max_bytes {
            return Err(Cause::TooLarge(self.max_bytes).at(self.reply.url()));
        }
        Ok(chunk.map(Vec::from))
    }

    /// Reads the rest of the body.
    pub async fn read(mut self) -> Result<Response> {
        if self.length().is_some_and(|length| length > self.max_bytes) {
            return Err(Cause::TooLarge(self.max_bytes).at(self.reply.url()));
        }
        let mut body = Vec::new();
        while let Some(chunk) = self.chunk().await? {
            body.extend(chunk);
        }
        let headers = std::mem::take(self.reply.headers_mut());
        Ok(Response { url: self.reply.url().clone(), status: self.status(), headers, body })
    }

    pub(crate) fn redirect_of(&self, request: &Request) -> Result<Option<Request>> {
        request.redirected(self.status(), self.reply.headers())
    }
}

/// A whole reply.
#[derive(Debug)]
pub struct Response {
    /// The address that answered, after redirects.
    pub url: Url,
    pub status: StatusCode,
    headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Response {
    /// A header's value, if it is there and is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The `Content-Type` header, or an empty text.
    pub fn content_type(&self) -> &str {
        self.header(CONTENT_TYPE.as_str()).unwrap_or_default()
    }

    /// The body, read as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|error| Cause::InvalidReply(error.to_string()).at(&self.url))
    }
}
