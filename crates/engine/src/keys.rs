//! API keys. Only their hashes are stored.

use std::io::Write as _;
use std::path::PathBuf;

use jiff::Timestamp;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use signpost_catalog::Groups;
use signpost_store::{DocumentWrite, StoreError};
use utoipa::ToSchema;

use crate::{Caller, Change, Engine, Error, Result, Role, limits, random_id};

const KIND: &str = "key";
const EVERY_GROUP: &str = "*";
const MOST_GROUPS: usize = 1_000;

/// What a new key may do.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewKey {
    /// Says what the key is for.
    #[schema(example = "support chat")]
    pub name: String,
    pub role: Role,
    /// The groups whose restricted services it sees. `*` stands for every group.
    #[serde(default)]
    pub groups: Vec<String>,
}

/// A key, without its secret.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Key {
    pub id: String,
    pub name: String,
    pub role: Role,
    pub groups: Vec<String>,
    #[schema(value_type = String, format = DateTime)]
    pub created: Timestamp,
}

/// A key just made. This is the only time its secret is shown.
#[derive(Debug, Serialize, ToSchema)]
pub struct IssuedKey {
    #[serde(flatten)]
    pub key: Key,
    /// Send it as `Authorization: Bearer SECRET`.
    pub secret: String,
}

#[derive(Serialize, Deserialize)]
struct StoredKey {
    key: Key,
    hash: String,
}

/// The live keys, by hash.
#[derive(Default)]
pub(crate) struct State(RwLock<FxHashMap<String, Key>>);

impl Engine {
    /// The caller that a secret belongs to. Hashes are compared, so timing tells nothing about a secret.
    pub fn authenticate(&self, secret: &str) -> Option<Caller> {
        let hash = digest(secret);
        if self.settings.admin_key.as_ref().is_some_and(|key| digest(key.expose()) == hash) {
            return Some(Caller::operator());
        }
        let key = self.keys.0.read().get(&hash)?.clone();
        let sees_all = key.role == Role::Admin || key.groups.iter().any(|group| group == EVERY_GROUP);
        let groups = if sees_all { Groups::All } else { Groups::Only(key.groups) };
        Some(Caller { role: Some(key.role), identity: Some(format!("key:{}", key.id)), groups })
    }

    /// Makes a key.
    pub async fn create_key(&self, new: NewKey) -> Result<IssuedKey> {
        limits::check_name("name", &new.name)?;
        if new.groups.len() > MOST_GROUPS {
            return Err(Error::Invalid(format!("a key can carry at most {MOST_GROUPS} groups; `*` stands for all")));
        }
        new.groups.iter().try_for_each(|group| limits::check_name("groups", group))?;
        let (issued, write) = issue(new, random_id()[..12].to_owned())?;
        self.store.put(write).await?;
        self.catch_up().await?;
        Ok(issued)
    }

    /// The live keys, oldest first.
    pub async fn list_keys(&self) -> Result<Vec<Key>> {
        Ok(stored_keys(self).await?.into_iter().map(|stored| stored.key).collect())
    }

    /// Ends a key, at once here and within a moment on other replicas.
    pub async fn revoke_key(&self, id: &str) -> Result<()> {
        if self.store.document(KIND, id).await?.is_none() {
            return Err(Error::NotFound(format!("there is no key with the id {id:?}")));
        }
        self.store.put(DocumentWrite::delete(KIND, id)).await?;
        self.catch_up().await
    }

    /// Makes an admin key if there is none, and returns the file it was left in. A file keeps it out of the logs.
    pub async fn ensure_admin_key(&self) -> Result<Option<PathBuf>> {
        if self.settings.admin_key.is_some() || self.list_keys().await?.iter().any(|key| key.role == Role::Admin) {
            return Ok(None);
        }
        let first = NewKey { name: "made at first start".to_owned(), role: Role::Admin, groups: Vec::new() };
        let (issued, write) = issue(first, "first".to_owned())?;
        match self.store.put(write.if_revision(0)).await {
            // Another replica started at the same moment and made it.
            Err(StoreError::Conflict) => return Ok(None),
            stored => stored?,
        }
        let path = self.settings.data.join("admin.key");
        let save = || {
            // A temporary file is readable by its owner alone.
            let mut file = tempfile::NamedTempFile::new_in(&self.settings.data)?;
            writeln!(file, "{}", issued.secret)?;
            file.persist(&path)?.sync_all()
        };
        save().map_err(|error: std::io::Error| Error::Internal(format!("cannot write {}: {error}", path.display())))?;
        self.catch_up().await?;
        Ok(Some(path))
    }
}

fn issue(NewKey { name, role, groups }: NewKey, id: String) -> Result<(IssuedKey, DocumentWrite)> {
    let secret = format!("sp_{}", random_id());
    let key = Key { id, name, role, groups, created: Timestamp::now() };
    let write = DocumentWrite::json(KIND, &key.id, &StoredKey { key: key.clone(), hash: digest(&secret) })?;
    Ok((IssuedKey { key, secret }, write))
}

async fn stored_keys(engine: &Engine) -> Result<Vec<StoredKey>> {
    engine.store.documents(KIND).await?.iter().map(|document| Ok(document.json()?)).collect()
}

/// Secrets are random and long, so one fast hash protects them.
pub(crate) fn digest(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

pub(crate) async fn follow(engine: &Engine, change: &Change) -> Result<()> {
    if change.touches(KIND) {
        let keys = stored_keys(engine).await?.into_iter().map(|stored| (stored.hash, stored.key)).collect();
        *engine.keys.0.write() = keys;
    }
    Ok(())
}
