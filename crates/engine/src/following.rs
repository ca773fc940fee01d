//! Keeping each area's counts in step with the event log and the documents.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use signpost_store::{Clock, DocumentChange, LoggedEvent};
use tokio::sync::Mutex;

use crate::{Engine, Error, Result};

const EVENTS_PER_PAGE: u32 = 10_000;

/// News from the database, whichever process wrote it. Followers hear it in order and one change at a time.
#[derive(Clone)]
pub(crate) enum Change {
    /// Forget everything. All documents and then the whole log follow. This comes first, and after each erasure.
    Reset,
    /// These documents were written or deleted.
    Documents(Arc<[DocumentChange]>),
    /// These events joined the log.
    Events(Arc<[LoggedEvent]>),
}

impl Change {
    /// Whether what was read from documents of this kind is out of date.
    pub fn touches(&self, kind: &str) -> bool {
        matches!(self, Self::Reset) || self.keys(kind).next().is_some()
    }

    /// The keys of the changed documents of this kind.
    pub fn keys(&self, kind: &str) -> impl Iterator<Item = &str> {
        let changes: &[DocumentChange] = if let Self::Documents(changes) = self { changes } else { &[] };
        changes.iter().filter(move |change| change.kind == kind).map(|change| change.key.as_str())
    }
}

/// How far the followers have heard, or nothing if they must start over.
#[derive(Default)]
pub(crate) struct State(Mutex<Option<Clock>>);

impl Engine {
    /// Makes every event and document stored so far count in the next reply. A follower must not call it.
    pub(crate) fn catch_up(&self) -> BoxFuture<'static, Result<()>> {
        let engine = self.clone();
        // Its own task finishes the job even if the request that asked for it is dropped.
        async move { tokio::spawn(async move { engine.follow().await }).await.map_err(Error::internal)? }.boxed()
    }

    async fn follow(&self) -> Result<()> {
        if !self.is_loaded() {
            return Ok(());
        }
        let mut heard = self.following.0.lock().await;
        let now = self.store.clock().await?;
        let mut at = match *heard {
            Some(at) if at.erasures == now.erasures => at,
            _ => {
                self.tell(&mut heard, Change::Reset).await?;
                let mut start = Clock::default();
                start.erasures = now.erasures;
                *heard.insert(start)
            }
        };
        if at.documents < now.documents {
            let changes = self.store.document_changes(at.documents).await?;
            self.tell(&mut heard, Change::Documents(changes.into())).await?;
            at.documents = now.documents;
            *heard = Some(at);
        }
        while at.events < now.events {
            let events = self.store.events(at.events, EVENTS_PER_PAGE).await?;
            at.events = events.last().map_or(now.events, |last| last.sequence);
            self.tell(&mut heard, Change::Events(events.into())).await?;
            *heard = Some(at);
        }
        Ok(())
    }

    /// Clears `heard` first: if one follower fails after another has counted the change, all must start over.
    async fn tell(&self, heard: &mut Option<Clock>, change: Change) -> Result<()> {
        *heard = None;
        crate::keys::follow(self, &change).await?;
        crate::concepts::follow(self, &change).await?;
        crate::training::follow(self, &change).await?;
        crate::history::follow(self, &change).await?;
        crate::finding::follow(self, &change).await?;
        crate::personal::follow(self, &change).await?;
        crate::dialogs::follow(self, &change).await
    }
}
