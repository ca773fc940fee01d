//! Asking a web search provider which sites serve a goal.

use reqwest::StatusCode;
use serde::Deserialize;
use url::Url;

use crate::{Cause, Error, Fetcher, Policy, Reach, Request, Result};

/// Several results often share a site, so ten sites can take more than one page.
const MOST_PAGES: u32 = 3;
const BRAVE_PAGE_SIZE: u32 = 20;
const BRAVE_MOST_WORDS: usize = 50;
const BRAVE_MOST_CHARACTERS: usize = 400;

/// A web search API, at its base address.
#[derive(Clone)]
pub enum SearchProvider {
    Searxng { url: String },
    Brave { url: String, key: String },
}

#[derive(Default, Deserialize)]
struct Results {
    results: Vec<Hit>,
}

#[derive(Deserialize)]
struct Hit {
    url: Option<String>,
}

#[derive(Deserialize)]
struct SearxngPage {
    results: Vec<Hit>,
    #[serde(default)]
    unresponsive_engines: Vec<Vec<String>>,
}

#[derive(Deserialize)]
struct BravePage {
    query: Option<BraveQuery>,
    web: Option<Results>,
}

#[derive(Deserialize)]
struct BraveQuery {
    more_results_available: Option<bool>,
}

impl SearchProvider {
    /// The best page of each of the first `count` sites that the provider finds for a goal.
    pub async fn top_sites(&self, fetcher: &Fetcher, goal: &str, count: usize) -> Result<Vec<Url>> {
        let mut sites: Vec<Url> = Vec::new();
        for page in 0..MOST_PAGES {
            let (hits, more) = match self.page(fetcher, goal, page).await {
                Err(error) if page > 0 => {
                    tracing::warn!(%error, "a later page of web search results failed, so fewer sites are mined");
                    break;
                }
                outcome => outcome?,
            };
            for url in hits.into_iter().filter_map(|hit| Request::get(hit.url?).ok()).map(|request| request.url) {
                if !sites.iter().any(|site| site_name(site) == site_name(&url)) {
                    sites.push(url);
                }
            }
            if !more || sites.len() >= count {
                break;
            }
        }
        sites.truncate(count);
        Ok(sites)
    }

    /// One page of results, counted from zero, and whether another may follow.
    async fn page(&self, fetcher: &Fetcher, goal: &str, page: u32) -> Result<(Vec<Hit>, bool)> {
        // The operator chose the provider, and SearXNG usually runs on their own network.
        let policy = Policy { reach: Reach::Anywhere, ..Policy::default() };
        match self {
            Self::Searxng { url } => {
                let request = Request::get(format!("{}/search", url.trim_end_matches('/')))?;
                let request = request.query("q", goal).query("format", "json").query("pageno", page + 1);
                let reply = fetcher.send(request, &policy).await.map_err(explain_searxng)?;
                let SearxngPage { results, unresponsive_engines } = reply.json()?;
                if results.is_empty() && !unresponsive_engines.is_empty() {
                    let failures: Vec<_> = unresponsive_engines.iter().map(|failure| failure.join(": ")).collect();
                    return Err(
                        Cause::InvalidReply(format!("its engines failed: {}", failures.join(", "))).at(&reply.url)
                    );
                }
                let more = !results.is_empty();
                Ok((results, more))
            }
            Self::Brave { url, key } => {
                let words: Vec<_> = goal.split_whitespace().take(BRAVE_MOST_WORDS).collect();
                let query: String = words.join(" ").chars().take(BRAVE_MOST_CHARACTERS).collect();
                let request = Request::get(format!("{}/res/v1/web/search", url.trim_end_matches('/')))?;
                let request = request.query("q", query).query("count", BRAVE_PAGE_SIZE).query("offset", page);
                let request = request.header("Accept", "application/json")?.header("X-Subscription-Token", key)?;
                let BravePage { query, web } = fetcher.send(request, &policy).await?.json()?;
                let more = query.and_then(|query| query.more_results_available);
                Ok((web.unwrap_or_default().results, more.unwrap_or(false)))
            }
        }
    }
}

fn explain_searxng(error: Error) -> Error {
    let advice = "403 Forbidden, which SearXNG answers until `json` is listed under `search.formats` in its settings";
    match error.cause {
        Cause::Status(StatusCode::FORBIDDEN) => Error { cause: Cause::InvalidReply(advice.to_owned()), ..error },
        _ => error,
    }
}

/// What tells one site from another: the host without `www.`, and any port.
pub fn site_name(url: &Url) -> &str {
    url[url::Position::BeforeHost..url::Position::AfterPort].trim_start_matches("www.")
}
