//! The event log, which only erasure and retention shorten.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Event, Slot};
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::sql::{Session, Value};
use crate::{Clock, Result, Store};

/// An event with what the server knew when it arrived.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoggedEvent {
    /// Its place in the log, from 1. The store assigns it.
    #[serde(skip)]
    pub sequence: i64,
    /// The event, with its `time` filled in.
    pub event: Event,
    /// The slot of the event's service.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<Slot>,
    /// Whether the user is a visitor that no key vouches for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub anonymous: bool,
    /// What a dialog adds, such as the questions that were asked and answered.
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    pub detail: serde_json::Value,
    /// The embedding of the event's goal. It lives here so that it is erased with the text.
    #[serde(skip)]
    pub goal_vector: Option<Vec<u8>>,
}

impl LoggedEvent {
    fn read(row: &AnyRow) -> Result<Self> {
        let body: Vec<u8> = row.try_get(1)?;
        Ok(Self { sequence: row.try_get(0)?, goal_vector: row.try_get(2)?, ..serde_json::from_slice(&body)? })
    }
}

impl Store {
    /// Up to `limit` events that follow sequence number `after`, in order.
    pub async fn events(&self, after: i64, limit: u32) -> Result<Vec<LoggedEvent>> {
        let sql = "SELECT sequence, body, goal_vector FROM events WHERE sequence > $1 ORDER BY sequence LIMIT $2";
        self.database.rows(sql, [after.into(), i64::from(limit).into()]).await?.iter().map(LoggedEvent::read).collect()
    }

    /// All of one user's events, in order.
    pub async fn events_of(&self, user: &str) -> Result<Vec<LoggedEvent>> {
        let sql = "SELECT sequence, body, goal_vector FROM events WHERE owner = $1 ORDER BY sequence";
        self.database.rows(sql, [user.into()]).await?.iter().map(LoggedEvent::read).collect()
    }
}

/// Returns the positions of the events left out as repeats.
pub(crate) async fn append(
    session: &mut Session<'_>,
    clock: &mut Clock,
    events: Vec<LoggedEvent>,
) -> Result<Vec<usize>> {
    let ids = events.iter().filter_map(|logged| Some(vec![logged.event.id.as_deref()?.into()])).collect();
    let held = session.over_rows("SELECT id FROM events WHERE id IN ({rows})", ids).await?;
    let mut seen = held.iter().map(|row| row.try_get(0)).collect::<Result<HashSet<String>, _>>()?;
    let (mut rows, mut repeated) = (Vec::new(), Vec::new());
    for (position, logged) in events.into_iter().enumerate() {
        if logged.event.id.as_ref().is_some_and(|id| !seen.insert(id.clone())) {
            repeated.push(position);
            continue;
        }
        clock.events += 1;
        let body = serde_json::to_vec(&logged)?;
        let happened = logged.event.time.map_or_else(Timestamp::now, |time| time.instant());
        rows.push(vec![
            clock.events.into(),
            Value::Text(logged.event.id),
            Value::Text(Some(logged.event.user)),
            happened.as_second().into(),
            body.into(),
            Value::Bytes(logged.goal_vector),
        ]);
    }
    session
        .over_rows("INSERT INTO events (sequence, id, owner, happened, body, goal_vector) VALUES {rows}", rows)
        .await?;
    Ok(repeated)
}
