//! A request that is ready to send: an operation with the goal's details filled in.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use signpost_catalog::{BodyFormat, Context, Operation, Parameter, Place, Service};
use signpost_language::goal::Goal;
use url::{Url, form_urlencoded};
use utoipa::ToSchema;

use super::inputs;

/// Everything but RFC 3986's unreserved characters.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// These are not called with a plain HTTP request.
const OTHER_PROTOCOLS: [&str; 4] = ["soap", "mcp", "graphql", "grpc"];

/// How to call an operation for a goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReadyRequest {
    /// The page to open, for a website when nothing is missing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// A command for a POSIX shell, for an HTTP API. A missing input stands in it as its name in capitals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curl: Option<String>,
    /// The inputs that the goal gave values for, by name.
    #[schema(value_type = Object)]
    pub inputs: Map<String, Value>,
    /// What is still needed: required inputs, and any credential.
    pub missing: Vec<MissingInput>,
}

/// Something that a request needs and the goal did not give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MissingInput {
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
}

/// The request for one of a service's operations, unless there is nothing to say about it.
pub fn ready_request(goal: &Goal, context: &Context, service: &Service, operation: &Operation) -> Option<ReadyRequest> {
    let (mut request, mut arguments) = (ReadyRequest::default(), Vec::new());
    for input in &operation.inputs {
        if let Some(value) = inputs::value_for(input, goal, context) {
            request.inputs.insert(input.name.clone(), value.clone());
            arguments.push((input, value));
        } else if input.required || input.place == Some(Place::Path) {
            request.missing.push(MissingInput { name: input.name.clone(), description: input.description.clone() });
            arguments.push((input, placeholder(&input.name).into()));
        }
    }
    let auth = service.auth.as_deref().filter(|auth| *auth != "none");
    match HttpRequest::of(service, operation, &arguments) {
        Some(http) if http.method == "GET" && service.kind.as_deref() == Some("website") => {
            request.link = request.missing.is_empty().then(|| http.url.into());
        }
        http => {
            request.curl = http.map(|http| http.curl(auth));
            let credential =
                |auth| MissingInput { name: "credential".to_owned(), description: format!("Your {auth} credential") };
            request.missing.extend(auth.map(|auth| credential(auth.replace('_', " "))));
        }
    }
    (request != ReadyRequest::default()).then_some(request)
}

struct HttpRequest<'a> {
    method: &'a str,
    url: Url,
    headers: Vec<String>,
    body: Map<String, Value>,
    format: BodyFormat,
}

impl<'a> HttpRequest<'a> {
    fn of(service: &Service, operation: &'a Operation, arguments: &[(&Parameter, Value)]) -> Option<Self> {
        let is_http = !service.kind.as_deref().is_some_and(|kind| OTHER_PROTOCOLS.contains(&kind));
        let method = operation.method.as_deref().filter(|method| is_http && is_token(method))?;
        let path = operation.path.as_deref()?;
        let below_endpoint = || {
            let endpoint = service.endpoint.as_deref()?.trim_end_matches('/');
            Url::parse(&format!("{endpoint}/{}", path.trim_start_matches('/'))).ok()
        };
        let url =
            Url::parse(path).ok().or_else(below_endpoint).filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let mut request = Self { method, url, headers: Vec::new(), body: Map::new(), format: operation.body };
        for (input, value) in arguments {
            request.add(input, value);
        }
        Some(request)
    }

    fn add(&mut self, input: &Parameter, value: &Value) {
        let text = as_text(value);
        let usual = if matches!(self.method, "GET" | "HEAD" | "DELETE") { Place::Query } else { Place::Body };
        match input.place.unwrap_or(usual) {
            // The address is parsed before any value goes in, so that a value can never change the host.
            Place::Path => {
                let (name, escaped) = (&input.name, utf8_percent_encode(&text, ESCAPED).to_string());
                let path = self.url.path().replace(&format!("%7B{name}%7D"), &escaped);
                let query = self.url.query().map(|query| query.replace(&format!("{{{name}}}"), &escaped));
                self.url.set_path(&path);
                self.url.set_query(query.as_deref());
            }
            Place::Query => drop(self.url.query_pairs_mut().append_pair(&input.name, &text)),
            Place::Header if is_token(&input.name) => self.headers.push(format!("{}: {text}", input.name)),
            Place::Header => {}
            Place::Body => drop(self.body.insert(input.name.clone(), value.clone())),
        }
    }

    fn curl(self, auth: Option<&str>) -> String {
        let mut words = vec!["curl".to_owned()];
        // Curl would read brackets and braces as a pattern for many addresses.
        if self.url.as_str().contains(['[', '{']) {
            words.push("--globoff".to_owned());
        }
        match self.method {
            "GET" => {}
            // With `-X HEAD`, curl would wait for a body.
            "HEAD" => words.push("--head".to_owned()),
            method => words.push(format!("-X {method}")),
        }
        words.push(quoted(self.url.as_str()));
        words.extend(self.headers.iter().map(|header| format!("-H {}", quoted(header))));
        match auth {
            Some("bearer" | "oauth2") => words.push("-H 'Authorization: Bearer TOKEN'".to_owned()),
            Some("basic") => words.push("-u 'USER:PASSWORD'".to_owned()),
            _ => {}
        }
        words.extend((!self.body.is_empty()).then(|| body_options(self.body, self.format)));
        words.join(" ")
    }
}

/// The options with which curl sends these fields. None of them reads a file for a value that begins with `@`.
fn body_options(fields: Map<String, Value>, format: BodyFormat) -> String {
    let texts = fields.iter().map(|(name, value)| (name, as_text(value)));
    match format {
        BodyFormat::Json => {
            format!("-H 'Content-Type: application/json' -d {}", quoted(&Value::Object(fields).to_string()))
        }
        BodyFormat::Form => {
            format!("-d {}", quoted(&form_urlencoded::Serializer::new(String::new()).extend_pairs(texts).finish()))
        }
        BodyFormat::Multipart => {
            texts.map(|(name, text)| format!("--form-string {}", quoted(&format!("{name}={text}")))).join(" ")
        }
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn placeholder(name: &str) -> String {
    name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter.to_ascii_uppercase() } else { '_' }).collect()
}

/// Whether text can stand as a method or a header's name, and means nothing to a shell or to curl.
fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"-_".contains(&letter))
}

/// One word for a POSIX shell.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
