//! Agentic Resource Discovery's `POST /search`. The standard is a moving draft, so all that knows of it is here.

use std::collections::BTreeMap;

use axum::extract::State;
use axum::http::HeaderMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use signpost_catalog::{Attribute, Filter, Predicate, Service, Values};
use signpost_engine::finding::{Match, SearchRequest};
use signpost_engine::{Caller, Engine, Error, limits};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::extract::{Json, Who};
use crate::problem::{Problem, Reply};
use crate::{App, origins};

/// The type of an entry that came from no ARD manifest. Its `url` leads to its service record.
const RECORD_TYPE: &str = "application/vnd.signpost.service+json";
const FILTER_FIELDS: [&str; 7] = ["identifier", "publisher", "displayName", "type", "tags", "capabilities", "version"];
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-').remove(b'/');
const CAPABILITIES_SHOWN: usize = 20;
/// A result this many nats behind the best gets half its score.
const HALVING_NATS: f32 = 6.0;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(discover))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schema(example = json!({"query": {"text": "send a text message"}, "pageSize": 5}))]
struct ArdRequest {
    query: ArdQuery,
    /// Signpost knows no other registries, so every mode searches its own catalog.
    #[serde(rename = "federation")]
    _federation: Option<ArdFederation>,
    #[schema(minimum = 1, maximum = 100)]
    page_size: Option<usize>,
    page_token: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ArdFederation {
    Auto,
    Referrals,
    None,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ArdQuery {
    /// It binds prefixes for extension terms, and only core terms can be filtered on here.
    #[serde(rename = "@context")]
    _context: Option<serde_json::Value>,
    text: String,
    /// An entry must have one of the values of each field.
    #[serde(default)]
    filter: BTreeMap<String, Values>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ArdResults {
    results: Vec<ArdEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page_token: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ArdEntry {
    identifier: String,
    display_name: String,
    #[serde(rename = "type")]
    media_type: String,
    url: String,
    description: String,
    tags: Vec<String>,
    capabilities: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    /// Up to 100 when the goal is met well, and up to 50 when it is met weakly.
    score: u8,
    source: String,
}

/// Search as an Agentic Resource Discovery registry
///
/// Problem documents from this route also carry the standard's `errorCode` and `message`.
#[utoipa::path(post, path = "/search", tag = "Agents", request_body = ArdRequest, responses((status = OK, body = ArdResults)))]
async fn discover(
    State(engine): State<Engine>,
    Who(caller): Who,
    headers: HeaderMap,
    request: Reply<Json<ArdRequest>>,
) -> Reply<Json<ArdResults>> {
    let found = async { Ok(search(&engine, &caller, &Registry::at(&headers), request?.0).await?) };
    found.await.map(Json).map_err(Problem::for_ard)
}

async fn search(
    engine: &Engine,
    caller: &Caller,
    registry: &Registry,
    request: ArdRequest,
) -> Result<ArdResults, Error> {
    limits::check_text("query.text", &request.query.text, limits::GOAL_CHARACTERS)?;
    let limit = Some(limits::count("pageSize", request.page_size, 10, 100)?);
    let foreign = |_| Error::Invalid("`pageToken` is not one that this registry gave".to_owned());
    let offset = request.page_token.map(|token| token.parse()).transpose().map_err(foreign)?;
    let filter = Some(registry.filter(request.query.filter)?);
    let asked = SearchRequest { goal: request.query.text, filter, ..SearchRequest::default() };
    let page = engine.search(SearchRequest { limit, offset, ..asked.clone() }, caller).await?;
    let first =
        if offset.is_some() { &engine.search(SearchRequest { limit: Some(1), ..asked }, caller).await? } else { &page };
    let best = first.services.first().map_or(0.0, |found| found.score);
    let (ceiling, snapshot) = (if page.fit == Match::Good { 100.0 } else { 50.0 }, engine.snapshot());
    let results = page.services.iter().filter_map(|found| {
        let score = ceiling / (1.0 + (best - found.score).max(0.0) / HALVING_NATS);
        Some(registry.entry(&snapshot.catalog.find(&found.id)?.service, score.round() as u8))
    });
    Ok(ArdResults { results: results.collect(), page_token: page.next_offset.map(|offset| offset.to_string()) })
}

/// This server, under the name that the caller used.
#[derive(Clone)]
struct Registry {
    origin: String,
    publisher: String,
}

impl Registry {
    fn at(headers: &HeaderMap) -> Self {
        let origin = origins::own_origin(headers);
        let domain = url::Url::parse(&origin).ok().and_then(|url| url.domain().map(str::to_owned));
        Self { origin, publisher: domain.unwrap_or_else(|| "localhost".to_owned()) }
    }

    fn entry(&self, service: &Service, score: u8) -> ArdEntry {
        let (media_type, url) = self.resource(service);
        ArdEntry {
            identifier: self.identifier(service),
            display_name: service.name.clone(),
            media_type,
            url,
            description: service.description.clone(),
            tags: service.tags.clone(),
            capabilities: service
                .operations
                .iter()
                .take(CAPABILITIES_SHOWN)
                .map(|operation| operation.name.clone())
                .collect(),
            version: service.version.clone(),
            score,
            source: format!("{}/", self.origin),
        }
    }

    fn identifier(&self, service: &Service) -> String {
        let made = || format!("urn:air:{}:{}", self.publisher, utf8_percent_encode(&service.id, ESCAPED));
        attribute(service, "ard_identifier").unwrap_or_else(made)
    }

    /// The media type and address that its manifest gave, or else those of its record here.
    fn resource(&self, service: &Service) -> (String, String) {
        attribute(service, "media_type").zip(service.url.clone()).unwrap_or_else(|| {
            (
                RECORD_TYPE.to_owned(),
                format!("{}/v1/services/{}", self.origin, utf8_percent_encode(&service.id, ESCAPED)),
            )
        })
    }

    fn filter(&self, wanted: BTreeMap<String, Values>) -> Result<Filter, Error> {
        if let Some(unknown) = wanted.keys().find(|field| !FILTER_FIELDS.contains(&field.as_str())) {
            return Err(Error::Invalid(format!(
                "cannot filter on {unknown:?}; the fields are {}",
                FILTER_FIELDS.join(", ")
            )));
        }
        let (registry, any) = (self.clone(), !wanted.is_empty());
        let passes = move |service: &Service| {
            wanted.iter().all(|(field, values)| values.pass(|value| registry.has(service, field, value)))
        };
        Ok(Filter { also: any.then(|| Predicate::new(passes)), ..Filter::default() })
    }

    fn has(&self, service: &Service, field: &str, value: &str) -> bool {
        match field {
            "identifier" => self.identifier(service) == value,
            "publisher" => self.identifier(service).split(':').nth(2) == Some(value),
            "type" => self.resource(service).0 == value,
            "displayName" => service.name == value,
            "tags" => service.tags.iter().any(|tag| tag == value),
            "capabilities" => service.operations.iter().any(|operation| operation.name == value),
            _ => service.version.as_deref() == Some(value),
        }
    }
}

fn attribute(service: &Service, name: &str) -> Option<String> {
    match service.attributes.get(name)? {
        Attribute::Text(text) => Some(text.clone()),
        _ => None,
    }
}
