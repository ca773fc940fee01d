//! Group commit: one task takes every waiting write into one transaction, so they share one flush to disk.

use jiff::Timestamp;
use sqlx::Row;
use sqlx::any::AnyRow;
use tokio::sync::{mpsc, oneshot};

use crate::sql::{Database, Session};
use crate::{
    CatalogOutcome, DocumentWrite, EmbeddingKey, LoggedEvent, Result, ServicesWrite, Store, StoreError, StoredDialog,
    dialogs, documents, embeddings, events, services,
};

const QUEUE: usize = 1024;
const LARGEST_GROUP: usize = 256;

/// One change to the stored data.
pub enum Write {
    Services(ServicesWrite),
    Embeddings(Vec<(EmbeddingKey, Vec<u8>)>),
    RemoveEmbeddings(Vec<EmbeddingKey>),
    /// Appends to the log, leaving out events whose id it already holds.
    Events(Vec<LoggedEvent>),
    /// Stores a dialog as version 1, or over the version before its own. Anything else is a conflict.
    Dialog(StoredDialog),
    Document(DocumentWrite),
    /// Removes every event, dialog and document that the user owns.
    EraseUser(String),
    /// Removes the events from before this time.
    ExpireEvents(Timestamp),
    /// Removes the dialogs untouched since this time.
    ExpireDialogs(Timestamp),
}

/// What a commit did.
#[derive(Debug, Default)]
pub struct Receipt {
    pub catalog: CatalogOutcome,
    /// The positions, within their write, of events left out as repeats.
    pub repeated_events: Vec<usize>,
    /// How many rows erasure or expiry removed.
    pub removed: u64,
}

/// The counters that writes advance. Comparing two readings tells a process what others have written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub(crate) slots: i64,
    pub catalog: i64,
    pub documents: i64,
    pub events: i64,
    /// Advances when rows are removed outright, after which whatever was counted from them must be recounted.
    pub erasures: i64,
}

impl Clock {
    fn read(row: &AnyRow) -> Result<Self> {
        let at = |column: usize| row.try_get(column);
        Ok(Self { slots: at(0)?, catalog: at(1)?, documents: at(2)?, events: at(3)?, erasures: at(4)? })
    }
}

impl Store {
    /// Stores all of the writes or none, and returns once they would survive a crash.
    pub async fn commit(&self, writes: Vec<Write>) -> Result<Receipt> {
        let stopped = || StoreError::Unavailable("the writer has stopped".to_owned());
        let (reply, receipt) = oneshot::channel();
        self.writer.send(Request { writes, reply }).await.map_err(|_| stopped())?;
        receipt.await.map_err(|_| stopped())?
    }

    /// The counters as they stand.
    pub async fn clock(&self) -> Result<Clock> {
        let sql = "SELECT slots, catalog, documents, events, erasures FROM clock";
        Clock::read(&sqlx::query(sql).fetch_one(&self.database.pool).await?)
    }
}

pub(crate) struct Request {
    writes: Vec<Write>,
    reply: oneshot::Sender<Result<Receipt>>,
}

pub(crate) fn start(database: Database) -> mpsc::Sender<Request> {
    let (sender, mut queue) = mpsc::channel::<Request>(QUEUE);
    tokio::spawn(async move {
        let mut group = Vec::new();
        while queue.recv_many(&mut group, LARGEST_GROUP).await > 0 {
            let (batches, replies): (Vec<_>, Vec<_>) = group.drain(..).map(|asked| (asked.writes, asked.reply)).unzip();
            let outcomes = commit_group(&database, batches).await;
            let outcomes = outcomes.unwrap_or_else(|error| replies.iter().map(|_| Err(error.clone())).collect());
            for (reply, outcome) in replies.into_iter().zip(outcomes) {
                // A caller that went away no longer needs its receipt.
                let _ = reply.send(outcome);
            }
        }
    });
    sender
}

async fn commit_group(database: &Database, batches: Vec<Vec<Write>>) -> Result<Vec<Result<Receipt>>> {
    let mut transaction = database.begin_writing().await?;
    let mut session = Session { connection: &mut transaction, dialect: database.dialect };
    let erases = batches.iter().flatten().any(|write| matches!(write, Write::EraseUser(_)));
    let counted = batches.iter().flatten().any(|write| !matches!(write, Write::Dialog(_)));
    let before = if counted { lock_clock(&mut session).await? } else { Clock::default() };
    let (mut clock, mut outcomes) = (before, Vec::new());
    for writes in batches {
        outcomes.push(match apply_batch(&mut session, &mut clock, writes).await {
            Err(error @ (StoreError::Unavailable(_) | StoreError::Damaged(_))) => return Err(error),
            outcome => outcome,
        });
    }
    if clock != before {
        let sql = "UPDATE clock SET slots = $1, catalog = $2, documents = $3, events = $4, erasures = $5";
        let counters = [clock.slots, clock.catalog, clock.documents, clock.events, clock.erasures];
        session.run(sql, counters.map(Into::into)).await?;
    }
    transaction.commit().await?;
    if erases {
        database.forget_old_pages().await;
    }
    Ok(outcomes)
}

/// Holding the clock's row until commit orders the writers of all replicas.
async fn lock_clock(session: &mut Session<'_>) -> Result<Clock> {
    let sql = "UPDATE clock SET slots = slots RETURNING slots, catalog, documents, events, erasures";
    let rows = sqlx::query(sql).fetch_all(&mut *session.connection).await?;
    Clock::read(rows.first().ok_or_else(|| StoreError::Damaged("the clock row is missing".to_owned()))?)
}

/// A refused batch is undone alone, so that it cannot fail the rest of its group.
async fn apply_batch(session: &mut Session<'_>, clock: &mut Clock, writes: Vec<Write>) -> Result<Receipt> {
    let single_statement = matches!(writes[..], [Write::Dialog(_)]);
    if !single_statement {
        session.run("SAVEPOINT batch", []).await?;
    }
    let (mut advanced, mut receipt) = (*clock, Receipt::default());
    for write in writes {
        if let Err(refusal) = apply(session, &mut advanced, &mut receipt, write).await {
            if !single_statement && matches!(refusal, StoreError::Conflict | StoreError::Nul) {
                session.run("ROLLBACK TO batch", []).await?;
            }
            return Err(refusal);
        }
    }
    if !single_statement {
        session.run("RELEASE batch", []).await?;
    }
    *clock = advanced;
    Ok(receipt)
}

async fn apply(session: &mut Session<'_>, clock: &mut Clock, receipt: &mut Receipt, write: Write) -> Result<()> {
    match write {
        Write::Services(write) => services::write(session, clock, write, &mut receipt.catalog).await?,
        Write::Embeddings(vectors) => embeddings::write(session, vectors).await?,
        Write::RemoveEmbeddings(keys) => embeddings::remove(session, &keys).await?,
        Write::Events(events) => receipt.repeated_events.extend(events::append(session, clock, events).await?),
        Write::Dialog(dialog) => dialogs::write(session, dialog).await?,
        Write::Document(document) => documents::write(session, clock, document).await?,
        Write::EraseUser(user) => {
            for sql in [
                "DELETE FROM events WHERE owner = $1",
                "DELETE FROM dialogs WHERE owner = $1",
                "DELETE FROM documents WHERE owner = $1",
            ] {
                receipt.removed += session.run(sql, [user.as_str().into()]).await?;
            }
            clock.erasures += i64::from(receipt.removed > 0);
        }
        Write::ExpireEvents(before) => {
            let removed = session.run("DELETE FROM events WHERE happened < $1", [before.as_second().into()]).await?;
            clock.erasures += i64::from(removed > 0);
            receipt.removed += removed;
        }
        Write::ExpireDialogs(before) => {
            receipt.removed +=
                session.run("DELETE FROM dialogs WHERE touched < $1", [before.as_second().into()]).await?;
        }
    }
    Ok(())
}
