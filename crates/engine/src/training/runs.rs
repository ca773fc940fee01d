//! When training runs, one run at a time, and how its result is published.

use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use super::versions::Registry;
use super::{Outcome, Part, Settings};
use crate::{Engine, Error, Job, Progress, Result};

/// The kind of the job, and the name of the lease that keeps replicas from training at once.
const TRAINING: &str = "training";
const RETRY_EVERY: Duration = Duration::from_millis(200);
/// Keeps a training that is owed, and that fails, from starting again at once.
const OWED_PAUSE: Duration = Duration::from_secs(10);
/// A log that has grown by one part in this many is retrained at once, and one that has grown less after a day.
const GROWTH: i64 = 10;
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// What a training did.
#[derive(Debug, Serialize, ToSchema)]
pub struct TrainingReport {
    /// The version that it stored, unless there was too little data for any model.
    pub version: Option<u32>,
    /// Whether that version now serves.
    pub promoted: bool,
    pub message: String,
    pub parts: Vec<Part>,
}

impl Engine {
    /// Retrains in the background. The job's result is a [`TrainingReport`].
    pub async fn start_training(&self, wait: bool) -> Result<Job> {
        self.start_job(TRAINING, wait, |engine, progress| async move { engine.train(&progress).await }).await
    }

    /// Retrains every model that has data, after any training that is under way. It needs the catalog loaded.
    pub async fn train(&self, progress: &Progress) -> Result<TrainingReport> {
        loop {
            if let Some(report) = self.exclusively(TRAINING, self.train_until_published(progress)).await? {
                return Ok(report);
            }
            progress.begin("Waiting for another training", 0);
            tokio::time::sleep(RETRY_EVERY).await;
        }
    }

    /// Starts the training that an erasure calls for. If too many jobs are running, the schedule starts it later.
    pub(crate) async fn start_owed_training(&self, wait: bool) -> Result<Option<Job>> {
        *self.training.rested_since.lock() = Instant::now();
        match self.start_training(wait).await {
            Err(Error::Busy(_)) => Ok(None),
            job => job.map(Some),
        }
    }

    async fn train_until_published(&self, progress: &Progress) -> Result<TrainingReport> {
        loop {
            if let Some(report) = self.train_once(progress).await? {
                self.catch_up().await?;
                return Ok(report);
            }
        }
    }

    /// Publishes nothing if a user was erased, or another version began to serve, while it trained.
    async fn train_once(&self, progress: &Progress) -> Result<Option<TrainingReport>> {
        let began = self.registry().await?;
        let (current, checked) = (self.models_of(began.serving()).await?, !began.training_owed);
        let (snapshot, logs) = self.read_logs(progress).await?;
        let (events, progress) = (logs.through, progress.clone());
        let (models, parts) = self
            .in_background(move |engine| {
                let proposal = engine.propose(&snapshot, logs, &current, checked, &progress);
                let models = if any_is(&proposal.parts, Outcome::Trained) { proposal.accepted } else { proposal.every };
                Ok((postcard::to_stdvec(&models).map_err(Error::internal)?, proposal.parts))
            })
            .await?;
        let promoted = any_is(&parts, Outcome::Trained);
        let publish = |registry: &mut Registry| {
            if (registry.erasures, registry.serving()) != (began.erasures, began.serving()) {
                return Ok((None, Vec::new()));
            }
            (registry.last_training, registry.training_owed) = (Some((events, Timestamp::now())), false);
            let most = self.settings.training.versions_kept;
            let added = (promoted || any_is(&parts, Outcome::Worse))
                .then(|| registry.add(models.clone(), parts.clone(), events, promoted, most));
            let (version, write) = added.unzip();
            let report =
                TrainingReport { version, promoted, message: verdict(version, promoted), parts: parts.clone() };
            Ok((Some(report), write.into_iter().collect()))
        };
        Ok(self.edit_registry(publish).await?.0)
    }

    async fn is_training_due(&self) -> Result<bool> {
        let rested = self.training.rested_since.lock().elapsed();
        let settings = &self.settings.training;
        let has_rested = settings.automatic && rested.as_secs_f64() >= settings.pause_minutes * 60.0;
        if rested < OWED_PAUSE && !has_rested {
            return Ok(false);
        }
        let registry = self.registry().await?;
        Ok(registry.training_owed
            || has_rested
                && has_grown(settings, registry.last_training, self.store.clock().await?.events, Timestamp::now()))
    }
}

/// Called every second on each serving replica.
pub(crate) async fn run_due(engine: Engine) -> Result<()> {
    if !engine.is_training_due().await? {
        return Ok(());
    }
    let train = async {
        // Another replica may have just done it.
        if engine.is_training_due().await? {
            let work = |engine: Engine, progress| async move { engine.train_until_published(&progress).await };
            engine.start_job(TRAINING, true, work).await?;
        }
        Ok(())
    };
    let outcome = engine.exclusively(TRAINING, train).await;
    *engine.training.rested_since.lock() = Instant::now();
    outcome.map(drop)
}

fn has_grown(settings: &Settings, last_training: Option<(i64, Timestamp)>, events: i64, now: Timestamp) -> bool {
    let (trained_on, trained_at) = last_training.unwrap_or_default();
    let (new, age) = (events - trained_on, now.duration_since(trained_at));
    new >= i64::from(settings.new_events.max(1))
        && age.as_secs_f64() >= settings.pause_minutes * 60.0
        && (new >= trained_on / GROWTH || age >= DAY)
}

fn any_is(parts: &[Part], outcome: Outcome) -> bool {
    parts.iter().any(|part| part.outcome == outcome)
}

fn verdict(version: Option<u32>, promoted: bool) -> String {
    match version {
        Some(version) if promoted => format!("Version {version} serves."),
        Some(version) => format!("Version {version} did worse on the latest events, so the current models stay."),
        None => "There is too little data to train on, so the current models stay.".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retraining_waits_for_enough_new_events_and_for_a_pause() {
        let now = Timestamp::now();
        let due = |trained_on, hours_ago, events| {
            let last = Some((trained_on, now - SignedDuration::from_hours(hours_ago)));
            has_grown(&Settings::default(), last, events, now)
        };
        assert!(has_grown(&Settings::default(), None, 200, now));
        assert!(!due(1_000, 48, 1_199), "too few are new");
        assert!(!due(1_000, 0, 5_000), "it has only just trained");
        assert!(due(100_000, 1, 110_000), "it grew by a tenth");
        assert!(!due(100_000, 1, 101_000));
        assert!(due(100_000, 25, 101_000), "slow growth is picked up daily");
    }
}
