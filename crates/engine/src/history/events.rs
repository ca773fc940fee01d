//! Checking events and adding them to the log.

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use signpost_catalog::{Entry, Event, LocalTime};
use signpost_language::embedding::Vector;
use signpost_learning::questions::Trail;
use signpost_store::{LoggedEvent, Write};
use utoipa::ToSchema;

use crate::{Asker, Caller, Engine, Error, Result, Role, Snapshot, limits};

/// The most events in one request.
pub const MOST_EVENTS: usize = 1_000;
/// Each goal is embedded, so a caller with no key may send only a few at once.
const MOST_EVENTS_OF_A_VISITOR: usize = 20;
const MOST_PARTICIPANTS: usize = 100;
/// 1980. An earlier time is an unset field, such as the start of the Unix epoch.
const EARLIEST_SECOND: i64 = 315_532_800;
const FURTHEST_AHEAD: SignedDuration = SignedDuration::from_hours(366 * 24);

/// What became of each event of a batch. Positions count from zero.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct EventReceipt {
    /// How many were stored: all but those listed below.
    pub stored: usize,
    /// The positions of those ignored because the log already holds their id.
    pub repeated: Vec<usize>,
    pub refused: Vec<Refusal>,
}

/// An event that was not stored, and why.
#[derive(Debug, Serialize, ToSchema)]
pub struct Refusal {
    pub position: usize,
    #[schema(example = "there is no service with the id \"tides\"")]
    pub reason: String,
}

/// The service that a dialog ended in.
pub(crate) struct Choice<'a> {
    pub dialog: &'a str,
    pub goal: &'a str,
    pub goal_vector: Option<&'a Vector>,
    pub entry: &'a Entry,
    pub trail: Trail,
}

impl Engine {
    /// Stores the sound events of a batch and refuses the others by position. An `Err` stands for one that could not
    /// be read. What is stored counts in the next reply.
    pub async fn record_events(&self, events: Vec<Result<Event, String>>, caller: &Caller) -> Result<EventReceipt> {
        check_sender(&events, caller)?;
        let snapshot = self.snapshot();
        let mut services = events.iter().flatten().filter_map(|event| event.service.as_deref());
        if services.any(|id| snapshot.service(id, &caller.groups).is_err()) {
            self.refresh_snapshot().await?;
        }
        let caller = caller.clone();
        let (positions, logged, refused) = self
            .compute(move |engine| {
                let (snapshot, now) = (engine.snapshot(), LocalTime::now());
                let (mut positions, mut logged, mut refused) = (Vec::new(), Vec::new(), Vec::new());
                for (position, event) in events.into_iter().enumerate() {
                    match event.and_then(|event| admit(event, &caller, &snapshot, now).map_err(|why| why.to_string())) {
                        Ok(event) => {
                            positions.push(position);
                            logged.push(event);
                        }
                        Err(reason) => refused.push(Refusal { position, reason }),
                    }
                }
                embed_goals(engine, &mut logged);
                Ok((positions, logged, refused))
            })
            .await?;
        let repeated = self.append(logged).await?.into_iter().map(|at| positions[at]).collect_vec();
        Ok(EventReceipt { stored: positions.len() - repeated.len(), repeated, refused })
    }

    /// Logs a dialog's choice as an event of its user. Choosing the same service again counts once.
    pub(crate) async fn record_choice(&self, asker: &Asker, choice: Choice<'_>) -> Result<()> {
        let Some(user) = asker.user.clone().filter(|_| !asker.private) else { return Ok(()) };
        let event = Event {
            id: Some(format!("dialog:{}:{}", choice.dialog, choice.entry.slot)),
            user,
            time: Some(asker.time()),
            goal: Some(choice.goal.to_owned()),
            service: Some(choice.entry.service.id.clone()),
            context: asker.context.clone(),
            ..Event::default()
        };
        let logged = LoggedEvent {
            event,
            slot: Some(choice.entry.slot),
            anonymous: asker.anonymous,
            detail: serde_json::to_value(choice.trail).map_err(Error::internal)?,
            goal_vector: choice.goal_vector.map(Vector::to_bytes),
            ..LoggedEvent::default()
        };
        self.append(vec![logged]).await.map(drop)
    }

    /// Returns the positions of the repeats.
    async fn append(&self, events: Vec<LoggedEvent>) -> Result<Vec<usize>> {
        if events.is_empty() {
            return Ok(Vec::new());
        }
        let sent = events.len();
        let repeated = self.store.commit(vec![Write::Events(events)]).await?.repeated_events;
        metrics::counter!("signpost_events_total").increment((sent - repeated.len()) as u64);
        self.catch_up().await?;
        Ok(repeated)
    }
}

/// Refuses a whole batch that is too large, or that speaks for a user whom the caller may not name.
fn check_sender(events: &[Result<Event, String>], caller: &Caller) -> Result<()> {
    if caller.role == Some(Role::ReadOnly) {
        return Err(Error::Forbidden("a read-only key may not report events".to_owned()));
    }
    let most = if caller.role.is_some() { MOST_EVENTS } else { MOST_EVENTS_OF_A_VISITOR };
    if events.len() > most {
        let count = events.len();
        return Err(Error::TooLarge(format!("there are {count} events; the limit is {most}, and none was stored")));
    }
    let mut refusals = events.iter().flatten().filter_map(|event| caller.user(&event.user).err());
    refusals.find(|refusal| !matches!(refusal, Error::Invalid(_))).map_or(Ok(()), Err)
}

fn admit(mut event: Event, caller: &Caller, snapshot: &Snapshot, now: LocalTime) -> Result<LoggedEvent> {
    event.user = caller.user(&event.user)?;
    if event.goal.is_none() && event.service.is_none() {
        return Err(Error::Invalid("an event needs a `goal` or a `service`".to_owned()));
    }
    if event.participants.len() > MOST_PARTICIPANTS {
        return Err(Error::Invalid(format!("an event may have at most {MOST_PARTICIPANTS} `participants`")));
    }
    event.goal.as_deref().map(limits::check_goal).transpose()?;
    event.id.as_deref().map(|id| limits::check_name("id", id)).transpose()?;
    event.kind.as_deref().map(|kind| limits::check_name("kind", kind)).transpose()?;
    event.participants.iter().try_for_each(|name| limits::check_name("participants", name))?;
    limits::check_context(&event.context)?;
    check_time(*event.time.get_or_insert(event.context.time.unwrap_or(now)), now.instant())?;
    let slot =
        event.service.as_deref().map(|id| snapshot.service(id, &caller.groups)).transpose()?.map(|entry| entry.slot);
    let anonymous = caller.role.is_none();
    // A visitor's ids are their own, so that nobody can suppress another's events by taking the ids first.
    event.id = event.id.map(|id| if anonymous { format!("{}:{id}", event.user) } else { id });
    Ok(LoggedEvent { event, slot, anonymous, ..LoggedEvent::default() })
}

fn check_time(time: LocalTime, now: Timestamp) -> Result<()> {
    if time.instant().as_second() < EARLIEST_SECOND {
        return Err(Error::Invalid(format!("the `time` {time} is before 1980")));
    }
    if time.instant().duration_since(now) > FURTHEST_AHEAD {
        return Err(Error::Invalid(format!("the `time` {time} is more than a year in the future")));
    }
    Ok(())
}

fn embed_goals(engine: &Engine, events: &mut [LoggedEvent]) {
    let Some(embedder) = engine.embedder() else { return };
    let goals = events.iter().filter_map(|logged| logged.event.goal.clone()).unique().collect_vec();
    let vectors: FxHashMap<_, _> = goals.par_iter().map(|goal| (goal, embedder.embed(goal).to_bytes())).collect();
    for logged in events {
        logged.goal_vector = logged.event.goal.as_ref().map(|goal| vectors[goal].clone());
    }
}
