//! Fetching a site's pages as a crawler should: by its robots.txt (RFC 9309), slowly and not for long.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use reqwest::StatusCode;
use texting_robots::Robot;
use url::{Origin, Url};

use crate::{Cause, Fetcher, Policy, Request, Response, Result};

/// The name that robots.txt addresses this crawler by.
const AGENT: &str = "Signpost";
/// RFC 9309 asks that at least 500 KiB be parsed.
const ROBOTS_BYTES: usize = 512 << 10;

/// How a site is treated.
#[derive(Clone, Debug)]
pub struct Manners {
    /// The limits on each page.
    pub policy: Policy,
    /// The pause between pages, unless robots.txt asks for a longer one.
    pub delay: Duration,
    /// The time for the whole visit.
    pub duration: Duration,
}

/// One visit to one site. It is short, so robots.txt is read once for each origin.
#[derive(Debug)]
pub struct Visit {
    fetcher: Fetcher,
    manners: Manners,
    started: Instant,
    /// `None` stands for a site without robots.txt, which is open.
    robots: HashMap<Origin, Option<Robot>>,
    last_page: Option<Instant>,
}

impl Visit {
    /// Starts the visit's clock.
    pub fn new(fetcher: &Fetcher, manners: Manners) -> Self {
        Self { fetcher: fetcher.clone(), manners, started: Instant::now(), robots: HashMap::new(), last_page: None }
    }

    /// Fetches a page, if robots.txt allows it and every address that it redirects to.
    pub async fn page(&mut self, url: &Url) -> Result<Response> {
        let mut request = Request::get(url)?;
        let policy = self.manners.policy.clone();
        for hop in 0..=policy.max_redirects {
            let delay = self.permission(&request.url).await?;
            if let Some(last) = self.last_page.filter(|_| hop == 0) {
                let pause = delay.saturating_sub(last.elapsed());
                self.time_left(pause, &request.url)?;
                tokio::time::sleep(pause).await;
            }
            self.last_page = Some(Instant::now());
            let time_left = self.time_left(Duration::ZERO, &request.url)?;
            let incoming = self.fetcher.exchange(&request, &policy, time_left).await?;
            match incoming.redirect_of(&request)? {
                Some(next) => request = next,
                None => return incoming.success()?.read().await,
            }
        }
        Err(Cause::TooManyRedirects(policy.max_redirects).at(url))
    }

    /// The time that a request may take if it starts after `pause`.
    fn time_left(&self, pause: Duration, url: &Url) -> Result<Duration> {
        let left = self.manners.duration.checked_sub(self.started.elapsed().saturating_add(pause));
        Ok(left.ok_or_else(|| Cause::OutOfTime.at(url))?.min(self.manners.policy.timeout))
    }

    /// The pause to keep before fetching the address, if it may be fetched.
    async fn permission(&mut self, url: &Url) -> Result<Duration> {
        let origin = url.origin();
        if !self.robots.contains_key(&origin) {
            let robot = self.read_robots(&origin, self.time_left(Duration::ZERO, url)?).await;
            let robot = robot.map_err(|error| match error.cause {
                Cause::PrivateAddress | Cause::Unreachable(_) => error.cause.at(url),
                cause => Cause::NoRobots(Box::new(cause)).at(url),
            })?;
            self.robots.insert(origin.clone(), robot);
        }
        let Some(Some(robot)) = self.robots.get(&origin) else { return Ok(self.manners.delay) };
        if !robot.allowed(url.as_str()) {
            return Err(Cause::Disallowed.at(url));
        }
        let asked = robot.delay.map(|seconds| Duration::try_from_secs_f32(seconds.max(0.0)).unwrap_or(Duration::MAX));
        Ok(self.manners.delay.max(asked.unwrap_or_default()))
    }

    async fn read_robots(&self, origin: &Origin, timeout: Duration) -> Result<Option<Robot>> {
        let request = Request::get(format!("{}/robots.txt", origin.ascii_serialization()))?;
        let url = request.url.clone();
        let policy = Policy { max_bytes: u64::MAX, timeout, ..self.manners.policy.clone() };
        let incoming = self.fetcher.open(request, &policy).await?;
        if incoming.status().is_client_error() && incoming.status() != StatusCode::TOO_MANY_REQUESTS {
            return Ok(None);
        }
        let (mut incoming, mut text) = (incoming.success()?, Vec::new());
        while text.len() < ROBOTS_BYTES
            && let Some(chunk) = incoming.chunk().await?
        {
            text.extend(chunk);
        }
        text.truncate(ROBOTS_BYTES);
        Robot::new(AGENT, &text).map(Some).map_err(|error| Cause::InvalidReply(error.to_string()).at(&url))
    }
}
