//! The API's description, gathered from the handlers, at `/openapi.json` and browsable at `/docs`.

use axum::Router;
use serde_json::{Value, json};
use utoipa::PartialSchema;
use utoipa::openapi::OpenApi;
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::App;
use crate::problem::{self, Problem};

const ADDRESS: &str = "/openapi.json";
const INTRODUCTION: &str = "From a goal in your own words to the right service. Start with `POST /v1/search` or \
    `POST /v1/dialogs`. Keys travel as `Authorization: Bearer KEY`; callers on the server's own machine need none \
    outside `/v1/admin/`. Errors are RFC 9457 problem documents.";

pub(crate) fn router(gathered: OpenApi) -> Router<App> {
    // Swagger's default validator is an outside site.
    let config = Config::from(ADDRESS).validator_url("none").try_it_out_enabled(true);
    SwaggerUi::new("/docs").external_url_unchecked(ADDRESS, complete(json!(gathered))).config(config).into()
}

/// Adds what holds for every route, so that no handler repeats it.
fn complete(mut document: Value) -> Value {
    let (version, licence) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_LICENSE"));
    let licence = json!({ "name": licence, "identifier": licence });
    document["info"] =
        json!({ "title": "Signpost", "description": INTRODUCTION, "version": version, "license": licence });
    document["components"]["schemas"]["Problem"] = json!(Problem::schema());
    document["components"]["securitySchemes"] = json!({ "key": { "type": "http", "scheme": "bearer" } });
    let content = json!({ problem::MEDIA_TYPE: { "schema": { "$ref": "#/components/schemas/Problem" } } });
    let Value::Object(paths) = document["paths"].take() else { return document };
    for (path, mut item) in paths {
        for operation in item.as_object_mut().into_iter().flat_map(|methods| methods.values_mut()) {
            operation["responses"]["4XX"] = json!({ "description": "The request was refused.", "content": content });
            operation["responses"]["503"] =
                json!({ "description": "Try again after `Retry-After`.", "content": content });
            let admin_only = path.starts_with("/v1/admin/");
            operation["security"] = if admin_only { json!([{ "key": [] }]) } else { json!([{ "key": [] }, {}]) };
        }
        // OpenAPI has no mark for a parameter that takes the rest of the path.
        document["paths"][path.replace("{*", "{")] = item;
    }
    document
}
