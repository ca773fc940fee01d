//! The event log, and what is counted from it.

mod events;
mod steering;
mod suggestions;
mod users;

use serde::Deserialize;
pub use signpost_dialog::Question;
use signpost_learning::history::{History, Pick};
use signpost_learning::questions::Trail;
use signpost_store::LoggedEvent;

pub(crate) use self::events::Choice;
pub use self::events::{EventReceipt, MOST_EVENTS, Refusal};
pub(crate) use self::steering::weigh;
pub use self::suggestions::SuggestedService;
pub use self::users::{Erasure, UserData};
use crate::{Change, Counts, Engine, Result, Snapshot};

#[derive(Default)]
pub(crate) struct State {
    counts: Counts<History>,
}

pub(crate) async fn follow(engine: &Engine, change: &Change) -> Result<()> {
    engine.history.counts.follow(change);
    match change {
        Change::Reset | Change::Recounted | Change::Documents(_) => Ok(()),
        Change::Events(events) => {
            let known = engine.snapshot().catalog.slot_count();
            // Another process may have imported a service and logged its use since the last snapshot.
            if events.iter().any(|logged| logged.slot.is_some_and(|slot| slot as usize >= known)) {
                engine.refresh_snapshot().await?;
            }
            let events = events.clone();
            engine
                .in_background(move |engine| {
                    count(engine, &events);
                    Ok(())
                })
                .await
        }
    }
}

fn count(engine: &Engine, events: &[LoggedEvent]) {
    let snapshot = engine.snapshot();
    let mut picks: Vec<_> = events.iter().filter_map(|logged| Some((logged, pick_of(logged, &snapshot)?.0))).collect();
    picks.sort_by_key(|(_, pick)| pick.second());
    for (logged, pick) in picks {
        engine.history.counts.add(|history| history.record(&logged.event.user, logged.anonymous, pick));
    }
}

/// The pick that an event reports and the dialog that led to it, if it names a service.
pub(crate) fn pick_of(logged: &LoggedEvent, snapshot: &Snapshot) -> Option<(Pick, Trail)> {
    let trail = Option::<Trail>::deserialize(&logged.detail).ok().flatten().unwrap_or_default();
    Some((Pick::new(&logged.event, logged.slot?, &trail, &snapshot.catalog, &snapshot.ontology), trail))
}
