//! How sites are found and crawled.

use std::time::Duration;

use serde::Deserialize;
use signpost_fetch::{Manners, Policy, Reach, SearchProvider};

use crate::settings::Secret;

/// What an operator can set.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub searxng_url: Option<String>,
    pub brave_key: Option<Secret>,
    pub brave_url: String,
    pub sites: usize,
    pub depth: usize,
    pub pages_per_site: usize,
    pub page_bytes: u64,
    pub delay_ms: u64,
    pub page_timeout_ms: u64,
    pub site_timeout_ms: u64,
    pub private_hosts: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            searxng_url: None,
            brave_key: None,
            brave_url: "https://api.search.brave.com".to_owned(),
            sites: 10,
            depth: 1,
            pages_per_site: 8,
            page_bytes: 10 << 20,
            delay_ms: 1_000,
            page_timeout_ms: 20_000,
            site_timeout_ms: 60_000,
            private_hosts: Vec::new(),
        }
    }
}

impl Settings {
    pub(super) fn provider(&self) -> Option<SearchProvider> {
        let brave = |key: &Secret| SearchProvider::Brave { url: self.brave_url.clone(), key: key.expose().to_owned() };
        self.searxng_url
            .clone()
            .map(|url| SearchProvider::Searxng { url })
            .or_else(|| self.brave_key.as_ref().map(brave))
    }

    pub(super) fn manners(&self) -> Manners {
        let policy = Policy {
            reach: Reach::Public { also: self.private_hosts.clone() },
            max_bytes: self.page_bytes,
            timeout: Duration::from_millis(self.page_timeout_ms),
            ..Policy::default()
        };
        let [delay, duration] = [self.delay_ms, self.site_timeout_ms].map(Duration::from_millis);
        Manners { policy, delay, duration }
    }
}
