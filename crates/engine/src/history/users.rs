//! Exporting and erasing everything about a user.

use serde::Serialize;
use serde_json::Value;
use signpost_catalog::Event;
use signpost_store::Write;
use utoipa::ToSchema;

use crate::{Caller, Engine, Error, Job, Result};

/// Everything that is stored about one user.
#[derive(Debug, Serialize, ToSchema)]
pub struct UserData {
    pub user: String,
    pub events: Vec<ExportedEvent>,
    pub dialogs: Vec<ExportedDialog>,
    /// Their grades, shared task models and the like.
    pub documents: Vec<ExportedDocument>,
}

/// An event as it was logged.
#[derive(Debug, Serialize, ToSchema)]
pub struct ExportedEvent {
    #[serde(flatten)]
    #[schema(value_type = Object)]
    pub event: Event,
    /// For the choice of a dialog, the questions that were offered and the answers.
    #[serde(skip_serializing_if = "Value::is_null")]
    #[schema(required = false)]
    pub dialog: Value,
}

/// A dialog as it is stored.
#[derive(Debug, Serialize, ToSchema)]
pub struct ExportedDialog {
    pub id: String,
    pub body: Value,
}

/// Anything else that a user owns.
#[derive(Debug, Serialize, ToSchema)]
pub struct ExportedDocument {
    pub kind: String,
    pub key: String,
    pub body: Value,
}

/// What erasing a user did.
#[derive(Debug, Serialize, ToSchema)]
pub struct Erasure {
    /// How many events, dialogs and documents were removed.
    pub removed: u64,
    /// The model versions that had learned from the user, and were deleted.
    pub retired: Vec<u32>,
    /// The job that trains their replacement. Only an admin is shown it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub training: Option<Job>,
}

impl Engine {
    /// Everything that is stored about a user. An unknown user has nothing.
    pub async fn export_user(&self, user: &str, caller: &Caller) -> Result<UserData> {
        let user = caller.user(user)?;
        let events = self.store.events_of(&user).await?.into_iter();
        let dialogs = self.store.dialogs_of(&user).await?.into_iter().map(|dialog| {
            Ok(ExportedDialog { body: serde_json::from_slice(&dialog.body).map_err(Error::internal)?, id: dialog.id })
        });
        let documents = self.store.documents_of(&user).await?.into_iter();
        let documents =
            documents.map(|held| Ok(ExportedDocument { body: held.json()?, kind: held.kind, key: held.key }));
        Ok(UserData {
            user,
            events: events.map(|logged| ExportedEvent { event: logged.event, dialog: logged.detail }).collect(),
            dialogs: dialogs.collect::<Result<_>>()?,
            documents: documents.collect::<Result<_>>()?,
        })
    }

    /// Removes everything about a user, and in the same commit every model version that learned from them. With
    /// `wait` it returns once new models serve.
    pub async fn erase_user(&self, user: &str, caller: &Caller, wait: bool) -> Result<Erasure> {
        let user = caller.user(user)?;
        let events = self.store.events_of(&user).await?;
        // Events that retention has removed may live on in a model of any age.
        let maybe_expired = self.settings.retention.history_days.is_some() && caller.role.is_some();
        let first_taught = events.iter().find(|logged| !logged.anonymous).map(|logged| logged.sequence);
        let (removed, retired) = match if maybe_expired { Some(0) } else { first_taught } {
            Some(sequence) => self.erase_and_retire(&user, sequence).await?,
            None => (self.store.commit(vec![Write::EraseUser(user)]).await?.removed, Vec::new()),
        };
        self.catch_up().await?;
        let training = if retired.is_empty() { None } else { self.start_owed_training(wait).await? };
        Ok(Erasure { removed, retired, training: training.filter(|_| caller.is_admin()) })
    }
}
