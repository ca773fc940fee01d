//! Tool replies. An agent pays for each token, so they hold what it needs for its next step and no empty field.

use serde_json::{Value, json};
use signpost_catalog::Service;
use signpost_engine::dialogs::Turn;
use signpost_engine::finding::Found;
use signpost_engine::{Error, Result};

const SUMMARY_BYTES: usize = 160;
const OPERATIONS_PER_LIST: usize = 100;

pub(super) fn turn(turn: Turn) -> Value {
    let questions = turn.questions.iter().map(|question| json!({ "id": question.id, "text": question.text }));
    compact(json!({
        "dialog": turn.id,
        "turn": turn.turn,
        "match": turn.fit,
        "corrections": turn.corrections,
        "services": turn.services.iter().map(result).collect::<Vec<_>>(),
        "questions": questions.collect::<Vec<_>>(),
    }))
}

fn result(found: &Found) -> Value {
    let operations: Vec<_> = found.operations.iter().map(|operation| &operation.name).collect();
    compact(json!({
        "id": found.id,
        "name": (found.name != found.id).then_some(&found.name),
        "about": summary(&found.description),
        // With no operations to ask about, the address is the way on.
        "url": found.url.as_ref().filter(|_| operations.is_empty()),
        "operations": operations,
    }))
}

pub(super) fn operations(service: &Service, offset: usize) -> Value {
    let page = service.operations.iter().skip(offset).take(OPERATIONS_PER_LIST);
    let page =
        page.map(|operation| compact(json!({ "name": operation.name, "about": summary(&operation.description) })));
    let next = offset.saturating_add(OPERATIONS_PER_LIST);
    compact(json!({
        "name": service.name,
        "description": service.description,
        "url": service.url,
        "attributes": service.attributes,
        "operations": page.collect::<Vec<_>>(),
        "next_offset": (next < service.operations.len()).then_some(next),
    }))
}

pub(super) fn operation(service: &Service, name: &str) -> Result<Value> {
    let missing =
        || Error::NotFound(format!("{:?} has no operation {name:?}; leave `operation` out to list them", service.id));
    let operation = service.operations.iter().find(|operation| operation.name == name).ok_or_else(missing)?;
    Ok(compact(json!({
        "name": operation.name,
        "description": operation.description,
        "kind": service.kind,
        "endpoint": service.endpoint,
        "auth": service.auth,
        "method": operation.method,
        "path": operation.path,
        "body": (!operation.body.is_json()).then_some(operation.body),
        "deprecated": (operation.deprecated || service.deprecated).then_some(true),
        "input_schema": operation.input_schema(),
        "inputs_in": Value::from_iter(operation.inputs.iter().filter_map(|input| Some((&input.name, json!(input.place?))))),
        "outputs": operation.outputs,
    })))
}

fn summary(text: &str) -> String {
    signpost_engine::finding::shortened(text, SUMMARY_BYTES)
}

/// Drops an object's empty fields.
fn compact(mut object: Value) -> Value {
    let empty = [Value::Null, json!(""), json!([]), json!({})];
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !empty.contains(value));
    }
    object
}
