//! Sending a request and following its redirects, within a policy.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use reqwest::{Client, redirect};

use crate::guard::PublicOnly;
use crate::{Cause, Incoming, Policy, Request, Response, Result};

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
        Ok(Incoming::new(reply, policy))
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
