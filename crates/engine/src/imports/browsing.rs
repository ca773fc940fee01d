//! Looking through the catalog.

use std::io::Write;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Entry, Filter, Groups, Service, Values};
use utoipa::{IntoParams, ToSchema};

use super::sources::{MANUAL, Source};
use crate::{Caller, Engine, Result, limits};

const DEFAULT_LIMIT: usize = 25;
const LARGEST_LIMIT: usize = 100;
const MOST_RELATED: usize = 20;

/// Which services to list.
#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Browse {
    /// Words that the name or id must hold. To find by meaning, search instead.
    pub q: Option<String>,
    /// `Food` also takes `Food > Bakery`.
    pub category: Option<String>,
    pub tag: Option<String>,
    pub kind: Option<String>,
    pub source: Option<String>,
    /// How many services to pass over.
    pub offset: Option<u32>,
    /// The default is 25.
    #[param(minimum = 1, maximum = 100)]
    pub limit: Option<usize>,
}

/// A page of services, by name.
#[derive(Debug, Serialize, ToSchema)]
pub struct ServicePage {
    /// How many there are on all pages.
    pub total: usize,
    pub services: Vec<ServiceOutline>,
}

/// A service without its operations and attributes.
#[derive(Debug, Serialize, ToSchema)]
pub struct ServiceOutline {
    pub id: String,
    pub name: String,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub categories: Vec<String>,
    pub source: String,
    /// How many operations it has.
    pub operations: usize,
}

/// A service in full, with the services related to it.
#[derive(Debug, Serialize, ToSchema)]
pub struct ServiceDetails {
    #[serde(flatten)]
    pub service: Service,
    pub source: String,
    /// The other copies and versions of this API.
    pub copies: Vec<ServiceOutline>,
    /// The services that people chose in the same mission, the likeliest first.
    pub used_together: Vec<ServiceOutline>,
}

impl ServiceOutline {
    fn of(Entry { service, source, .. }: &Entry) -> Self {
        Self {
            id: service.id.clone(),
            name: service.name.clone(),
            description: service.description.clone(),
            url: service.url.clone(),
            provider: service.provider.clone(),
            kind: service.kind.clone(),
            version: service.version.clone(),
            categories: service.categories.clone(),
            source: source.to_string(),
            operations: service.operations.len(),
        }
    }
}

impl Engine {
    /// A page of the services that the caller may see.
    pub async fn browse(&self, browse: Browse, caller: &Caller) -> Result<ServicePage> {
        let (limit, groups) =
            (limits::count("limit", browse.limit, DEFAULT_LIMIT, LARGEST_LIMIT)?, caller.groups.clone());
        let wanted = browse.q.unwrap_or_default().to_lowercase();
        if !wanted.trim().is_empty() {
            limits::check_name("q", &wanted)?;
        }
        let values = |value: Option<String>| Values::Any(value.into_iter().filter(|value| !value.is_empty()).collect());
        let [category, tag, kind, source] = [browse.category, browse.tag, browse.kind, browse.source].map(values);
        let (filter, offset) =
            (Filter { category, tag, kind, source, ..Filter::default() }, browse.offset.unwrap_or(0) as usize);
        self.compute(move |engine| {
            let catalog = &engine.snapshot().catalog;
            let scope = catalog.scope(&groups, &filter);
            let (words, mut total) = (wanted.split_whitespace().collect_vec(), 0);
            let entries = scope.slots().filter_map(|slot| catalog.get(slot));
            let matching = entries.filter(|entry| holds_all(&entry.service, &words)).inspect(|_| total += 1);
            let first = matching.k_smallest_by(offset.min(catalog.len()) + limit, |one, other| {
                listing_key(&one.service).cmp(listing_key(&other.service))
            });
            Ok(ServicePage { services: first.skip(offset).map(|entry| ServiceOutline::of(entry)).collect(), total })
        })
        .await
    }

    /// One service that the caller may see.
    pub async fn service_details(&self, id: String, caller: &Caller) -> Result<ServiceDetails> {
        let groups = caller.groups.clone();
        self.compute(move |engine| {
            let snapshot = engine.snapshot();
            let (entry, scope) = (snapshot.service(&id, &groups)?, snapshot.visible(&groups));
            let mut service = entry.service.clone();
            // Which other groups there are is for the operator alone to know.
            if let Groups::Only(held) = &groups {
                service.groups.retain(|group| held.contains(group));
            }
            let copies = snapshot.catalog.copies(entry.slot, &scope).filter(|copy| copy.slot != entry.slot);
            Ok(ServiceDetails {
                service,
                source: entry.source.to_string(),
                copies: copies.take(MOST_RELATED).map(|copy| ServiceOutline::of(copy)).collect(),
                used_together: engine
                    .used_together(&snapshot, &scope, entry.slot)
                    .into_iter()
                    .map(ServiceOutline::of)
                    .collect(),
            })
        })
        .await
    }

    /// Writes the service records, one a line, as they stand at one moment. The inner result is the writer's.
    pub async fn export(&self, source: Option<&str>, mut output: impl Write + Send) -> Result<std::io::Result<()>> {
        if let Some(name) = source.filter(|name| *name != MANUAL) {
            self.stored_source(name).await?.ok_or_else(|| Source::unknown(name))?;
        }
        let mut written = Ok(());
        let print = |row: signpost_store::StoredService| {
            if let Some(json) =
                row.json.filter(|_| written.is_ok() && source.is_none_or(|source| source == &*row.source))
            {
                written = output.write_all(&json).and_then(|()| output.write_all(b"\n"));
            }
        };
        self.store.each_service(0, print).await?;
        Ok(written.and_then(|()| output.flush()))
    }
}

/// Whether the name or the id holds each of these lower-case words.
fn holds_all(service: &Service, words: &[&str]) -> bool {
    words.iter().all(|word| [&service.name, &service.id].iter().any(|text| text.to_lowercase().contains(word)))
}

/// It is read lazily, since most comparisons end at the first letter.
fn listing_key(service: &Service) -> impl Iterator<Item = char> {
    service.name.chars().chain(['\n']).chain(service.id.chars()).flat_map(char::to_lowercase)
}
