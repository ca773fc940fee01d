//! Background jobs. They are stored as they run, so that any replica can report on them.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use signpost_store::{Document, DocumentWrite, Write};
use tokio::sync::Semaphore;
use tracing::Instrument;
use utoipa::ToSchema;

use crate::{Engine, Error, Progress, Result, Step, random_id};

const KIND: &str = "job";
const MOST_RUNNING: usize = 8;
const MOST_KEPT: usize = 200;
const REPORT_EVERY: Duration = Duration::from_millis(500);
const POLL_EVERY: Duration = Duration::from_millis(25);
/// Longer than a write can wait behind a large import.
const SILENCE_OF_THE_DEAD: SignedDuration = SignedDuration::from_secs(90);

/// An import, a mining run or a training, under way or ended.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Job {
    pub id: String,
    #[schema(example = "import")]
    pub kind: String,
    pub state: JobState,
    pub progress: Step,
    /// What a job that succeeded has to say. Its shape depends on the kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<serde_json::Value>,
    /// Why a job failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    pub started: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    pub updated: Timestamp,
}

/// Whether a job has ended, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Running,
    Succeeded,
    Failed,
}

pub(crate) struct State {
    places: Arc<Semaphore>,
}

impl Default for State {
    fn default() -> Self {
        Self { places: Arc::new(Semaphore::new(MOST_RUNNING)) }
    }
}

impl Engine {
    /// Starts work in the background. With `wait` the reply is the ended job, and otherwise the running one.
    pub async fn start_job<T, F>(&self, kind: &str, wait: bool, work: impl FnOnce(Engine, Progress) -> F) -> Result<Job>
    where
        T: Serialize,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let busy = |_| Error::Busy(format!("{MOST_RUNNING} jobs are already running"));
        let place = self.jobs.places.clone().try_acquire_owned().map_err(busy)?;
        let (id, kind, now, state) = (random_id(), kind.to_owned(), Timestamp::now(), JobState::Running);
        let job =
            Job { id, kind, state, progress: Step::default(), result: None, error: None, started: now, updated: now };
        self.save_job(&job).await?;
        let progress = Progress::default();
        let work = work(self.clone(), progress.clone());
        let work = async move { serde_json::to_value(work.await?).map_err(Error::internal) };
        let work = tokio::spawn(work.instrument(tracing::info_span!("job", id = job.id, kind = job.kind)));
        let (engine, running) = (self.clone(), job.clone());
        let watcher = tokio::spawn(async move {
            let _held = place;
            engine.watch(running, progress, work).await
        });
        if wait { watcher.await.map_err(Error::internal) } else { Ok(job) }
    }

    async fn watch(
        &self,
        mut job: Job,
        progress: Progress,
        mut work: tokio::task::JoinHandle<Result<serde_json::Value>>,
    ) -> Job {
        while job.state == JobState::Running {
            if let Ok(ended) = tokio::time::timeout(REPORT_EVERY, &mut work).await {
                match ended.map_err(Error::internal).flatten() {
                    Ok(result) => (job.state, job.result) = (JobState::Succeeded, Some(result)),
                    Err(error) => (job.state, job.error) = (JobState::Failed, Some(error.to_string())),
                }
            }
            (job.progress, job.updated) = (progress.step(), Timestamp::now());
            if let Err(error) = self.save_job(&job).await {
                tracing::warn!(job = job.id, %error, "could not store a job's progress");
            }
        }
        tracing::info!(job = job.id, kind = job.kind, state = ?job.state, error = job.error, "job ended");
        job
    }

    async fn save_job(&self, job: &Job) -> Result<()> {
        Ok(self.store.put(DocumentWrite::json(KIND, &job.id, job)?).await?)
    }

    /// One job.
    pub async fn job(&self, id: &str) -> Result<Job> {
        let document = self.store.document(KIND, id).await?;
        read(&document.ok_or_else(|| Error::NotFound(format!("there is no job with the id {id:?}")))?)
    }

    /// The job once it has ended, whichever process runs it.
    pub async fn ended_job(&self, id: &str) -> Result<Job> {
        loop {
            match self.job(id).await? {
                job if job.state == JobState::Running => tokio::time::sleep(POLL_EVERY).await,
                job => return Ok(job),
            }
        }
    }

    /// Recent jobs, newest first.
    pub async fn list_jobs(&self) -> Result<Vec<Job>> {
        let mut jobs = self.store.documents(KIND).await?.iter().map(read).collect::<Result<Vec<_>>>()?;
        jobs.sort_by_key(|job| std::cmp::Reverse(job.started));
        Ok(jobs)
    }

    pub(crate) async fn forget_old_jobs(&self) -> Result<()> {
        let old = self.list_jobs().await?.into_iter().filter(|job| job.state != JobState::Running).skip(MOST_KEPT);
        let deletions: Vec<_> = old.map(|job| Write::Document(DocumentWrite::delete(KIND, &job.id))).collect();
        if !deletions.is_empty() {
            self.store.commit(deletions).await?;
        }
        Ok(())
    }
}

fn read(document: &Document) -> Result<Job> {
    let mut job: Job = document.json()?;
    if job.state == JobState::Running && Timestamp::now().duration_since(job.updated) > SILENCE_OF_THE_DEAD {
        (job.state, job.error) = (JobState::Failed, Some("the process that ran it stopped".to_owned()));
    }
    Ok(job)
}
