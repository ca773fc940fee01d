//! What the stored dialogs tell an operator: how they end, where people give up, and what the catalog lacks.

mod outcomes;
mod unmet;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use crate::dialogs::Summary;
use crate::{Engine, Result, limits};

pub use outcomes::{Day, Outcomes, StumblingBlock, Taps};
pub use unmet::UnmetGoal;

const DEFAULT_DAYS: usize = 7;
const MOST_DAYS: usize = 366;
/// Bounds the time and memory of one report.
const MOST_DIALOGS: u32 = 20_000;

/// A report on recent dialogs.
#[derive(Debug, Serialize, ToSchema)]
pub struct Insights {
    #[serde(flatten)]
    pub outcomes: Outcomes,
    /// Goals that found nothing or only weak matches, grouped by meaning, commonest first.
    pub unmet: Vec<UnmetGoal>,
    /// True when the period holds more dialogs than one report reads, so that only the latest are counted.
    pub truncated: bool,
}

impl Engine {
    /// Reports on the dialogs of the last `days` days, leaving out private ones.
    pub async fn insights(&self, days: Option<usize>) -> Result<Insights> {
        let period = SignedDuration::from_hours(24 * limits::count("days", days, DEFAULT_DAYS, MOST_DAYS)? as i64);
        let now = Timestamp::now();
        let mut stored = self.store.recent_dialogs(MOST_DIALOGS).await?;
        stored.retain(|(touched, _)| now.duration_since(*touched) <= period);
        self.compute(move |_| {
            let truncated = stored.len() == MOST_DIALOGS as usize;
            let dialogs: Vec<_> =
                stored.into_iter().filter_map(|(touched, dialog)| Some((touched, Summary::read(&dialog)?))).collect();
            let unmet = unmet::group(dialogs.iter().map(|(_, dialog)| dialog));
            Ok(Insights { outcomes: Outcomes::tally(&dialogs, now), unmet, truncated })
        })
        .await
    }
}
