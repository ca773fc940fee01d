//! Adding, changing and deleting one service by hand.

use serde_json::Value;
use signpost_catalog::formats::check_record;
use signpost_catalog::{Groups, Service};
use signpost_store::{Record, ServicesWrite};

use super::sources::MANUAL;
use crate::{Engine, Error, Result};

impl Engine {
    /// Adds a service whose id is not in use.
    pub async fn add_service(&self, record: Value) -> Result<Service> {
        let mut service = check_record(record).map_err(Error::Invalid)?;
        self.refresh_snapshot().await?;
        if let Some(entry) = self.snapshot().catalog.find(&service.id) {
            return Err(Error::Conflict(format!("the id {:?} belongs to the source {:?}", service.id, entry.source)));
        }
        self.edit(&service.id.clone(), Some(&mut service)).await?;
        Ok(service)
    }

    /// Adds or replaces the service with this id. Imports of its source then leave it alone.
    pub async fn put_service(&self, id: &str, mut record: Value) -> Result<Service> {
        if let Some(fields) = record.as_object_mut() {
            fields.entry("id").or_insert(id.into());
        }
        let mut service = check_record(record).map_err(Error::Invalid)?;
        if service.id != id {
            return Err(Error::Invalid(format!("`id` is {:?}, but the path names {id:?}", service.id)));
        }
        self.edit(id, Some(&mut service)).await?;
        Ok(service)
    }

    /// Deletes a service. Imports of its source do not bring it back.
    pub async fn delete_service(&self, id: &str) -> Result<()> {
        self.refresh_snapshot().await?;
        self.snapshot().service(id, &Groups::All)?;
        self.edit(id, None).await
    }

    /// Stores a service with its source's groups, or without one deletes the id.
    ///
    /// Starts over whenever another writer gets in between, since each such writer has made progress of its own.
    async fn edit(&self, id: &str, mut service: Option<&mut Service>) -> Result<()> {
        loop {
            self.refresh_snapshot().await?;
            let owner = self.snapshot().catalog.find(id).map(|entry| entry.source.to_string());
            let source = match &owner {
                Some(owner) => self.stored_source(owner).await?,
                // A service that was deleted by hand goes back to its source.
                None => self.stored_sources().await?.into_values().find(|source| source.edited.contains(id)),
            };
            let mut write =
                ServicesWrite { source: owner.unwrap_or_else(|| MANUAL.to_owned()), ..ServicesWrite::default() };
            let mut note = Vec::new();
            if let Some(mut source) = source {
                if let Some(service) = &mut service {
                    source.restrict(service);
                }
                source.edited.insert(id.to_owned());
                note.push(source.write()?);
                write.source = source.name;
            }
            match &service {
                Some(service) => write.put.push(Record::new(service)?),
                None => write.remove.push(id.to_owned()),
            }
            match self.write_services(write, note).await {
                Err(Error::Conflict(_)) => {}
                Ok(outcome) if !outcome.foreign.is_empty() => {}
                outcome => return outcome.map(drop),
            }
        }
    }
}
