//! MCP: a server is a service, and its tools are the operations.

use std::collections::BTreeMap;

use serde_json::Value;

use super::json_schema::{self, Expander};
use super::tree::Tree;
use super::{Input, Position, Reading, prose, stem_and_extension};
use crate::{Attribute, Operation, Parameter, Service};

/// Where a registry puts what it says of a server, as against what the publisher says.
const OFFICIAL: &str = "io.modelcontextprotocol.registry/official";
const INPUT_SCHEMA: [&str; 3] = ["inputSchema", "input_schema", "parameters"];
/// A tool's description is all that an agent has to go by, so more of it is kept.
const TOOL_DESCRIPTION: usize = 2_000;

/// What a registry says of one version of a server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RegistryStatus {
    Active,
    Deprecated,
    /// Often for spam or malware.
    Deleted,
    /// There is a later version.
    Superseded,
}

impl RegistryStatus {
    /// The status in a registry's record.
    pub fn of(record: &Value) -> Self {
        let official = &record["_meta"][OFFICIAL];
        match official.get("status").unwrap_or(&record["status"]).as_str() {
            _ if official["isLatest"] == false => Self::Superseded,
            Some("deleted") => Self::Deleted,
            Some("deprecated") => Self::Deprecated,
            _ => Self::Active,
        }
    }
}

/// Whether it is `tools/list` output, with or without its envelope.
pub(super) fn is_tool_list(value: &Value) -> bool {
    let is_tool = |tool: &Value| {
        tool.has("name")
            && !tool.has("id")
            && INPUT_SCHEMA.iter().chain(&["arguments", "annotations"]).any(|sign| tool.has(sign))
    };
    value["result"]["tools"].is_array()
        || (value["tools"].is_array() && !value.has("id"))
        || value.items().iter().any(is_tool)
}

/// Whether it is a `server.json`, or a registry's record of one.
pub(super) fn is_server(value: &Value) -> bool {
    let has_schema = value["$schema"].as_str().is_some_and(|schema| schema.contains("modelcontextprotocol"));
    let has_sign = value["packages"].is_array() || value["remotes"].is_array() || value["version_detail"].is_object();
    value["server"]["name"].is_string() || (value["name"].is_string() && (has_schema || has_sign))
}

pub(super) fn read_tools(list: &Value, position: Position, input: &Input, reading: &mut Reading) {
    let holder = list.get("result").unwrap_or(list);
    let about = holder.first_of(&["serverInfo", "server_info"]);
    let file = stem_and_extension(input.path).0;
    let file = [".tools-list", ".tools", "-tools", "_tools"]
        .iter()
        .find_map(|ending| file.strip_suffix(ending))
        .unwrap_or(file);
    let name = about["name"].text().or(holder["name"].text()).unwrap_or_else(|| file.to_owned());
    let operations = operations(holder.get("tools").unwrap_or(holder), &position, reading);
    if operations.is_empty() {
        return reading.skip(position, "the server lists no tools");
    }
    if holder["nextCursor"].is_string() {
        reading.warn(position.clone(), "this is only one page of the server's tools");
    }
    let description = about.get("description").unwrap_or(holder.first_of(&["description", "instructions"]));
    let service = Service {
        name: about["title"].text().unwrap_or_else(|| name.clone()),
        id: name,
        description: prose::of(description, prose::SERVICE),
        url: about.first_of(&["websiteUrl", "repo_url"]).text(),
        kind: Some("mcp".to_owned()),
        categories: about["server_category"].texts(),
        endpoint: holder["endpoint"].text(),
        version: version(about.first_of(&["version", "server_version"])),
        operations,
        ..Service::default()
    };
    reading.add(position, service);
}

pub(super) fn read_server(record: &Value, position: Position, reading: &mut Reading) {
    let server = record.get("server").unwrap_or(record);
    let status = RegistryStatus::of(record);
    if status == RegistryStatus::Deleted {
        return reading.warn(position, format!("{} is marked as deleted and was left out", server["name"]));
    }
    let (repository, package, remote) =
        (server["repository"]["url"].text(), &server["packages"][0], &server["remotes"][0]);
    let package_name = package.first_of(&["identifier", "name"]).text();
    let own_name = server["name"].text().or(package_name.clone()).unwrap_or_default();
    let (publisher, short_name) = own_name.rsplit_once('/').unwrap_or(("", &own_name));
    let facts = [
        ("package", package_name),
        ("package_registry", package.first_of(&["registryType", "registry_type", "registry_name"]).text()),
        ("transport", remote.first_of(&["type", "transport_type"]).text().or(package["transport"]["type"].text())),
        ("repository", repository.clone()),
    ];
    let attributes: BTreeMap<_, _> =
        facts.into_iter().filter_map(|(name, fact)| Some((name.to_owned(), Attribute::Text(fact?)))).collect();
    let mut settings = remote["headers"]
        .items()
        .iter()
        .chain(package.first_of(&["environmentVariables", "environment_variables"]).items());
    let needs_key = settings.any(|setting| setting.first_of(&["isSecret", "is_secret"]) == true);
    let service = Service {
        name: server["title"].text().unwrap_or_else(|| short_name.to_owned()),
        description: prose::of(&server["description"], prose::SERVICE),
        url: server.first_of(&["websiteUrl", "website_url"]).text().or(repository),
        provider: Some(publisher.to_owned()),
        kind: Some("mcp".to_owned()),
        operations: operations(&server["tools"], &position, reading),
        attributes,
        endpoint: remote["url"].text(),
        auth: needs_key.then(|| "api_key".to_owned()),
        version: version(server.get("version").unwrap_or(&server["version_detail"]["version"])),
        deprecated: status == RegistryStatus::Deprecated,
        id: own_name,
        ..Service::default()
    };
    reading.add(position, service);
}

/// Templates and scraped lists put placeholders and remarks where a version belongs.
fn version(value: &Value) -> Option<String> {
    value.text().filter(|version| version.contains(|letter: char| letter.is_ascii_digit()))
}

pub(super) fn operations(tools: &Value, position: &Position, reading: &mut Reading) -> Vec<Operation> {
    let mut operations = Vec::new();
    for (number, tool) in (1..).zip(tools.items()) {
        let Some(name) = tool["name"].text() else {
            reading.warn(position.within(format_args!("tool {number}")), "a tool with no name was left out");
            continue;
        };
        let (input, output) = (input_schema(tool), tool.first_of(&["outputSchema", "output_schema"]));
        let mut inputs = Expander::new(&input, tools.items().len()).inputs(&input, None);
        inputs.extend(tool["arguments"].items().iter().filter_map(argument));
        let title = tool.get("title").unwrap_or(&tool["annotations"]["title"]);
        let description = prose::of(tool.get("description").unwrap_or(title), TOOL_DESCRIPTION);
        operations.push(Operation {
            name,
            description,
            inputs,
            outputs: Expander::new(output, 1).outputs(output),
            ..Operation::default()
        });
    }
    operations
}

/// Saved lists also hold the schema as a string, or an example in its place.
fn input_schema(tool: &Value) -> Value {
    let given = tool.first_of(&INPUT_SCHEMA);
    let schema = given.as_str().map_or_else(|| given.clone(), |text| serde_json::from_str(text).unwrap_or_default());
    let is_schema = schema["type"] == "object"
        || ["properties", "$ref", "allOf", "anyOf", "oneOf", "$schema"].iter().any(|sign| schema.has(sign));
    if is_schema { schema } else { json_schema::of_example(&schema) }
}

fn argument(argument: &Value) -> Option<Parameter> {
    Some(Parameter {
        name: argument["name"].text()?,
        description: prose::of(argument.first_of(&["description", "desc"]), prose::PARAMETER),
        value_type: argument["type"].text(),
        required: argument.get("required").map_or(argument["optional"] != true, |required| required == true),
        ..Parameter::default()
    })
}
