//! Running work off the async threads, and on one replica at a time.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::{Engine, Error, Result};

/// How long a dead process keeps others from its work.
const LEASE: Duration = Duration::from_secs(12);
const RENEWAL: Duration = Duration::from_secs(3);

pub(crate) struct State {
    cores: Arc<Semaphore>,
}

impl Default for State {
    fn default() -> Self {
        // Twice the cores keeps them busy while one long request cannot hold up the short ones.
        let permits = 2 * std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { cores: Arc::new(Semaphore::new(permits)) }
    }
}

impl Engine {
    /// Runs a request's computation on a worker thread, queueing while the cores are taken.
    pub(crate) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let permit = self.work.cores.clone().acquire_owned().await.map_err(Error::internal)?;
        self.in_background(move |engine| {
            let _held = permit;
            work(engine)
        })
        .await
    }

    /// Runs long or blocking work on a thread of its own, without taking a place from requests.
    pub(crate) async fn in_background<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (engine, span) = (self.clone(), tracing::Span::current());
        tokio::task::spawn_blocking(move || span.in_scope(|| work(&engine))).await.map_err(Error::internal)?
    }

    /// Runs `work` unless work of the same name is under way in any process, in which case it returns `None`.
    pub(crate) async fn exclusively<T>(&self, name: &str, work: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        let holder = random_id();
        if !self.store.lease(name, &holder, LEASE).await? {
            return Ok(None);
        }
        let lost = async {
            // A failed renewal is not a loss: nobody else can take the lease while the database is away.
            while self.store.lease(name, &holder, LEASE).await.unwrap_or(true) {
                tokio::time::sleep(RENEWAL).await;
            }
            Error::Conflict(format!("another process took over the work named {name:?}"))
        };
        let outcome = tokio::select! {
            biased;
            outcome = work => outcome,
            error = async { tokio::time::sleep(RENEWAL).await; lost.await } => Err(error),
        };
        // If this fails too, the lease runs out by itself.
        let _ = self.store.lease(name, &holder, Duration::ZERO).await;
        outcome.map(Some)
    }
}

/// An unguessable id: 128 random bits in hexadecimal.
pub fn random_id() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}
