//! Reading one site, from the web or from a saved page.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{self, BufReader, ErrorKind};
use std::path::PathBuf;

use itertools::Itertools;
use signpost_catalog::formats::unpack;
use signpost_fetch::{Cause, Fetcher, Request, Url, Visit, site_name};
use signpost_language::words;
use signpost_ontology::sites::{Page, Site};

use super::Settings;

/// Something to mine.
#[derive(Clone, Debug)]
pub enum Source {
    Address(String),
    Saved {
        name: String,
        html: String,
    },
    /// A saved page on this machine, which may be gzipped.
    File(PathBuf),
}

impl Source {
    /// The site that it belongs to. Addresses on one host are one site.
    pub(super) fn site(&self) -> String {
        match self {
            Self::Address(address) => {
                Request::get(address).map_or_else(|error| error.address, |request| site_name(request.url()).to_owned())
            }
            Self::Saved { name, .. } => name.clone(),
            Self::File(path) => {
                let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
                match [".gz", ".html", ".htm"].iter().fold(&*name, |name, ending| name.trim_end_matches(ending)) {
                    "index" | "" => path.display().to_string(),
                    name => name.to_owned(),
                }
            }
        }
    }
}

/// What reading one site came to.
pub(super) struct Reading {
    pub site: Site,
    /// The first page's title.
    pub title: Option<String>,
    /// How many pages were read, whether or not they gave topics.
    pub pages: usize,
    /// What went wrong with the pages that were asked for.
    pub problems: Vec<String>,
}

/// Reads a site's sources, and then the pages that their menus lead to.
pub(super) async fn read(
    name: String,
    sources: Vec<Source>,
    goal: &str,
    settings: &Settings,
    fetcher: &Fetcher,
) -> Reading {
    let reading = Reading { site: Site::new(&name), title: None, pages: 0, problems: Vec::new() };
    let visit = Visit::new(fetcher, settings.manners());
    let mut crawl =
        Crawl { reading, visit, settings, goal: words::terms(goal), seen: HashSet::new(), queue: VecDeque::new() };
    for source in sources {
        if let Err(problem) = crawl.start(source).await {
            crawl.reading.problems.push(problem);
        }
    }
    for _ in crawl.reading.pages..settings.pages_per_site {
        let Some(Lead { url, step, depth }) = crawl.queue.pop_front() else { break };
        if let Err(problem) = crawl.fetch(&url, Some(&step), depth).await {
            tracing::debug!(site = name, problem, "passed over a linked page");
        }
    }
    crawl.reading
}

struct Crawl<'a> {
    reading: Reading,
    visit: Visit,
    settings: &'a Settings,
    goal: Vec<String>,
    seen: HashSet<Url>,
    queue: VecDeque<Lead>,
}

/// A menu entry that is still to be followed.
struct Lead {
    url: Url,
    step: String,
    depth: usize,
}

impl Crawl<'_> {
    async fn start(&mut self, source: Source) -> Result<(), String> {
        let limit = self.settings.page_bytes;
        let bytes = match source {
            Source::Address(address) => {
                let url = Request::get(address).map_err(explain)?.url().clone();
                self.seen.insert(url.clone());
                return self.fetch(&url, None, 0).await;
            }
            Source::Saved { html, .. } => unpack(html.as_bytes(), limit),
            Source::File(path) => blocking(move || unpack(BufReader::new(File::open(path)?), limit)).await?,
        };
        let bytes = bytes.map_err(|error: io::Error| match error.kind() {
            ErrorKind::FileTooLarge => format!("{error}; see the setting `mining.page_bytes`"),
            _ => format!("it cannot be read ({error})"),
        })?;
        let page = self.mine(encoding_rs::UTF_8.decode(&bytes).0.into_owned()).await?;
        self.reading.site.add(page, None);
        Ok(())
    }

    async fn fetch(&mut self, url: &Url, step: Option<&str>, depth: usize) -> Result<(), String> {
        let reply = self.visit.page(url).await.map_err(explain)?;
        let content_type = reply.content_type().to_lowercase();
        if !content_type.is_empty() && !content_type.contains("html") {
            return Err(format!("it is not a web page but {content_type}"));
        }
        if step.is_some() && site_name(&reply.url) != site_name(url) {
            return Err("it redirects to another site".to_owned());
        }
        let address = reply.url.clone();
        let page = self.mine(reply.text().await.map_err(explain)?).await?;
        self.seen.insert(address.clone());
        if depth < self.settings.depth {
            self.follow(&page, &address, depth + 1);
        }
        self.reading.site.add(page, step);
        Ok(())
    }

    async fn mine(&mut self, html: String) -> Result<Page, String> {
        self.reading.pages += 1;
        if self.reading.pages == 1 && html.contains(char::REPLACEMENT_CHARACTER) {
            let advice = "labels with other characters are left out; save it as UTF-8 to keep them";
            self.reading.problems.push(format!("the page is not all valid UTF-8, so {advice}"));
        }
        let page = blocking(move || Page::mine(&html)).await?.map_err(|error| error.to_string())?;
        self.reading.title.get_or_insert_with(|| page.title.clone());
        Ok(page)
    }

    /// Queues the menu's links within the site, those that share a word with the goal first.
    fn follow(&mut self, page: &Page, address: &Url, depth: usize) {
        let base = page.base.as_ref().and_then(|base| address.join(base).ok()).unwrap_or_else(|| address.clone());
        let is_unrelated = |label: &str| !words::terms(label).iter().any(|term| self.goal.contains(term));
        for (label, link) in page.links().sorted_by_cached_key(|(label, _)| is_unrelated(label)) {
            let Ok(mut url) = base.join(link) else { continue };
            url.set_fragment(None);
            if site_name(&url) == site_name(address) && self.seen.insert(url.clone()) {
                self.queue.push_back(Lead { url, step: label.to_owned(), depth });
            }
        }
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, String> {
    tokio::task::spawn_blocking(work).await.map_err(|error| error.to_string())
}

/// The failure, with the setting that governs it.
fn explain(error: signpost_fetch::Error) -> String {
    let setting = match error.cause {
        Cause::PrivateAddress => "private_hosts",
        Cause::TooLarge(_) => "page_bytes",
        Cause::TimedOut(_) => "page_timeout_ms",
        Cause::OutOfTime => "site_timeout_ms",
        _ => return error.to_string(),
    };
    format!("{error}; see the setting `mining.{setting}`")
}
