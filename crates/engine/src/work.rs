//! Running work off the async threads, and on one replica at a time.

use std::num::NonZero;
use std::sync::LazyLock;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;

use crate::{Engine, Error, Result};

/// How long a dead process keeps others from its work.
const LEASE: Duration = Duration::from_secs(12);
const RENEWAL: Duration = Duration::from_secs(3);
/// This many keep the cores busy while one long request cannot hold up the short ones.
const THREADS_PER_CORE: usize = 2;

/// A runtime used only for its blocking threads. They are few because each holds on to memory of its own.
static REQUEST_THREADS: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    let threads = THREADS_PER_CORE * std::thread::available_parallelism().map_or(1, NonZero::get);
    Builder::new_current_thread().max_blocking_threads(threads).thread_name("request").build()
});

impl Engine {
    /// Runs a request's computation on a worker thread, queueing while the cores are taken. It must not wait for I/O.
    pub(crate) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (engine, span, (reply, outcome)) = (self.clone(), tracing::Span::current(), oneshot::channel());
        REQUEST_THREADS.as_ref().map_err(Error::internal)?.spawn_blocking(move || {
            // A request that was dropped while it queued is not worked on.
            if !reply.is_closed() {
                drop(reply.send(span.in_scope(|| work(&engine))));
            }
        });
        outcome.await.map_err(|_| Error::internal("the request's work panicked"))?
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

/// Runs `work` in a task of its own, which finishes the job even if the request that asked for it is dropped.
pub(crate) fn to_completion(work: impl Future<Output = Result<()>> + Send + 'static) -> BoxFuture<'static, Result<()>> {
    async move { tokio::spawn(work).await.map_err(Error::internal)? }.boxed()
}

/// An unguessable id: 128 random bits in hexadecimal.
pub fn random_id() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}
