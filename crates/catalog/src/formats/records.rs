//! Service records, the catalog's own format.

use serde_json::{Map, Value};

use super::{Position, Reading, tidy};
use crate::Service;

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
    let has =
        |field| value.as_object().is_some_and(|record| record.keys().any(|key| key.trim().eq_ignore_ascii_case(field)));
    has("name") && (has("id") || has("description"))
}

pub(super) fn read(record: Value, position: Position, reading: &mut Reading) {
    match parse(record) {
        Ok((service, unknown)) => {
            for message in unknown.iter().map(|field| {
                format!(
                    "`{field}` is not a field of a service record and is ignored; facts of your own go in `attributes`"
                )
            }) {
                if !reading.warnings.iter().any(|(_, given)| *given == message) {
                    reading.warn(position.clone(), message);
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
    let mut record = Value::Object(record);
    drop_nulls(&mut record);
    let service = serde_path_to_error::deserialize(record).map_err(|error| match error.path().iter().next() {
        Some(_) => format!("`{}`: {}", error.path(), error.inner()),
        None => error.inner().to_string(),
    });
    Ok((service?, unknown))
}

/// Exporters write null for a field that they have no value for.
pub(super) fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
