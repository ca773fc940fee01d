//! Agentic Resource Discovery manifests. What an entry links to is never fetched; what it holds in `data` is read.

use itertools::Itertools;
use serde_json::Value;

use super::tree::Tree;
use super::{Input, Position, Reading, mcp, openapi, prose};
use crate::{Attribute, Operation, Service};

/// The kind of service that each word of a media type stands for.
const KINDS: [(&str, &str); 6] = [
    ("mcp", "mcp"),
    ("a2a", "a2a"),
    ("openapi", "rest"),
    ("skill", "skill"),
    ("registry", "registry"),
    ("catalog", "catalog"),
];

pub(super) fn is_manifest(value: &Value) -> bool {
    value["entries"].is_array() && (value.has("specVersion") || value["entries"].items().iter().any(is_entry))
}

pub(super) fn is_entry(value: &Value) -> bool {
    value.has("identifier") && value.has("displayName")
}

pub(super) fn read_manifest(mut manifest: Value, position: &Position, input: &Input, reading: &mut Reading) {
    let host = manifest["host"]["displayName"].text();
    for (number, entry) in (1..).zip(manifest["entries"].as_array_mut().map(std::mem::take).unwrap_or_default()) {
        read_entry(entry, host.clone(), position.within(format_args!("entry {number}")), input, reading);
    }
}

pub(super) fn read_entry(
    mut entry: Value,
    host: Option<String>,
    position: Position,
    input: &Input,
    reading: &mut Reading,
) {
    let Some(id) = entry["identifier"].text() else { return reading.skip(position, "it has no `identifier`") };
    let data = entry["data"].take();
    if is_manifest(&data) {
        return read_manifest(data, &position, input, reading);
    }
    let mut held = match openapi::is_document(&data) {
        true => openapi::service(data, input, &position, reading),
        false => Service { operations: mcp::operations(&data["tools"], &position, reading), ..Service::default() },
    };
    if held.operations.is_empty() {
        held.operations =
            entry["capabilities"].texts().into_iter().map(|name| Operation { name, ..Operation::default() }).collect();
    }
    let description = Some(prose::of(&entry["description"], prose::SERVICE)).filter(|text| !text.is_empty());
    let examples = entry["representativeQueries"].texts().join("; ");
    let examples = (!examples.is_empty()).then(|| format!("For example: {examples}"));
    let media_type = entry.first_of(&["type", "mediaType"]).text();
    let kind = media_type.as_ref().and_then(|media_type| KINDS.iter().find(|(word, _)| media_type.contains(word)));
    let facts = entry["metadata"]
        .fields()
        .filter_map(|(name, fact)| Some((name.clone(), serde_json::from_value(fact.clone()).ok()?)));
    let own = [("ard_identifier", Some(id.clone())), ("media_type", media_type)];
    let service = Service {
        name: entry["displayName"].text().unwrap_or_default(),
        description: [description.unwrap_or(held.description)].into_iter().chain(examples).join("\n"),
        url: entry["url"].text().or(held.url),
        provider: host.or_else(|| Some(id.strip_prefix("urn:")?.split(':').nth(1)?.to_owned())),
        kind: kind.map(|(_, kind)| (*kind).to_owned()),
        tags: entry["tags"].texts(),
        attributes: facts
            .chain(own.into_iter().filter_map(|(name, text)| Some((name.to_owned(), Attribute::Text(text?)))))
            .collect(),
        version: entry["version"].text().or(held.version),
        id,
        ..held
    };
    reading.add_with_id(position, service);
}
