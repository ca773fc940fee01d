//! Adding the events of usage logs to the history.

use std::collections::HashMap;

use signpost_catalog::Event;
use signpost_catalog::formats::Position;
use xxhash_rust::xxh3::xxh3_128;

use super::{Summary, Warning};
use crate::{Caller, Engine, Error, Progress, Result};

const EVENTS_PER_BATCH: usize = 1_000;

/// The events of one file.
pub(super) struct Log {
    pub file: String,
    pub positions: Vec<Position>,
    pub events: Vec<Event>,
}

impl Log {
    /// Gives each event that has no id one made from its content, so that importing a log twice counts it once.
    pub fn new(file: &str, events: Vec<(Position, Event)>) -> Result<Self> {
        let (positions, mut events): (Vec<_>, Vec<_>) = events.into_iter().unzip();
        let mut seen = HashMap::<u128, usize>::new();
        for event in events.iter_mut().filter(|event| event.id.is_none()) {
            // With a time it is the same event in any file; without one, only its file sets it apart.
            let setting = event.time.or(event.context.time).is_none().then_some(file);
            let hash = xxh3_128(&serde_json::to_vec(&(&event, setting)).map_err(Error::internal)?);
            let repeats = seen.entry(hash).and_modify(|count| *count += 1).or_default();
            event.id = Some(format!("log:{hash:032x}:{repeats}"));
        }
        Ok(Self { file: file.to_owned(), positions, events })
    }
}

impl Engine {
    pub(super) async fn record_log(&self, log: Log, summary: &mut Summary, progress: &Progress) -> Result<()> {
        let mut counts = summary.events.take().unwrap_or_default();
        if summary.dry_run {
            counts.stored += log.events.len();
        } else {
            self.load_catalog(progress).await?;
            progress.begin("Storing events", log.events.len() as u64);
            let mut events = log.events.into_iter().map(Ok);
            for positions in log.positions.chunks(EVENTS_PER_BATCH) {
                let receipt =
                    self.record_events(events.by_ref().take(positions.len()).collect(), &Caller::operator()).await?;
                counts.stored += receipt.stored;
                counts.repeated += receipt.repeated.len();
                counts.refused += receipt.refused.len();
                for refusal in receipt.refused {
                    summary.warn(Warning::new(
                        &log.file,
                        &positions[refusal.position],
                        format!("skipped: {}", refusal.reason),
                    ));
                }
                progress.advance(positions.len() as u64);
            }
        }
        summary.events = Some(counts);
        Ok(())
    }
}
