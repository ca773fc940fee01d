//! OpenAPI 2, 3.0 and 3.1. A walk over the tree, so that one odd value costs no more than itself.

use itertools::Itertools;
use serde_json::Value;

use super::json_schema::Expander;
use super::tidy::{MOST_OPERATIONS, MOST_TAGS};
use super::tree::Tree;
use super::{Input, Position, Reading, bundle, prose, stem_and_extension};
use crate::{BodyFormat, Operation, Parameter, Place, Service};

const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
const MOST_PARAMETERS: usize = 100;
const LONGEST_NAME: usize = 300;

pub(super) fn is_document(value: &Value) -> bool {
    value.first_of(&["openapi", "swagger"]).text().is_some()
        && (value["info"].is_object() || value["paths"].is_object())
}

/// The API as a service whose id is its title.
pub(super) fn service(mut document: Value, input: &Input, position: &Position, reading: &mut Reading) -> Service {
    bundle::bundle(&mut document, input, reading);
    let info = Expander::new(&document, 1).resolve(&document["info"]);
    let name = info["title"].text().unwrap_or_else(|| stem_and_extension(input.path).0.to_owned());
    let operations = operations(&document, position, reading);
    let categories = info["x-apisguru-categories"].texts().into_iter().map(|category| sentence_case(&category));
    Service {
        id: name.clone(),
        name,
        description: prose::joined(&info["summary"], &info["description"], prose::SERVICE),
        url: document["externalDocs"]["url"].text().or(info["contact"]["url"].text()),
        provider: info["x-providerName"].text().or(info["contact"]["name"].text()),
        kind: Some("rest".to_owned()),
        categories: categories.collect(),
        tags: document["tags"].items().iter().filter_map(|tag| tag["name"].text()).unique().take(MOST_TAGS).collect(),
        endpoint: endpoint(&document, input),
        auth: auth(&document).map(str::to_owned),
        version: info["version"].text(),
        deprecated: info["x-deprecated"] == true
            || (!operations.is_empty() && operations.iter().all(|operation| operation.deprecated)),
        operations,
        ..Service::default()
    }
}

fn sentence_case(slug: &str) -> String {
    let mut letters = slug.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn endpoint(document: &Value, input: &Input) -> Option<String> {
    let schemes = document["schemes"].texts();
    let scheme =
        schemes.first().filter(|_| !schemes.iter().any(|scheme| scheme == "https")).map_or("https", String::as_str);
    let base = document["basePath"].text();
    let address = match (server(&document["servers"]), document["host"].text()) {
        (Some(server), _) => server,
        (None, Some(host)) => format!("{scheme}://{host}{}", base.unwrap_or_default()),
        (None, None) => base.unwrap_or_else(|| "/".to_owned()),
    };
    // A relative address counts from where the document is served.
    let address = match input.address.filter(|_| !address.contains("://")) {
        Some(served) => served.join(&address).ok()?.into(),
        None if address.starts_with("//") => format!("{scheme}:{address}"),
        None => address,
    };
    Some(address.trim_end_matches('/').to_owned())
}

/// The first server's address with its variables filled in, unless the second is its secure twin.
fn server(servers: &Value) -> Option<String> {
    let secure = servers
        .items()
        .iter()
        .take(2)
        .find(|server| server["url"].as_str().is_some_and(|url| url.starts_with("https")));
    let server = secure.unwrap_or(&servers[0]);
    let variables = server["variables"].fields().filter(|(name, _)| !crate::credentials::names_secret(name));
    let fill = |address: String, (name, variable): (&String, &Value)| match variable["default"].text() {
        Some(default) => address.replacen(&format!("{{{name}}}"), &default, 1),
        None => address,
    };
    Some(variables.take(MOST_PARAMETERS).fold(server["url"].text()?, fill))
}

fn auth(document: &Value) -> Option<&'static str> {
    let schemes = document.pointer("/components/securitySchemes").unwrap_or(&document["securityDefinitions"]);
    let demanded = document["security"].items().iter().flat_map(Tree::fields).find_map(|(name, _)| schemes.get(name));
    let Some(scheme) = demanded.or_else(|| Some(schemes.fields().next()?.1)) else {
        return document["security"].is_array().then_some("none");
    };
    let scheme = Expander::new(document, 1).resolve(scheme);
    Some(match (scheme["type"].as_str()?, scheme["scheme"].text().unwrap_or_default().to_lowercase().as_str()) {
        ("apiKey", _) => "api_key",
        ("oauth2" | "openIdConnect", _) => "oauth2",
        ("basic", _) | ("http", "basic") => "basic",
        ("http", "bearer") => "bearer",
        ("mutualTLS", _) => "mutual_tls",
        _ => "other",
    })
}

fn operations(document: &Value, position: &Position, reading: &mut Reading) -> Vec<Operation> {
    let mut declared = Vec::new();
    let paths = ["paths", "x-ms-paths"]
        .into_iter()
        .flat_map(|field| Expander::new(document, 1).resolve(&document[field]).fields());
    for (path, item) in paths.filter(|(path, _)| !path.starts_with("x-")) {
        let item = Expander::new(document, 1).resolve(item);
        if let Some(reference) = item["$ref"].as_str() {
            reading
                .warn(position.within(path), format!("the reference {} leads nowhere", bundle::as_written(reference)));
        }
        declared.extend(METHODS.iter().filter(|method| item[method].is_object()).map(|method| (path, item, *method)));
        // One too many is enough to have the service refused.
        declared.truncate(MOST_OPERATIONS + 1);
    }
    let read = |&(path, item, method): &(&String, &Value, &str)| {
        let mut expander = Expander::new(document, declared.len());
        let operation = operation(document, path, item, method, &mut expander);
        for reference in expander.dangling.into_iter().map(bundle::as_written) {
            reading.warn(position.within(&operation.name), format!("the reference {reference} leads nowhere"));
        }
        operation
    };
    declared.iter().map(read).collect()
}

fn operation<'a>(
    document: &Value,
    path: &str,
    item: &'a Value,
    method: &str,
    expander: &mut Expander<'a>,
) -> Operation {
    let (declared, method) = (expander.resolve(&item[method]), method.to_uppercase());
    let listed = declared["parameters"].items().iter().chain(item["parameters"].items()).take(MOST_PARAMETERS);
    let listed: Vec<_> = listed.map(|parameter| expander.resolve(parameter)).collect();
    let mut inputs = parameters(&listed, expander);
    let body = expander.resolve(&declared["requestBody"]);
    inputs.extend(body_inputs(content_schema(body), body, expander));
    inputs.sort_by_key(|input| input.place == Some(Place::Body));
    let success =
        declared["responses"].fields().filter(|(status, _)| status.starts_with('2')).min_by_key(|(status, _)| *status);
    let reply = expander.resolve(success.map_or(&Value::Null, |(_, reply)| reply));
    let own_server =
        server(&declared["servers"]).or_else(|| server(&item["servers"])).filter(|server| server.contains("://"));
    // Some documents tell operations on one path apart by a fragment, which is never sent.
    let sent_path = path.split('#').next().unwrap_or(path);
    Operation {
        name: name(&declared["operationId"]).map_or_else(|| format!("{method} {path}"), str::to_owned),
        description: prose::joined(
            declared.get("summary").unwrap_or(&item["summary"]),
            &declared["description"],
            prose::OPERATION,
        ),
        inputs,
        outputs: expander.outputs(content_schema(reply)),
        method: Some(method),
        path: Some(format!("{}{sent_path}", own_server.unwrap_or_default().trim_end_matches('/'))),
        body: match preferred_content(body) {
            Some((media_type, _)) => format_of(media_type).unwrap_or_default(),
            None => version_2_format(&listed, declared.get("consumes").unwrap_or(&document["consumes"])),
        },
        deprecated: declared["deprecated"] == true,
    }
}

fn name(value: &Value) -> Option<&str> {
    value.as_str().filter(|name| !name.trim().is_empty()).map(|name| &name[..name.floor_char_boundary(LONGEST_NAME)])
}

fn parameters<'a>(listed: &[&'a Value], expander: &mut Expander<'a>) -> Vec<Parameter> {
    let mut inputs = Vec::new();
    for parameter in listed.iter().copied().unique_by(|parameter| (name(&parameter["name"]), parameter["in"].as_str()))
    {
        let place = match parameter["in"].as_str() {
            Some("body") => {
                inputs.extend(body_inputs(&parameter["schema"], parameter, expander));
                continue;
            }
            Some("path") => Some(Place::Path),
            Some("query") => Some(Place::Query),
            Some("header") => Some(Place::Header),
            Some("formData") => Some(Place::Body),
            _ => None,
        };
        let Some(name) = name(&parameter["name"]) else { continue };
        // Version 2 has the schema's keywords on the parameter itself.
        let input = expander
            .input(name, Some(content_schema(parameter)).filter(|schema| !schema.is_null()).unwrap_or(parameter));
        let description = Some(prose::of(&parameter["description"], prose::PARAMETER)).filter(|text| !text.is_empty());
        let required = parameter["required"] == true || place == Some(Place::Path);
        inputs.push(Parameter { place, required, description: description.unwrap_or(input.description), ..input });
    }
    inputs
}

/// The fields of a body, or the body as one input if it has none.
fn body_inputs<'a>(schema: &'a Value, body: &Value, expander: &mut Expander<'a>) -> Vec<Parameter> {
    let fields = expander.inputs(schema, Some(Place::Body));
    if !fields.is_empty() || schema.is_null() {
        return fields;
    }
    vec![Parameter { place: Some(Place::Body), required: body["required"] == true, ..expander.input("body", schema) }]
}

/// The schema of a parameter, body or reply.
fn content_schema(holder: &Value) -> &Value {
    &preferred_content(holder).map_or(holder, |(_, media)| media)["schema"]
}

/// Of several media types, the one that is easiest to write a request in.
fn preferred_content(holder: &Value) -> Option<(&String, &Value)> {
    let offered = holder["content"].fields().take(MOST_PARAMETERS);
    offered.min_by_key(|(media_type, _)| (format_of(media_type).is_none(), format_of(media_type)))
}

fn format_of(media_type: &str) -> Option<BodyFormat> {
    let signs = [("json", BodyFormat::Json), ("urlencoded", BodyFormat::Form), ("form-data", BodyFormat::Multipart)];
    signs.into_iter().find(|(sign, _)| media_type.contains(sign)).map(|(_, format)| format)
}

/// Version 2 has a form's fields as parameters, and its media types under `consumes`.
fn version_2_format(parameters: &[&Value], consumes: &Value) -> BodyFormat {
    if !parameters.iter().any(|parameter| parameter["in"] == "formData") {
        return BodyFormat::Json;
    }
    if parameters.iter().any(|parameter| parameter["type"] == "file") {
        return BodyFormat::Multipart;
    }
    let formats = consumes.items().iter().take(MOST_PARAMETERS).filter_map(Value::as_str).filter_map(format_of);
    formats.filter(|format| !format.is_json()).min().unwrap_or(BodyFormat::Form)
}
