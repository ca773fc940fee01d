//! Service records, the catalog's own format.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::sheet::holds_codes;
use super::tree::Tree;
use super::{Position, Reading, tidy};
use crate::{Attribute, Service};

const FIELDS: [&str; 15] = [
    "id",
    "name",
    "description",
    "url",
    "provider",
    "kind",
    "categories",
    "tags",
    "operations",
    "attributes",
    "endpoint",
    "auth",
    "version",
    "deprecated",
    "groups",
];

pub(super) fn is_record(value: &Value) -> bool {
    value.has("id") && (value.has("name") || value.has("description"))
}

pub(super) fn read(record: Value, position: Position, reading: &mut Reading) {
    match parse(record) {
        Ok((service, unknown)) => {
            for field in unknown {
                let message =
                    format!("`{field}` is not a field of a service record and is ignored; your own go in `attributes`");
                reading.warn_once(&position, message);
            }
            for (name, value) in service.attributes.iter().filter(|(name, _)| !holds_codes(name)) {
                if let Attribute::Text(text) = value
                    && !text.starts_with('0')
                    && text.parse().is_ok_and(f64::is_finite)
                {
                    reading.warn_once(
                        &position,
                        format!("the attribute `{name}` is a number in quotes, so it counts as text"),
                    );
                }
            }
            reading.add_with_id(position, service);
        }
        Err(reason) => reading.skip(position, reason),
    }
}

/// Checks one service record from outside a file, refusing what a file would only be warned about.
pub fn check_record(record: Value) -> Result<Service, String> {
    let (mut service, unknown) = parse(record)?;
    if let Some(field) = unknown.first() {
        return Err(format!("`{field}` is not a field of a service record; the fields are {}", FIELDS.join(", ")));
    }
    tidy::service(&mut service)?;
    Ok(service)
}

/// The service, and the fields that a service does not have.
fn parse(record: Value) -> Result<(Service, Vec<String>), String> {
    let Value::Object(record) = record else { return Err("a service record must be a JSON object".to_owned()) };
    let mut record: Map<_, _> = record.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect();
    let unknown = record.keys().filter(|key| !FIELDS.contains(&key.as_str())).cloned().collect();
    for (field, value) in &mut record {
        match (field.as_str(), &*value) {
            ("id" | "name" | "version", Value::Number(number)) => *value = number.to_string().into(),
            ("categories" | "tags" | "groups", Value::String(_)) => *value = vec![value.take()].into(),
            _ => {}
        }
    }
    Ok((typed(record)?, unknown))
}

/// A record as its type, or what is wrong with which field.
pub(super) fn typed<T: DeserializeOwned>(record: Map<String, Value>) -> Result<T, String> {
    let mut record = Value::Object(record);
    drop_nulls(&mut record);
    serde_path_to_error::deserialize(record).map_err(|error| match error.path().iter().next() {
        Some(_) => format!("`{}`: {}", error.path(), error.inner()),
        None => error.inner().to_string(),
    })
}

/// Exporters write null for a field that they have no value for.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
