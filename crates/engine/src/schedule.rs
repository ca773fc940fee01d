//! What a serving process does unasked: follow others' writes, embed, and run scheduled work.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use jiff::{SignedDuration, Timestamp};
use signpost_store::Write;
use tokio::task::JoinSet;

use crate::{Engine, Error, Progress, Result};

const FOLLOW_EVERY: Duration = Duration::from_millis(200);
const LOOK_FOR_WORK_EVERY: Duration = Duration::from_secs(1);
const PRUNE_EVERY: Duration = Duration::from_hours(1);
const SECONDS_PER_HOUR: f64 = 3600.0;

impl Engine {
    /// Starts the background work, which runs until the returned set is dropped.
    pub fn run_schedule(&self) -> JoinSet<()> {
        let mut tasks = JoinSet::new();
        self.repeat(&mut tasks, "following the log", FOLLOW_EVERY, |engine| engine.catch_up());
        self.repeat(&mut tasks, "following the catalog", FOLLOW_EVERY, |engine| engine.refresh_snapshot());
        self.repeat(&mut tasks, "embedding", FOLLOW_EVERY, |engine| async move {
            engine.embed_catalog(&Progress::default()).await
        });
        self.repeat(&mut tasks, "refreshing sources", LOOK_FOR_WORK_EVERY, crate::imports::run_due);
        self.repeat(&mut tasks, "retraining", LOOK_FOR_WORK_EVERY, crate::training::run_due);
        // A dialog should not outstay a short lifetime by much.
        let hours = (self.settings.retention.dialog_hours / 10.0).min(1.0);
        let pause = Duration::try_from_secs_f64(hours * SECONDS_PER_HOUR).unwrap_or_default().max(LOOK_FOR_WORK_EVERY);
        self.repeat(&mut tasks, "tidying", pause, |engine| async move {
            engine.exclusively("tidying", engine.tidy()).await.map(drop)
        });
        // The wait comes first: whoever removes a source and restarts may be about to import it again.
        self.repeat(&mut tasks, "pruning vectors", Duration::ZERO, |engine| async move {
            tokio::time::sleep(PRUNE_EVERY).await;
            engine.exclusively("pruning", engine.prune_vectors()).await.map(drop)
        });
        tasks
    }

    fn repeat<F>(&self, tasks: &mut JoinSet<()>, name: &'static str, pause: Duration, work: fn(Engine) -> F)
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let engine = self.clone();
        tasks.spawn(async move {
            let mut failing = false;
            loop {
                let outcome = AssertUnwindSafe(work(engine.clone())).catch_unwind().await;
                let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("it panicked")));
                // One line when it breaks and one when it mends, however long an outage lasts.
                match &outcome {
                    Err(error) if !failing => tracing::warn!(%error, "{name} failed, and will be tried again"),
                    Ok(()) if failing => tracing::info!("{name} works again"),
                    _ => {}
                }
                failing = outcome.is_err();
                tokio::time::sleep(pause).await;
            }
        });
    }

    async fn tidy(&self) -> Result<()> {
        let retention = &self.settings.retention;
        let history_hours = retention.history_days.map(|days| days * 24.0);
        // A dialog holds its goal, so it cannot outlive the history.
        let dialog_hours = retention.dialog_hours.min(history_hours.unwrap_or(f64::INFINITY));
        let dialogs = hours_ago(dialog_hours).map(Write::ExpireDialogs);
        let events = history_hours.and_then(hours_ago).map(Write::ExpireEvents);
        self.store.commit(dialogs.into_iter().chain(events).collect()).await?;
        self.forget_old_jobs().await
    }
}

/// A period that is not positive expires nothing, so a slip in the settings cannot empty the log.
fn hours_ago(hours: f64) -> Option<Timestamp> {
    let period =
        SignedDuration::try_from_secs_f64(hours * SECONDS_PER_HOUR).ok().filter(SignedDuration::is_positive)?;
    Timestamp::now().checked_sub(period).ok()
}
