//! Mining sites, and importing, exporting and curating ontologies.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use signpost_engine::mining::{Mining, OntologySummary, Source, TopicEdit, TopicPage, TopicQuery};
use signpost_engine::{Engine, Job};
use signpost_ontology::curation::TopicChange;
use signpost_ontology::formats::OntologyFormat;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::jobs::{Wait, started};
use crate::App;
use crate::extract::{Body, Json, Path, Query};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(mine_sites))
        .routes(routes!(list_ontologies, import_ontology))
        .routes(routes!(export_ontology, remove_ontology))
        .routes(routes!(list_topics))
        .routes(routes!(edit_topic))
        .routes(routes!(list_edits))
        .routes(routes!(undo_edit))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"goal": "buy tea", "pages": [{"name": "shop", "html": "<nav><a href=/g>Green tea</a> <a href=/b>Black tea</a></nav>"}]}))]
struct MiningRequest {
    goal: String,
    /// Sites to crawl. With no addresses and no pages, the search provider names the sites.
    #[serde(default)]
    urls: Vec<String>,
    #[serde(default)]
    pages: Vec<SavedPage>,
    /// Report the topics and store nothing.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SavedPage {
    /// The site's name. Pages with one name are one site.
    name: String,
    html: String,
}

/// Mine sites for a goal
///
/// The job's result lists the topics, and how each site fared.
#[utoipa::path(post, path = "/v1/admin/mining", tag = "Ontology", params(Wait), request_body = MiningRequest,
    responses((status = OK, body = Job), (status = ACCEPTED, body = Job)))]
async fn mine_sites(
    State(engine): State<Engine>,
    Query(query): Query<Wait>,
    Json(request): Json<MiningRequest>,
) -> Reply<(StatusCode, Json<Job>)> {
    let pages = request.pages.into_iter().map(|SavedPage { name, html }| Source::Saved { name, html });
    let sources = request.urls.into_iter().map(Source::Address).chain(pages).collect();
    let run = Mining { goal: Some(request.goal), sources };
    Ok(started(engine.start_mining(run, request.dry_run, query.wait).await?))
}

#[derive(Serialize, ToSchema)]
struct Ontologies {
    ontologies: Vec<OntologySummary>,
}

/// List the goals that have an ontology
#[utoipa::path(get, path = "/v1/admin/ontologies", tag = "Ontology", responses((status = OK, body = Ontologies)))]
async fn list_ontologies(State(engine): State<Engine>) -> Reply<Json<Ontologies>> {
    Ok(Json(Ontologies { ontologies: engine.list_ontologies().await? }))
}

/// Import an ontology in the editable format
///
/// It replaces the ontology of the goal that it names.
#[utoipa::path(post, path = "/v1/admin/ontologies", tag = "Ontology",
    request_body(content = String, content_type = "text/plain", example = "goal: buy tea\n\nGreen tea\n  Matcha\nBlack tea\n"),
    responses((status = OK, body = OntologySummary)))]
async fn import_ontology(State(engine): State<Engine>, Body(file): Body) -> Reply<Json<OntologySummary>> {
    Ok(Json(engine.import_ontology(file.into()).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Export {
    #[serde(default)]
    #[param(inline)]
    format: OntologyFormat,
}

/// Export an ontology
#[utoipa::path(get, path = "/v1/admin/ontologies/{id}", tag = "Ontology",
    params(("id" = String, Path, description = "A goal's ontology, or `catalog` for every topic", example = "catalog"), Export),
    responses((status = OK, content((String = "text/plain"), (String = "text/turtle"), (String = "text/vnd.graphviz")))))]
async fn export_ontology(
    State(engine): State<Engine>,
    Path(id): Path<String>,
    Query(Export { format }): Query<Export>,
) -> Reply<impl IntoResponse> {
    Ok(([(header::CONTENT_TYPE, format.media_type())], engine.export_ontology(id, format).await?))
}

/// Remove a goal's ontology
#[utoipa::path(delete, path = "/v1/admin/ontologies/{id}", tag = "Ontology", params(("id" = String, Path)), responses((status = NO_CONTENT)))]
async fn remove_ontology(State(engine): State<Engine>, Path(id): Path<String>) -> Reply<StatusCode> {
    engine.remove_ontology(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Browse or search the topics
#[utoipa::path(get, path = "/v1/admin/topics", tag = "Ontology", params(TopicQuery), responses((status = OK, body = TopicPage)))]
async fn list_topics(State(engine): State<Engine>, Query(query): Query<TopicQuery>) -> Reply<Json<TopicPage>> {
    Ok(Json(engine.list_topics(query).await?))
}

/// Rename, reword, hide, move or merge a topic
///
/// The edit survives mining and importing again.
#[utoipa::path(patch, path = "/v1/admin/topics/{*id}", tag = "Ontology", params(("id" = String, Path)), request_body = TopicChange,
    responses((status = OK, body = TopicEdit)))]
async fn edit_topic(
    State(engine): State<Engine>,
    Path(id): Path<String>,
    Json(change): Json<TopicChange>,
) -> Reply<Json<TopicEdit>> {
    Ok(Json(engine.edit_topic(&id, change).await?))
}

#[derive(Serialize, ToSchema)]
struct TopicEdits {
    edits: Vec<TopicEdit>,
}

/// List the edits to topics
#[utoipa::path(get, path = "/v1/admin/edits", tag = "Ontology", responses((status = OK, body = TopicEdits)))]
async fn list_edits(State(engine): State<Engine>) -> Reply<Json<TopicEdits>> {
    Ok(Json(TopicEdits { edits: engine.list_edits().await? }))
}

/// Undo every edit to a topic
#[utoipa::path(delete, path = "/v1/admin/edits/{*id}", tag = "Ontology", params(("id" = String, Path)), responses((status = NO_CONTENT)))]
async fn undo_edit(State(engine): State<Engine>, Path(id): Path<String>) -> Reply<StatusCode> {
    engine.undo_edit(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
