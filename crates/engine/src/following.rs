//! Keeping each area's counts in step with the event log and the documents.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use parking_lot::{RwLock, RwLockReadGuard};
use signpost_store::{DocumentChange, LoggedEvent};
use tokio::sync::Mutex;

use crate::{Engine, Result, work};

const EVENTS_PER_PAGE: u32 = 10_000;

/// News from the database, whichever process wrote it. Followers hear it in order and one change at a time.
#[derive(Clone)]
pub(crate) enum Change {
    /// Start over. All documents and then the whole log follow. This comes first, and after each erasure.
    Reset,
    /// The whole log has been heard since the last reset.
    Recounted,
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

/// Something counted from the log. While it is counted afresh, readers go on seeing the last whole count.
#[derive(Default)]
pub(crate) struct Counts<T> {
    serving: RwLock<T>,
    recount: parking_lot::Mutex<Option<T>>,
}

impl<T: Default + Send + 'static> Counts<T> {
    /// The count that replies use.
    pub fn read(&self) -> RwLockReadGuard<'_, T> {
        self.serving.read()
    }

    /// Adds to the recount if one is under way, and otherwise to the count that replies use.
    pub fn add(&self, add: impl FnOnce(&mut T)) {
        match &mut *self.recount.lock() {
            Some(recount) => add(recount),
            None => add(&mut self.serving.write()),
        }
    }

    /// Begins or ends a recount, if that is what the change calls for.
    pub fn follow(&self, change: &Change) {
        let replaced = match change {
            Change::Reset => self.recount.lock().replace(T::default()),
            Change::Recounted => {
                self.recount.lock().take().map(|whole| std::mem::replace(&mut *self.serving.write(), whole))
            }
            Change::Documents(_) | Change::Events(_) => return,
        };
        tokio::task::spawn_blocking(move || drop(replaced));
    }
}

/// How far the followers have heard, or nothing if they must start over.
#[derive(Default)]
pub(crate) struct State(Mutex<Option<Heard>>);

#[derive(Clone, Copy, Default)]
struct Heard {
    documents: i64,
    events: i64,
    erasures: i64,
    recounted: bool,
}

impl Engine {
    /// Makes every event and document stored so far count in the next reply. A follower must not call it.
    pub(crate) fn catch_up(&self) -> BoxFuture<'static, Result<()>> {
        let engine = self.clone();
        work::to_completion(async move { engine.follow().await })
    }

    async fn follow(&self) -> Result<()> {
        if !self.is_loaded() {
            return Ok(());
        }
        let mut heard = self.following.0.lock().await;
        let now = self.store.clock().await?;
        let mut at = match *heard {
            Some(at) if at.erasures == now.erasures => at,
            _ => self.tell(&mut heard, Change::Reset, Heard { erasures: now.erasures, ..Heard::default() }).await?,
        };
        if at.documents < now.documents {
            let changes = Change::Documents(self.store.document_changes(at.documents).await?.into());
            at = self.tell(&mut heard, changes, Heard { documents: now.documents, ..at }).await?;
        }
        let page_after = async |sequence: i64| match sequence < now.events {
            true => self.store.events(sequence, EVENTS_PER_PAGE).await,
            false => Ok(Vec::new()),
        };
        let mut page = page_after(at.events).await?;
        while at.events < now.events {
            let events = page.last().map_or(now.events, |last| last.sequence);
            let telling = self.tell(&mut heard, Change::Events(page.into()), Heard { events, ..at });
            let (told, next) = tokio::join!(telling, page_after(events));
            (at, page) = (told?, next?);
        }
        if !at.recounted {
            self.tell(&mut heard, Change::Recounted, Heard { recounted: true, ..at }).await?;
        }
        Ok(())
    }

    /// Clears `heard` first: if one follower fails after another has counted the change, all must start over.
    async fn tell(&self, heard: &mut Option<Heard>, change: Change, after: Heard) -> Result<Heard> {
        *heard = None;
        crate::keys::follow(self, &change).await?;
        crate::concepts::follow(self, &change).await?;
        crate::training::follow(self, &change).await?;
        crate::history::follow(self, &change).await?;
        crate::finding::follow(self, &change).await?;
        crate::personal::follow(self, &change).await?;
        crate::dialogs::follow(self, &change).await?;
        Ok(*heard.insert(after))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn readers_never_see_part_of_a_recount() {
        let counts = Counts::<u32>::default();
        counts.add(|count| *count += 3);
        for _interrupted_and_then_whole in 0..2 {
            counts.follow(&Change::Reset);
            counts.add(|count| *count += 2);
            assert_eq!(*counts.read(), 3);
        }
        counts.follow(&Change::Recounted);
        assert_eq!(*counts.read(), 2);
    }
}
