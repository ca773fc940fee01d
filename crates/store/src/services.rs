//! The stored catalog.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures_util::TryStreamExt;
use signpost_catalog::{Entry, Service, Slot};
use sqlx::Row;

use crate::sql::{Cache, Session, Value, checked};
use crate::{Clock, Result, Store};

/// From this many services, the index of their ids is far larger than a small cache.
const LARGE_WRITE: usize = 100_000;

/// A service in its stored form, which is far smaller in memory than the parsed one.
pub struct Record {
    id: String,
    hash: i64,
    json: Vec<u8>,
}

impl Record {
    /// Serialises a service.
    pub fn new(service: &Service) -> Result<Self> {
        let json = serde_json::to_vec(service)?;
        Ok(Self { id: service.id.clone(), hash: xxhash_rust::xxh3::xxh3_64(&json).cast_signed(), json })
    }

    /// The service's id.
    pub fn id(&self) -> &str {
        &self.id
    }
}

/// Changes to the services that one source owns.
#[derive(Default)]
pub struct ServicesWrite {
    pub source: String,
    /// Added or replaced. Of two records with one id, the later wins.
    pub put: Vec<Record>,
    /// Ids to delete. One that the source does not own is left alone.
    pub remove: Vec<String>,
}

/// What a write did, or would do, by service id.
#[derive(Debug, Default)]
pub struct CatalogOutcome {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub unchanged: usize,
    pub removed: Vec<String>,
    /// Ids that were not written, each with the other source that owns it.
    pub foreign: Vec<(String, String)>,
}

/// A row of the catalog.
pub struct StoredService {
    pub slot: Slot,
    pub source: Arc<str>,
    /// Changes whenever the record does, and is zero once it is deleted.
    pub hash: i64,
    /// The record as one line of JSON, or nothing once it is deleted.
    pub json: Option<Vec<u8>>,
}

impl StoredService {
    /// The parsed entry, or nothing for a deleted service.
    pub fn entry(&self) -> Result<Option<Entry>> {
        let Some(json) = &self.json else { return Ok(None) };
        let mut service: Service = serde_json::from_slice(json)?;
        service.shrink_to_fit();
        Ok(Some(Entry { slot: self.slot, source: self.source.clone(), service }))
    }
}

impl Store {
    /// Hands over, in slot order and as of one moment, each row written after catalog revision `since`.
    pub async fn each_service(&self, since: i64, mut take: impl FnMut(StoredService) + Send) -> Result<()> {
        // The unary plus stops SQLite from scanning the whole table just to save a sort.
        let sql = match since {
            0 => "SELECT slot, source, hash, record FROM services WHERE revision > $1 ORDER BY slot",
            _ => "SELECT slot, source, hash, record FROM services WHERE revision > $1 ORDER BY +slot",
        };
        let mut rows = sqlx::query(sql).bind(since).fetch(&self.database.pool);
        let mut source = Arc::<str>::default();
        while let Some(row) = rows.try_next().await? {
            let (slot, name) = (row.try_get::<i64, _>(0)? as Slot, row.try_get::<&str, _>(1)?);
            // Neighbours nearly always have the same source, and then share its name.
            if *source != *name {
                source = name.into();
            }
            take(StoredService { slot, source: source.clone(), hash: row.try_get(2)?, json: row.try_get(3)? });
        }
        Ok(())
    }

    /// The ids of the services that a source owns.
    pub async fn service_ids(&self, source: &str) -> Result<Vec<String>> {
        let ids = sqlx::query_scalar("SELECT id FROM services WHERE source = $1 AND hash <> 0").bind(checked(source)?);
        Ok(ids.fetch(&self.database.pool).try_collect().await?)
    }

    /// How many services a source owns.
    pub async fn service_count(&self, source: &str) -> Result<usize> {
        let count = sqlx::query_scalar("SELECT count(*) FROM services WHERE source = $1 AND hash <> 0");
        Ok(count.bind(checked(source)?).fetch_one(&self.database.pool).await.map(|count: i64| count as usize)?)
    }

    /// What committing the write would do.
    pub async fn preview(&self, write: ServicesWrite) -> Result<CatalogOutcome> {
        let (mut connection, mut outcome) = (self.database.pool.acquire().await?, CatalogOutcome::default());
        let mut session = Session { connection: &mut connection, dialect: self.database.dialect };
        plan(&mut session, &mut Clock::default(), write, &mut outcome).await?;
        Ok(outcome)
    }
}

pub(crate) async fn write(
    session: &mut Session<'_>,
    clock: &mut Clock,
    write: ServicesWrite,
    outcome: &mut CatalogOutcome,
) -> Result<()> {
    let is_large = write.put.len() + write.remove.len() > LARGE_WRITE;
    if is_large {
        session.use_cache(Cache::Large).await?;
    }
    let rows = plan(session, clock, write, outcome).await?;
    clock.catalog += i64::from(!rows.is_empty());
    let sql = "INSERT INTO services (slot, id, source, hash, revision, record) VALUES {rows} ON CONFLICT (slot) DO UPDATE \
        SET source = excluded.source, hash = excluded.hash, revision = excluded.revision, record = excluded.record";
    session.over_rows(sql, rows).await?;
    if is_large {
        session.use_cache(Cache::Small).await?;
    }
    Ok(())
}

struct Known {
    slot: i64,
    source: String,
    hash: i64,
}

/// The rows to write, with new ids given the next slots.
async fn plan(
    session: &mut Session<'_>,
    clock: &mut Clock,
    write: ServicesWrite,
    outcome: &mut CatalogOutcome,
) -> Result<Vec<Vec<Value>>> {
    let ServicesWrite { source, mut put, mut remove } = write;
    let mut seen = HashSet::new();
    put.reverse();
    put.retain(|record| seen.insert(record.id.clone()));
    remove.retain(|id| seen.insert(id.clone()));
    let known = known(session, &seen).await?;
    let revision = clock.catalog + 1;
    let row = |slot: i64, id: &str, hash: i64, json| {
        vec![slot.into(), id.into(), source.as_str().into(), hash.into(), revision.into(), Value::Bytes(json)]
    };
    let mut rows = Vec::new();
    for Record { id, hash, json } in put.into_iter().rev() {
        let stored = known.get(&id);
        match stored.filter(|stored| stored.hash != 0) {
            Some(live) if live.source != source => outcome.foreign.push((id, live.source.clone())),
            Some(live) if live.hash == hash => outcome.unchanged += 1,
            live => {
                clock.slots += i64::from(stored.is_none());
                rows.push(row(stored.map_or(clock.slots - 1, |stored| stored.slot), &id, hash, Some(json)));
                if live.is_some() { &mut outcome.changed } else { &mut outcome.added }.push(id);
            }
        }
    }
    for id in remove {
        if let Some(owned) = known.get(&id).filter(|stored| stored.hash != 0 && stored.source == source) {
            rows.push(row(owned.slot, &id, 0, None));
            outcome.removed.push(id);
        }
    }
    Ok(rows)
}

async fn known(session: &mut Session<'_>, ids: &HashSet<String>) -> Result<HashMap<String, Known>> {
    let ids = ids.iter().map(|id| vec![id.as_str().into()]).collect();
    let rows = session.over_rows("SELECT id, slot, source, hash FROM services WHERE id IN ({rows})", ids).await?;
    let known =
        |row: &sqlx::any::AnyRow| Ok(Known { slot: row.try_get(1)?, source: row.try_get(2)?, hash: row.try_get(3)? });
    rows.iter().map(|row| known(row).and_then(|known| Ok((row.try_get(0)?, known)))).collect()
}
