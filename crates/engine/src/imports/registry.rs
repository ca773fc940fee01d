//! An MCP registry: paged, and after the first import asked only for what changed.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;
use signpost_catalog::formats::{self, RegistryStatus};

use super::downloads::{Remote, failed};
use super::gathering::{Content, File, Gathered, Gatherer};
use crate::{Engine, Error, Result};

const PAGE_SIZE: &str = "100";
const MOST_PAGES: usize = 5_000;
/// Changes are asked for from this long before the last import, in case the two clocks differ.
const OVERLAP: SignedDuration = SignedDuration::from_mins(10);

#[derive(Deserialize)]
struct Page {
    servers: Option<Vec<Value>>,
    #[serde(default)]
    metadata: Value,
}

pub(super) async fn gather(remote: &Remote<'_>, since: Option<Timestamp>, gatherer: Arc<Gatherer>) -> Result<Gathered> {
    gatherer.progress.begin("Downloading", 0);
    let since = since.and_then(|since| since.checked_sub(OVERLAP).ok()).map(|since| format!("{since:.0}"));
    let (mut files, mut cursors, mut cursor) = (BTreeMap::new(), HashSet::new(), None);
    loop {
        let Page { servers, metadata } = page(remote, since.as_deref(), cursor.as_deref()).await?;
        let gatherer = gatherer.clone();
        let read = move |_: &Engine| {
            Ok(servers.into_iter().flatten().filter_map(|record| entry(record, &gatherer)).collect::<Vec<_>>())
        };
        files.extend(remote.engine.in_background(read).await?);
        cursor = metadata["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()).map(str::to_owned);
        match &cursor {
            None => break,
            Some(cursor) if cursors.insert(cursor.clone()) && cursors.len() < MOST_PAGES => {}
            Some(_) => {
                return Err(Error::Upstream(format!("the registry's pages repeat, or are more than {MOST_PAGES}")));
            }
        }
    }
    // No news is usual, but a registry that has lost everything sounds the same.
    let is_empty = files.is_empty()
        && (since.is_none() || page(remote, None, None).await?.servers.is_none_or(|servers| servers.is_empty()));
    let files = files.into_iter().map(|(path, content)| File { path, content }).collect();
    Ok(Gathered { files, changes_only: since.is_some() && !is_empty })
}

async fn page(remote: &Remote<'_>, since: Option<&str>, cursor: Option<&str>) -> Result<Page> {
    let mut address = remote.address.clone();
    if !address.path().ends_with("/servers") {
        address.set_path(&format!("{}/v0.1/servers", address.path().trim_end_matches('/')));
    }
    let query = [("limit", Some(PAGE_SIZE)), ("version", Some("latest")), ("updated_since", since), ("cursor", cursor)];
    address.query_pairs_mut().extend_pairs(query.iter().filter_map(|(name, value)| Some((name, (*value)?))));
    let page: Value = remote.get(&address).await?.json().map_err(failed)?;
    let page = page.get("servers").is_some().then(|| serde_json::from_value(page).ok()).flatten();
    page.ok_or_else(|| Error::Upstream("the registry's reply has no list of `servers`".to_owned()))
}

/// A server's name and what its record says. A registry that ignores `version=latest` lists old versions too.
fn entry(record: Value, gatherer: &Gatherer) -> Option<(String, Content)> {
    gatherer.progress.advance(1);
    let name = record.get("server").unwrap_or(&record)["name"].as_str()?.to_owned();
    let content = match RegistryStatus::of(&record) {
        RegistryStatus::Superseded => return None,
        RegistryStatus::Deleted => Content::Withdrawn,
        RegistryStatus::Active | RegistryStatus::Deprecated => {
            match gatherer.new_fingerprint(&name, record.to_string().as_bytes()) {
                None => Content::Unchanged,
                fingerprint => Content::of(formats::read_value(record, &gatherer.input(&name, &[])), fingerprint),
            }
        }
    };
    Some((name, content))
}
