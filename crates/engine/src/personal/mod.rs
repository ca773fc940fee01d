//! Personal ranking: preferences learned from grades, and profiles that users keep themselves.

mod attributes;
mod best;
mod current_task;
mod definitions;
mod evidence;
mod grades;
mod learned;
mod profiles;
mod remote;
mod sample;

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwap;
pub use attributes::{
    AttributeBlock, AttributeDescription, AttributeRow, AttributeSummary, BlockRequest, ValuesRequest,
};
pub use best::{Aggregation, BestRequest, BestService, BestServices};
pub(crate) use evidence::weigh;
pub use grades::{Adjustments, Grade, NewGrades};
pub use learned::LearnedPreferences;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
pub use sample::{SampleRequest, ServiceToGrade};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use signpost_language::embedding::Vector;
use signpost_learning::preferences::{Definitions, Observed, Preferences};
use signpost_learning::profile::{CurrentTask, SharedProfile};
use signpost_store::Document;

use crate::settings::Secret;
use crate::{Change, Engine, Result};

const DEFINITIONS: &str = "preference_definitions";
const TASTES: &str = "preferences";
const PROFILES: &str = "profile";

const CACHED_TABLES: u64 = 8;
const CACHED_USERS: u64 = 2_000;
/// How long the values that a remote source gave for a user's graded services are trusted.
const REMOTE_FRESHNESS: Duration = Duration::from_secs(300);
/// When more users' documents changed than this, one query for all is quicker than one for each.
const FEW_DOCUMENTS: usize = 200;

/// What an operator can set.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Attributes that other servers hold, by the name that they have here.
    pub sources: BTreeMap<String, SourceSettings>,
    /// How long one request waits for each source in all.
    pub source_milliseconds: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sources: BTreeMap::new(), source_milliseconds: 3_000 }
    }
}

/// Where a remote attribute is.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceSettings {
    /// Such as `https://maps.example/v1/attributes/distance`.
    pub url: String,
    pub key: Option<Secret>,
    /// Reads it by sorted access alone, even if it offers random access.
    #[serde(default)]
    pub sorted_only: bool,
}

/// A document's content, with the revision that caches are keyed on.
#[derive(Default)]
struct Revised<T> {
    revision: i64,
    content: T,
}

impl<T: DeserializeOwned> Revised<T> {
    fn read(stored: &Document) -> Result<Self> {
        Ok(Self { revision: stored.revision, content: stored.json()? })
    }
}

type ByUser<T> = RwLock<FxHashMap<String, Arc<T>>>;

pub(crate) struct State {
    definitions: ArcSwap<Revised<Definitions>>,
    tastes: ByUser<Revised<grades::Taste>>,
    /// What each stored profile says when a goal comes without a task.
    usual_tasks: ByUser<CurrentTask>,
    tables: Cache<definitions::TableKey, Arc<definitions::CachedTable>>,
    /// By table and revision of the user's taste, which no two users share.
    preferences: Cache<(u64, i64), Arc<Preferences>>,
    /// By source and graded services.
    remote_values: Cache<(String, Vec<signpost_catalog::Slot>), Observed>,
    task_meanings: Cache<String, Vector>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            definitions: ArcSwap::default(),
            tastes: ByUser::default(),
            usual_tasks: ByUser::default(),
            tables: latest(CACHED_TABLES),
            preferences: latest(CACHED_USERS),
            remote_values: Cache::builder().max_capacity(CACHED_USERS).time_to_live(REMOTE_FRESHNESS).build(),
            task_meanings: latest(CACHED_USERS),
        }
    }
}

fn latest<K: Hash + Eq + Send + Sync + 'static, V: Clone + Send + Sync + 'static>(most: u64) -> Cache<K, V> {
    Cache::builder().max_capacity(most).eviction_policy(EvictionPolicy::lru()).build()
}

pub(crate) async fn follow(engine: &Engine, change: &Change) -> Result<()> {
    let state = &engine.personal;
    if change.touches(DEFINITIONS) {
        state.definitions.store(Arc::new(engine.stored_definitions().await?));
    }
    if matches!(change, Change::Reset) {
        state.preferences.invalidate_all();
        state.remote_values.invalidate_all();
        state.task_meanings.invalidate_all();
    }
    mirror(engine, change, TASTES, &state.tastes, Revised::read).await?;
    mirror(engine, change, PROFILES, &state.usual_tasks, |stored| Ok(stored.json::<SharedProfile>()?.usual_task()))
        .await
}

/// Keeps users' documents of one kind in memory, since ranking cannot wait for the database.
async fn mirror<T>(
    engine: &Engine,
    change: &Change,
    kind: &str,
    copies: &ByUser<T>,
    read: fn(&Document) -> Result<T>,
) -> Result<()> {
    if matches!(change, Change::Reset) || change.keys(kind).count() > FEW_DOCUMENTS {
        let documents = engine.store.documents(kind).await?;
        let all = documents.iter().map(|stored| Ok((stored.key.clone(), Arc::new(read(stored)?))));
        *copies.write() = all.collect::<Result<_>>()?;
        return Ok(());
    }
    for user in change.keys(kind).collect::<Vec<_>>() {
        match engine.store.document(kind, user).await? {
            Some(stored) => copies.write().insert(user.to_owned(), Arc::new(read(&stored)?)),
            None => copies.write().remove(user),
        };
    }
    Ok(())
}
