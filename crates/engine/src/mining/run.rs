//! A mining run: find the sites, read them, merge them and store the result.

use futures_util::{StreamExt, stream};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use signpost_fetch::Fetcher;
use signpost_ontology::sites::{self, Item, Site};
use signpost_ontology::{Field, Ontology, formats};

use super::crawl::{self, Reading};
use super::ontologies::ontology_id;
use super::{Settings, Source};
use crate::{Engine, Error, Job, Progress, Result, limits};

const MOST_SOURCES: usize = 500;
const SITES_AT_ONCE: usize = 10;

/// What to mine.
#[derive(Clone, Debug, Default)]
pub struct Mining {
    /// Without one, the first page's title stands in.
    pub goal: Option<String>,
    /// Without any, the search provider names the sites.
    pub sources: Vec<Source>,
}

/// What a run found.
#[derive(Debug, Serialize)]
pub struct MiningReport {
    pub goal: Option<String>,
    /// The id that it was stored under. A dry run has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ontology: Option<String>,
    pub sites: Vec<SiteReport>,
    /// In reading order. A topic with several parents is listed below each.
    pub topics: Vec<MinedTopic>,
}

/// How one site fared.
#[derive(Debug, Serialize)]
pub struct SiteReport {
    pub source: String,
    pub pages: usize,
    pub topics: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// A topic below one parent.
#[derive(Debug, Serialize)]
pub struct MinedTopic {
    pub label: String,
    pub parent: Option<String>,
    pub depth: usize,
    /// The captions of its form.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// The option lists of its form, by caption.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub choices: IndexMap<String, Vec<String>>,
    pub sources: Vec<String>,
}

impl Mining {
    /// Refuses a run that could not start.
    fn check(&self, settings: &Settings) -> Result<()> {
        self.goal.as_deref().map(ontology_id).transpose()?;
        for source in &self.sources {
            if let Source::Saved { name, .. } = source {
                limits::check_name("pages.name", name)?;
            }
        }
        let fault = match self.sources.len() {
            0 if self.goal.is_none() => "name a goal, or pages or addresses to mine".to_owned(),
            0 if settings.provider().is_none() => {
                "name pages or addresses, or set `mining.searxng_url` or `mining.brave_key` to have sites found"
                    .to_owned()
            }
            count if count > MOST_SOURCES => {
                format!("there are {count} pages and addresses; the limit is {MOST_SOURCES}")
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(fault))
    }

    async fn read(self, settings: &Settings, fetcher: &Fetcher, progress: &Progress) -> Result<Vec<Reading>> {
        self.check(settings)?;
        let (goal, mut sources) = (self.goal.unwrap_or_default(), self.sources);
        if let Some(provider) = settings.provider().filter(|_| sources.is_empty()) {
            progress.begin("Finding sites", 0);
            let found = provider.top_sites(fetcher, &goal, settings.sites).await;
            let found = found.map_err(|error| Error::Upstream(format!("the search provider failed: {error}")))?;
            sources.extend(found.into_iter().map(|url| Source::Address(url.into())));
        }
        let mut by_site: IndexMap<String, Vec<Source>> = IndexMap::new();
        for source in sources {
            by_site.entry(source.site()).or_default().push(source);
        }
        progress.begin("Mining sites", by_site.len() as u64);
        let visits = by_site.into_iter().map(|(name, sources)| crawl::read(name, sources, &goal, settings, fetcher));
        Ok(stream::iter(visits.collect_vec()).buffered(SITES_AT_ONCE).inspect(|_| progress.advance(1)).collect().await)
    }
}

/// Mines without storing. One site without a goal is listed as its pages show it, and anything else is merged.
pub async fn preview(mining: Mining, settings: &Settings, progress: &Progress) -> Result<MiningReport> {
    let goal = mining.goal.clone();
    let readings = mining.read(settings, &Fetcher::default(), progress).await?;
    if readings.iter().all(|reading| reading.pages == 0) {
        return Err(failure(&readings));
    }
    let reports = readings.iter().map(report).collect();
    let topics = match readings.as_slice() {
        [only] if goal.is_none() => as_shown(&only.site.name, &only.site.items, None, 0),
        _ => merged(mined_sites(&readings)).await?,
    };
    Ok(MiningReport { goal, ontology: None, sites: reports, topics })
}

impl Engine {
    /// Runs [`Engine::mine`], or for a dry run [`preview`], as a job whose result is the report.
    pub async fn start_mining(&self, mining: Mining, dry_run: bool, wait: bool) -> Result<Job> {
        mining.check(&self.settings.mining)?;
        let job = self.start_job("mining", wait, move |engine, progress| async move {
            match dry_run {
                true => preview(mining, &engine.settings.mining, &progress).await,
                false => engine.mine(mining, &progress).await,
            }
        });
        job.await
    }

    /// Mines sites into their goal's ontology. A site that fails keeps what it gave last time.
    pub async fn mine(&self, mining: Mining, progress: &Progress) -> Result<MiningReport> {
        let goal = mining.goal.clone();
        let readings = mining.read(&self.settings.mining, &self.fetcher, progress).await?;
        if mined_sites(&readings).is_empty() {
            return Err(failure(&readings));
        }
        let title = || readings.iter().find_map(|reading| reading.title.clone().filter(|title| !title.is_empty()));
        let goal = goal
            .or_else(title)
            .ok_or_else(|| Error::Invalid("name a goal: no page has a title to stand in".to_owned()))?;
        progress.begin("Merging", 0);
        let (id, sites) = self.store_sites(&goal, readings.iter().map(|reading| &reading.site).collect()).await?;
        let mut reports: Vec<_> = readings.iter().map(report).collect();
        for report in reports.iter_mut().filter(|report| report.topics == 0) {
            if sites.iter().any(|site| site.name == report.source) {
                report.problem.get_or_insert_default().push_str("; its topics from the last run are kept");
            }
        }
        Ok(MiningReport { goal: Some(goal), ontology: Some(id), sites: reports, topics: merged(sites).await? })
    }
}

fn mined_sites(readings: &[Reading]) -> Vec<Site> {
    readings.iter().map(|reading| &reading.site).filter(|site| !site.items.is_empty()).cloned().collect()
}

fn failure(readings: &[Reading]) -> Error {
    let causes =
        readings.iter().map(|reading| format!("\n{}: {}", reading.site.name, reading.problems.join("; "))).join("");
    match readings {
        [] => Error::Upstream("the search provider found no sites".to_owned()),
        _ => Error::Upstream(format!("no site could be mined, so nothing has changed{causes}")),
    }
}

fn report(reading: &Reading) -> SiteReport {
    SiteReport {
        source: reading.site.name.clone(),
        pages: reading.pages,
        topics: Item::walk(&reading.site.items).count(),
        problem: Some(reading.problems.join("; ")).filter(|problem| !problem.is_empty()),
    }
}

fn as_shown(site: &str, items: &[Item], parent: Option<&str>, depth: usize) -> Vec<MinedTopic> {
    let with_children = |item: &Item| {
        let topic = MinedTopic::new(&item.label, parent, depth, &item.fields, vec![site.to_owned()]);
        std::iter::once(topic).chain(as_shown(site, &item.children, Some(&item.label), depth + 1))
    };
    items.iter().flat_map(with_children).collect()
}

async fn merged(sites: Vec<Site>) -> Result<Vec<MinedTopic>> {
    let graph =
        tokio::task::spawn_blocking(move || Ontology::new(sites::merge(&sites))).await.map_err(Error::internal)?;
    let topics = formats::rows(&graph).map(|row| {
        let (topic, parent) = (graph.topic(row.topic), row.parent.map(|parent| graph.topic(parent).label.as_str()));
        MinedTopic::new(&topic.label, parent, row.depth, &topic.fields, topic.sources.clone())
    });
    Ok(topics.collect())
}

impl MinedTopic {
    fn new(label: &str, parent: Option<&str>, depth: usize, fields: &[Field], sources: Vec<String>) -> Self {
        let lists = fields.iter().filter(|field| !field.choices.is_empty());
        Self {
            label: label.to_owned(),
            parent: parent.map(str::to_owned),
            depth,
            fields: fields.iter().map(|field| field.caption.clone()).collect(),
            choices: lists.map(|field| (field.caption.clone(), field.choices.clone())).collect(),
            sources,
        }
    }
}
