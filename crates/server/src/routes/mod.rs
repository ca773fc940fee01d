//! The routes, one file for each area. A handler turns a request into one call of the engine.

mod ard;
mod attributes;
mod catalog;
mod chat;
mod dialogs;
mod events;
mod goals;
mod imports;
mod insights;
mod jobs;
mod keys;
mod ontology;
pub(crate) mod pages;
mod personal;
mod search;
mod status;
mod suggestions;
mod tasks;
mod training;

use utoipa_axum::router::OpenApiRouter;

use crate::App;

/// Every documented route, in the order that the documentation shows them.
pub(crate) fn api() -> OpenApiRouter<App> {
    let areas = [
        search::router(),
        dialogs::router(),
        chat::router(),
        goals::router(),
        catalog::router(),
        events::router(),
        suggestions::router(),
        tasks::router(),
        personal::router(),
        attributes::router(),
        ard::router(),
        imports::router(),
        ontology::router(),
        training::router(),
        insights::router(),
        jobs::router(),
        keys::router(),
        status::router(),
    ];
    areas.into_iter().fold(OpenApiRouter::new(), OpenApiRouter::merge)
}
