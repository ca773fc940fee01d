//! Backstage descriptors. APIs, components and resources are services; their domains and systems are categories.

use std::collections::VecDeque;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::input::resolve;
use super::tree::{self, Tree};
use super::{Input, Position, Reading, openapi, prose};
use crate::{Attribute, Operation, Service};

static RPC: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^\s*rpc\s+(\w+)").expect("valid"));
static GRAPHQL_ROOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"type\s+(?:Query|Mutation|Subscription)\b[^{]*\{([^}]*)\}").expect("valid"));
/// Comments and arguments are matched too, so that nothing within them is taken for a field.
static GRAPHQL_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)""".*?"""|"[^"]*"|#[^\n]*|(\w+)\s*(?:\([^)]*\))?\s*:|\([^)]*\)"#).expect("valid")
});

struct Entity {
    /// The file that its relative references count from.
    file: String,
    position: Position,
    value: Value,
}

pub(super) fn is_entity(value: &Value) -> bool {
    value["apiVersion"].as_str().is_some_and(|version| version.contains("backstage.io/")) && value["kind"].is_string()
}

pub(super) fn read(entities: Vec<(Position, Value)>, input: &Input, reading: &mut Reading) {
    let entities =
        entities.into_iter().map(|(position, value)| Entity { file: input.path.to_owned(), position, value });
    let entities = with_locations(entities.collect(), input, reading);
    let groupings = entities
        .iter()
        .filter_map(|entity| Some(((entity.kind(), entity.value["metadata"]["name"].text()?), &entity.value)));
    let groupings: FxHashMap<_, _> = groupings.collect();
    for entity in entities.iter().filter(|entity| ["api", "component", "resource"].contains(&entity.kind().as_str())) {
        let service = service(entity, &groupings, input, reading);
        reading.add(entity.position.clone(), service);
    }
}

impl Entity {
    fn kind(&self) -> String {
        self.value["kind"].text().unwrap_or_default().to_lowercase()
    }
}

/// The entities, and those of each file that a Location leads to.
fn with_locations(mut waiting: VecDeque<Entity>, input: &Input, reading: &mut Reading) -> Vec<Entity> {
    let (mut entities, mut seen) = (Vec::new(), FxHashSet::from_iter([input.path.to_owned()]));
    while let Some(entity) = waiting.pop_front() {
        let targets = entity.value["spec"].first_of(&["targets", "target"]).texts();
        for target in targets.into_iter().filter(|_| entity.kind() == "location") {
            let read = resolve(&entity.file, &target).and_then(|file| {
                let text = if seen.insert(file.clone()) { input.saved_text(&file)? } else { String::new() };
                Ok((tree::yaml(&text).map_err(|error| error.to_string())?, file))
            });
            match read {
                Ok((documents, file)) => {
                    let found = documents.into_iter().filter(is_entity);
                    waiting.extend(found.map(|value| Entity {
                        file: file.clone(),
                        position: Position::Named(file.clone()),
                        value,
                    }));
                    reading.parts.push(file);
                }
                Err(reason) => reading.skip(entity.position.clone(), format!("{target} was not read: {reason}")),
            }
        }
        entities.push(entity);
    }
    entities
}

fn service(
    entity: &Entity,
    groupings: &FxHashMap<(String, String), &Value>,
    input: &Input,
    reading: &mut Reading,
) -> Service {
    let (metadata, spec) = (&entity.value["metadata"], &entity.value["spec"]);
    let defined = definition(entity, input, reading).unwrap_or_else(|reason| {
        reading.warn(entity.position.clone(), format!("the definition of {} was not read: {reason}", metadata["name"]));
        Service::default()
    });
    let grouping = |kind: &str, reference: &Value| {
        let name = referred_name(reference)?;
        let found = groupings.get(&(kind.to_owned(), name.clone())).copied().unwrap_or(&Value::Null);
        Some((found["metadata"]["title"].text().unwrap_or(name), found))
    };
    let system = grouping("system", &spec["system"]);
    let domain = grouping("domain", system.as_ref().map_or(&spec["domain"], |(_, system)| &system["spec"]["domain"]));
    let namespace = metadata["namespace"].text().unwrap_or_else(|| "default".to_owned());
    let description = Some(prose::of(&metadata["description"], prose::SERVICE)).filter(|text| !text.is_empty());
    Service {
        id: format!("{}:{namespace}/{}", entity.kind(), metadata["name"].text().unwrap_or_default()),
        name: metadata.first_of(&["title", "name"]).text().unwrap_or_default(),
        description: description.unwrap_or(defined.description),
        url: metadata["links"][0]["url"].text().or(defined.url),
        provider: referred_name(&spec["owner"]),
        kind: spec["type"].text().map(|kind| if kind == "openapi" { "rest".to_owned() } else { kind }),
        categories: vec![domain.into_iter().chain(system).map(|(title, _)| title).join(" > ")],
        tags: metadata["tags"].texts(),
        attributes: spec["lifecycle"]
            .text()
            .map(|stage| ("lifecycle".to_owned(), Attribute::Text(stage)))
            .into_iter()
            .collect(),
        deprecated: spec["lifecycle"] == "deprecated" || defined.deprecated,
        ..defined
    }
}

/// The name in a reference of the form `kind:namespace/name`.
fn referred_name(reference: &Value) -> Option<String> {
    reference.text()?.rsplit([':', '/']).next().map(str::to_owned)
}

/// What an API's definition says, whether it is written in place or in a file of the saved set.
fn definition(entity: &Entity, input: &Input, reading: &mut Reading) -> Result<Service, String> {
    let spec = &entity.value["spec"];
    let (text, file) = match spec["definition"].first_of(&["$text", "$openapi", "$asyncapi", "$json", "$yaml"]).as_str()
    {
        Some(reference) => {
            let file = resolve(&entity.file, reference)?;
            let text = input.saved_text(&file)?;
            reading.parts.push(file.clone());
            (text, file)
        }
        None if spec["definition"].is_object() => (spec["definition"].to_string(), entity.file.clone()),
        None => (spec["definition"].as_str().unwrap_or_default().to_owned(), entity.file.clone()),
    };
    let tree = || tree::either(&text).map_err(|error| error.to_string());
    let named =
        |found: regex::Captures| Some(Operation { name: found.get(1)?.as_str().to_owned(), ..Operation::default() });
    let operations = match spec["type"].as_str().filter(|_| !text.trim().is_empty()) {
        Some("openapi") => {
            return Ok(openapi::service(
                tree()?,
                &Input { path: &file, address: None, ..*input },
                &entity.position,
                reading,
            ));
        }
        Some("asyncapi") => channels(&tree()?),
        Some("grpc") => RPC.captures_iter(&text).filter_map(named).collect(),
        Some("graphql") => {
            let roots = GRAPHQL_ROOT.captures_iter(&text).filter_map(|found| found.get(1));
            roots.flat_map(|fields| GRAPHQL_FIELD.captures_iter(fields.as_str())).filter_map(named).collect()
        }
        _ => Vec::new(),
    };
    Ok(Service { operations, ..Service::default() })
}

/// AsyncAPI 3 lists its operations; version 2 has them within its channels.
fn channels(document: &Value) -> Vec<Operation> {
    let operation = |(name, entry): (&String, &Value)| {
        let about = Some(entry.first_of(&["subscribe", "publish"])).filter(|about| about.is_object()).unwrap_or(entry);
        let description = prose::joined(
            &about["summary"],
            about.get("description").unwrap_or(&entry["description"]),
            prose::OPERATION,
        );
        Operation {
            name: about["operationId"].text().unwrap_or_else(|| name.clone()),
            description,
            ..Operation::default()
        }
    };
    document.first_of(&["operations", "channels"]).fields().map(operation).collect()
}
