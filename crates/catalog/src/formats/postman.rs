//! Postman collections 2.0 and 2.1. Requests are full of real values, so only names and shapes are read.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json_schema::{Expander, of_example};
use super::prose;
use super::tidy::MOST_TAGS;
use super::tree::Tree;
use crate::credentials::names_secret;
use crate::{BodyFormat, Operation, Parameter, Place, Service};

const LONGEST_VARIABLE: usize = 300;
const ROUTINE_HEADERS: [&str; 4] = ["accept", "content-type", "authorization", "cookie"];

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{([^{}]*)\}\}").expect("valid"));
static BARE_VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"([:\[,]\s*)\{\{[^{}]*\}\}").expect("valid"));
static PATH_INPUT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([^{}/]+)\}").expect("valid"));

pub(super) fn is_collection(value: &Value) -> bool {
    value["info"].is_object() && value["item"].is_array()
}

pub(super) fn service(collection: &Value) -> Service {
    let (info, mut folders, mut requests) = (&collection["info"], Vec::new(), Vec::new());
    flatten(collection, &mut folders, &mut requests);
    let variables = variables(collection);
    let addresses: Vec<_> = requests.iter().map(|item| address(&item["request"], &variables)).collect();
    let origins = addresses.iter().map(|(origin, _)| origin).counts();
    let endpoint = addresses.iter().rev().map(|(origin, _)| origin).max_by_key(|origin| origins[origin]);
    let path = |(origin, path): &(String, String)| {
        if Some(origin) == endpoint { path.clone() } else { format!("{origin}{path}") }
    };
    let mut holders =
        std::iter::once(collection).chain(folders.iter().copied()).chain(requests.iter().map(|item| &item["request"]));
    let name = info["name"].text().unwrap_or_default();
    let numbers = ["major", "minor", "patch"].iter().filter_map(|part| info["version"][part].text()).join(".");
    Service {
        id: name.clone(),
        name,
        description: description(info, prose::SERVICE),
        kind: Some("rest".to_owned()),
        tags: folders.iter().filter_map(|folder| folder["name"].text()).unique().take(MOST_TAGS).collect(),
        operations: requests
            .iter()
            .zip(&addresses)
            .map(|(item, address)| operation(item, path(address), requests.len()))
            .collect(),
        endpoint: endpoint.cloned(),
        auth: holders.find_map(|holder| holder["auth"]["type"].as_str()).map(auth_kind),
        version: info["version"].text().or(Some(numbers)),
        ..Service::default()
    }
}

fn flatten<'a>(folder: &'a Value, folders: &mut Vec<&'a Value>, requests: &mut Vec<&'a Value>) {
    for item in folder["item"].items() {
        if item["item"].is_array() {
            folders.push(item);
            flatten(item, folders, requests);
        } else if !item["request"].is_null() {
            requests.push(item);
        }
    }
}

fn auth_kind(postman: &str) -> String {
    match postman {
        "noauth" => "none",
        "apikey" => "api_key",
        "jwt" => "bearer",
        other => other,
    }
    .to_owned()
}

fn description(holder: &Value, most: usize) -> String {
    prose::of(holder["description"].get("content").unwrap_or(&holder["description"]), most)
}

fn raw_address(request: &Value) -> String {
    let url = request.get("url").unwrap_or(request);
    let from_parts = || {
        let scheme = url["protocol"].text().map(|scheme| format!("{scheme}://")).unwrap_or_default();
        format!("{scheme}{}/{}", url["host"].texts().join("."), url["path"].texts().join("/"))
    };
    url.text().or(url["raw"].text()).unwrap_or_else(from_parts)
}

/// The values of the collection's variables, but for those that may be credentials. Of namesakes the first counts.
fn variables(collection: &Value) -> FxHashMap<&str, String> {
    let listed = collection["variable"].items().iter().rev();
    let pairs = listed.filter_map(|variable| Some((variable["key"].as_str()?, variable["value"].text()?)));
    pairs.filter(|(name, value)| !names_secret(name) && value.len() <= LONGEST_VARIABLE).collect()
}

/// A request's origin and its path, with inputs as `{name}`. Variables are filled in only in the origin.
fn address(request: &Value, variables: &FxHashMap<&str, String>) -> (String, String) {
    let raw = raw_address(request);
    let raw = raw.split(['?', '#']).next().unwrap_or_default();
    let host_start = raw.find("://").map_or(0, |scheme| scheme + "://".len());
    let (origin, path) = raw.split_at(raw[host_start..].find('/').map_or(raw.len(), |slash| host_start + slash));
    let origin = VARIABLE.replace_all(origin, |found: &Captures| {
        variables.get(&found[1]).cloned().unwrap_or_else(|| format!("{{{}}}", &found[1]))
    });
    let path = VARIABLE.replace_all(path, "{$1}");
    let mut steps = path
        .split('/')
        .map(|step| step.strip_prefix(':').map_or_else(|| step.to_owned(), |name| format!("{{{name}}}")));
    (origin.trim_end_matches('/').to_owned(), steps.join("/"))
}

fn operation(item: &Value, path: String, operations: usize) -> Operation {
    let (request, url) = (&item["request"], &item["request"]["url"]);
    let input = |name: &str, about: &Value, place| Parameter {
        name: name.to_owned(),
        description: description(about, prose::PARAMETER),
        place: Some(place),
        required: place == Place::Path,
        ..Parameter::default()
    };
    let listed = |list: &Value, place| -> Vec<_> {
        list.items().iter().filter_map(|entry| Some(input(entry["key"].as_str()?, entry, place))).collect()
    };
    let about =
        |name: &str| url["variable"].items().iter().find(|variable| variable["key"] == name).unwrap_or(&Value::Null);
    let mut inputs: Vec<_> =
        PATH_INPUT.captures_iter(&path).map(|found| input(&found[1], about(&found[1]), Place::Path)).collect();
    inputs.extend(listed(&url["query"], Place::Query));
    let raw = raw_address(request);
    let raw_query = raw.split_once('?').into_iter().flat_map(|(_, query)| query.split('&'));
    inputs.extend(
        raw_query.filter_map(|pair| pair.split_once('=')).map(|(name, _)| input(name, &Value::Null, Place::Query)),
    );
    inputs.extend(
        listed(&request["header"], Place::Header)
            .into_iter()
            .filter(|header| !ROUTINE_HEADERS.contains(&header.name.to_lowercase().as_str())),
    );
    let body = &request["body"];
    inputs.extend(listed(body.first_of(&["urlencoded", "formdata"]), Place::Body));
    let sent = shape_of(body.get("raw").unwrap_or(&body["graphql"]["variables"]));
    inputs.extend(Expander::new(&sent, operations).inputs(&sent, Some(Place::Body)));
    let success = item["response"].items().iter().find(|reply| reply["code"].as_u64().is_none_or(|code| code < 300));
    let received = shape_of(success.map_or(&Value::Null, |reply| &reply["body"]));
    let method = request["method"].text().map_or_else(|| "GET".to_owned(), |method| method.to_uppercase());
    Operation {
        name: item["name"].text().unwrap_or_else(|| format!("{method} {path}")),
        description: description(if request.has("description") { request } else { item }, prose::OPERATION),
        inputs: inputs
            .into_iter()
            .filter(|input| !input.name.is_empty())
            .unique_by(|input| (input.name.clone(), input.place.map(|place| place as u8)))
            .collect(),
        outputs: Expander::new(&received, operations).outputs(&received),
        method: Some(method),
        path: Some(path),
        body: match body["mode"].as_str() {
            Some("urlencoded") => BodyFormat::Form,
            Some("formdata") => BodyFormat::Multipart,
            _ => BodyFormat::Json,
        },
        deprecated: false,
    }
}

/// The schema of a JSON example, in which a variable may stand for a value.
fn shape_of(example: &Value) -> Value {
    let text = example.as_str().unwrap_or_default();
    let parsed =
        serde_json::from_str(text).or_else(|_| serde_json::from_str(&BARE_VARIABLE.replace_all(text, "${1}null")));
    of_example(&parsed.unwrap_or_default())
}
