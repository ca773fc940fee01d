//! A directory of OpenAPI documents, listed as APIs.guru lists its own. Each API's preferred version is read.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use serde_json::Value;
use signpost_catalog::formats::{self, Input, Unreadable};

use super::downloads::{Remote, failed};
use super::gathering::{Content, File, Gathered, Gatherer};
use crate::{Engine, Error, Result};

const DOWNLOADS_AT_ONCE: usize = 4;

/// An API as the directory lists it.
struct Listed {
    key: String,
    address: String,
    updated: String,
}

pub(super) async fn gather(remote: &Remote<'_>, gatherer: Arc<Gatherer>) -> Result<Gathered> {
    gatherer.progress.begin("Listing", 0);
    let list = remote.get(&remote.address).await?;
    let listed = remote.engine.in_background(move |_| listed(&list.json().map_err(failed)?)).await?;
    gatherer.progress.begin("Downloading", listed.len() as u64);
    let files = listed.into_iter().map(|api| {
        let gatherer = gatherer.clone();
        async move {
            let path = api.key.clone();
            let content = content(remote, api, gatherer.clone()).await;
            gatherer.progress.advance(1);
            File { path, content: content.unwrap_or_else(|error| Content::Unreadable(Unreadable::whole(error))) }
        }
    });
    Ok(Gathered::whole(stream::iter(files.collect::<Vec<_>>()).buffered(DOWNLOADS_AT_ONCE).collect().await))
}

fn listed(list: &Value) -> Result<Vec<Listed>> {
    let apis = list.as_object().filter(|apis| apis.values().all(|api| api["versions"].is_object()));
    let apis =
        apis.ok_or_else(|| Error::Upstream("the reply is not a list of APIs with their `versions`".to_owned()))?;
    let listed = |(key, api): (&String, &Value)| {
        let version = &api["versions"][api["preferred"].as_str().unwrap_or_default()];
        let text = |field: &str| version[field].as_str().unwrap_or_default().to_owned();
        Listed { key: key.clone(), address: text("swaggerUrl"), updated: text("updated") }
    };
    Ok(apis.iter().map(listed).collect())
}

async fn content(remote: &Remote<'_>, api: Listed, gatherer: Arc<Gatherer>) -> Result<Content> {
    let Some(fingerprint) = gatherer.new_fingerprint(&api.key, format!("{} {}", api.address, api.updated).as_bytes())
    else {
        return Ok(Content::Unchanged);
    };
    let address = remote.address.join(&api.address).ok().filter(|_| !api.address.is_empty());
    let address =
        address.ok_or_else(|| Error::Upstream("its preferred version has no valid `swaggerUrl`".to_owned()))?;
    let body = remote.get(&address).await?.body;
    let read = move |_: &Engine| {
        let mut reading = formats::read(&Input { path: address.path(), ..gatherer.input("", &body) });
        // The directory's key outlasts any change of title.
        for found in reading.iter_mut().flat_map(|reading| &mut reading.found) {
            (found.service.id, found.id_given) = (api.key.clone(), false);
        }
        Ok(Content::of(reading, (!api.updated.is_empty()).then_some(fingerprint)))
    };
    remote.engine.in_background(read).await
}
