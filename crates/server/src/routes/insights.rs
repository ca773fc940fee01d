//! How dialogs are going.

use axum::extract::State;
use serde::Deserialize;
use signpost_engine::Engine;
use signpost_engine::insights::Insights;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Query};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_insights))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct Period {
    /// How many days to look back. Dialogs older than `retention.dialog_hours` are gone.
    #[param(minimum = 1, maximum = 366, default = 7, example = 7)]
    days: Option<usize>,
}

/// See how dialogs end, and what the catalog lacks
///
/// Private dialogs are left out.
#[utoipa::path(get, path = "/v1/admin/insights", tag = "Insights", params(Period), responses((status = OK, body = Insights)))]
async fn get_insights(State(engine): State<Engine>, Query(period): Query<Period>) -> Reply<Json<Insights>> {
    Ok(Json(engine.insights(period.days).await?))
}
