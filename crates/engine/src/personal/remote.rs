//! An attribute that another server holds.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use signpost_catalog::{Catalog, Slot};
use signpost_fetch::{Method, Policy, Reach, Request};
use signpost_learning::preferences::top_k::{LARGEST_BLOCK, Source};
use signpost_learning::preferences::{Observed, Order, Scale, Stretch};

use super::{AttributeBlock, AttributeDescription, AttributeRow, BlockRequest, SourceSettings, ValuesRequest};
use crate::Engine;

/// One request's connection to a source. It blocks, so it is for worker threads only.
pub(super) struct Remote<'a> {
    link: Link<'a>,
    catalog: &'a Catalog,
    scale: Arc<Scale>,
    random_access: bool,
}

struct Link<'a> {
    engine: &'a Engine,
    name: &'a str,
    settings: &'a SourceSettings,
    /// What is left of the time that the request may wait for this source.
    patience: Duration,
}

impl<'a> Remote<'a> {
    /// Asks the source to describe its attribute.
    pub fn open(
        engine: &'a Engine,
        catalog: &'a Catalog,
        name: &'a str,
        settings: &'a SourceSettings,
    ) -> Result<Self, String> {
        let patience = Duration::from_millis(engine.settings.personal.source_milliseconds.into());
        let mut link = Link { engine, name, settings, patience };
        let AttributeDescription { scale, random_access } = link.send(Request::get(&settings.url))?;
        if !scale.is_sound() {
            return Err(link.failure("its scale is not valid"));
        }
        Ok(Self { link, catalog, scale: Arc::new(scale), random_access: random_access && !settings.sorted_only })
    }

    /// The values of the graded services. Without random access that takes a scan, so they are kept for a while.
    pub fn observe(&mut self, slots: &[Slot]) -> Result<Observed, String> {
        let (cache, key) = (&self.link.engine.personal.remote_values, (self.link.name.to_owned(), slots.to_vec()));
        if let Some(known) = cache.get(&key).filter(|known| known.scale == self.scale) {
            return Ok(known);
        }
        let values = self.values(slots).unwrap_or_else(|| self.scan_for(slots))?;
        let observed = Observed { attribute: key.0.clone(), scale: self.scale.clone(), values };
        cache.insert(key, observed.clone());
        Ok(observed)
    }

    fn scan_for(&mut self, slots: &[Slot]) -> Result<Vec<Option<f64>>, String> {
        let mut found: FxHashMap<Slot, Option<f64>> = slots.iter().map(|slot| (*slot, None)).collect();
        let (mut offset, mut ended) = (0, false);
        while !ended && found.values().any(Option::is_none) {
            let rows = self.block(&Stretch::default(), offset, LARGEST_BLOCK)?;
            (offset, ended) = (offset + rows.len(), rows.len() < LARGEST_BLOCK);
            for (slot, value) in rows.into_iter().filter_map(|(slot, value)| Some((slot?, value))) {
                found.entry(slot).and_modify(|known| *known = Some(value));
            }
        }
        Ok(slots.iter().map(|slot| found[slot]).collect())
    }

    fn rows(&mut self, route: &str, body: &impl Serialize) -> Result<Vec<AttributeRow>, String> {
        let address = format!("{}/{route}", self.link.settings.url.trim_end_matches('/'));
        let AttributeBlock { rows } =
            self.link.send(Request::new(Method::POST, address).and_then(|post| post.json(body)))?;
        match rows.iter().all(|row| self.scale.holds(row.value)) {
            true => Ok(rows),
            false => Err(self.link.failure("it sent a value that is not on its scale")),
        }
    }
}

impl Source for Remote<'_> {
    fn block(&mut self, stretch: &Stretch, offset: usize, limit: usize) -> Result<Vec<(Option<Slot>, f64)>, String> {
        let rows = self.rows("sorted", &BlockRequest { stretch: *stretch, offset, limit: Some(limit) })?;
        let in_order = rows.is_sorted_by(|earlier, later| match stretch.order {
            Order::Ascending => earlier.value <= later.value,
            Order::Descending => earlier.value >= later.value,
        });
        if !in_order || rows.len() > limit || !rows.iter().all(|row| stretch.holds(row.value)) {
            return Err(self.link.failure("its rows are not the ones asked for, in order"));
        }
        Ok(rows.iter().map(|row| (self.catalog.find(&row.service).map(|entry| entry.slot), row.value)).collect())
    }

    fn values(&mut self, slots: &[Slot]) -> Option<Result<Vec<Option<f64>>, String>> {
        self.random_access.then(|| {
            let entries = slots.iter().map(|slot| self.catalog.get(*slot)).collect_vec();
            let ids = entries.iter().flatten().map(|entry| entry.service.id.clone()).sorted().collect_vec();
            let mut known = FxHashMap::default();
            for services in ids.chunks(LARGEST_BLOCK) {
                let rows = self.rows("values", &ValuesRequest { services: services.to_vec() })?;
                known.extend(rows.into_iter().map(|row| (row.service, row.value)));
            }
            Ok(entries.into_iter().map(|entry| known.get(&entry?.service.id).copied()).collect())
        })
    }
}

impl Link<'_> {
    fn send<T: DeserializeOwned>(&mut self, request: signpost_fetch::Result<Request>) -> Result<T, String> {
        // The operator wrote this address in the settings, so it may well be a private one.
        let policy = Policy { reach: Reach::Anywhere, timeout: self.patience, max_redirects: 0, ..Policy::default() };
        let exchange = async {
            let request = match &self.settings.key {
                Some(key) => request?.header("authorization", &format!("Bearer {}", key.expose()))?,
                None => request?,
            };
            self.engine.fetcher.send(request, &policy).await?.json()
        };
        let started = Instant::now();
        let reply = tokio::runtime::Handle::current().block_on(exchange);
        self.patience = self.patience.saturating_sub(started.elapsed());
        reply.map_err(|error| {
            tracing::warn!(source = self.name, %error, "an attribute source failed");
            // The address and the reply are for the operator's log, not for every caller.
            self.failure(if self.patience.is_zero() { "it did not answer in time" } else { "it gave no usable answer" })
        })
    }

    fn failure(&self, cause: &str) -> String {
        format!("{} is unavailable: {cause}", self.name)
    }
}
