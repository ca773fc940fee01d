//! Reading one site, from the web or from a saved page.

use std::collections::{HashSet, VecDeque};
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;
use itertools::Itertools;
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
            Source::Saved { html, .. } => html.into_bytes(),
            Source::File(path) => {
                blocking(move || load(&path, limit).map_err(|error| format!("it cannot be read ({error})"))).await??
            }
        };
        if bytes.len() as u64 > limit {
            return Err(format!("the page is larger than the limit of {limit} bytes, which `mining.page_bytes` sets"));
        }
        let page = self.mine(bytes, UTF_8).await?;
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
        let charset = content_type
            .split_once("charset=")
            .and_then(|(_, label)| Encoding::for_label(label.trim_matches('"').as_bytes()));
        let page = self.mine(reply.body, charset.unwrap_or(UTF_8)).await?;
        self.seen.insert(reply.url.clone());
        if depth < self.settings.depth {
            self.follow(&page, &reply.url, depth + 1);
        }
        self.reading.site.add(page, step);
        Ok(())
    }

    async fn mine(&mut self, bytes: Vec<u8>, encoding: &'static Encoding) -> Result<Page, String> {
        self.reading.pages += 1;
        let (text, _, is_damaged) = encoding.decode(&bytes);
        if is_damaged && self.reading.pages == 1 {
            let advice = "labels with other characters are left out; save it as UTF-8 to keep them";
            self.reading.problems.push(format!("the page is not all valid {}, so {advice}", encoding.name()));
        }
        let html = text.into_owned();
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

/// A file's content, cut one byte past the limit.
fn load(path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    let is_gzip = path.extension().is_some_and(|extension| extension == "gz");
    let reader: Box<dyn Read> = if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut bytes = Vec::new();
    reader.take(limit.saturating_add(1)).read_to_end(&mut bytes).map(|_| bytes)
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
