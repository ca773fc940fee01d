//! Suggesting questions and services to someone who has stated no goal.

use itertools::Itertools;
use serde::Serialize;
use signpost_dialog::Question;
use signpost_learning::Asking;
use signpost_learning::graph::LogicalGraphDrawing;
use signpost_learning::history::Situation;
use signpost_learning::questions::Questions;
use signpost_learning::services::{MOST_SUGGESTIONS, Services};
use utoipa::ToSchema;

use crate::{Asker, Engine, Error, Result, limits};

const DEFAULT_SUGGESTIONS: usize = 10;
const DEFAULT_VERTICES: usize = 60;
const MOST_VERTICES: usize = 5_000;

/// A service that is likely to be needed next.
#[derive(Debug, Serialize, ToSchema)]
pub struct SuggestedService {
    pub id: String,
    pub name: String,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Higher is likelier. Scores compare only within one reply.
    pub score: f32,
    #[schema(example = json!(["You use it at this time of day"]))]
    pub why: Vec<&'static str>,
}

impl Engine {
    /// A topic's children, or else the top-level categories, in the question ranker's order.
    pub async fn suggest_questions(&self, asker: Asker, topic: Option<String>) -> Result<Vec<Question>> {
        self.with_history(asker, move |engine, asking| {
            let find = |id: &String| {
                let visible = asking.ontology.find(id).filter(|at| asking.ontology.topic(*at).is_within(asking.scope));
                visible.ok_or_else(|| Error::NotFound(format!("there is no topic with the id {id:?}")))
            };
            let questions = Questions::below(asking, topic.as_ref().map(find).transpose()?);
            let order = questions.order(engine.models().question_ranker());
            Ok(order.into_iter().map(|at| questions.topic(at).into()).collect())
        })
        .await
    }

    /// The services likeliest to be needed next. A new user gets what is popular in their context.
    pub async fn suggest_services(&self, asker: Asker, limit: Option<usize>) -> Result<Vec<SuggestedService>> {
        let limit = limits::count("limit", limit, DEFAULT_SUGGESTIONS, MOST_SUGGESTIONS)?;
        self.with_history(asker, move |engine, asking| {
            let models = engine.models();
            let ranked = Services::likely(asking, models.process()).rank(models.service_ranker());
            // What was learned about an old version or a copy counts for the one that is shown.
            let shown = ranked
                .iter()
                .filter_map(|found| Some((found, asking.catalog.copies(found.slot, asking.scope).next()?)));
            let suggestions =
                shown.unique_by(|(_, entry)| entry.slot).take(limit).map(|(found, entry)| SuggestedService {
                    id: entry.service.id.clone(),
                    name: entry.service.name.clone(),
                    description: entry.service.description.clone(),
                    url: entry.service.url.clone(),
                    score: found.score,
                    why: vec![found.reason],
                });
            Ok(suggestions.collect())
        })
        .await
    }

    /// The busiest part of one user's Logical Graph, or of everyone's.
    pub async fn logical_graph(&self, user: Option<String>, limit: Option<usize>) -> Result<LogicalGraphDrawing> {
        let limit = limits::count("limit", limit, DEFAULT_VERTICES, MOST_VERTICES)?;
        self.compute(move |engine| {
            let graph = engine.history.counts.read().logical_graph(user.as_deref());
            Ok(graph.draw(&engine.snapshot().ontology, limit))
        })
        .await
    }

    async fn with_history<T: Send + 'static>(
        &self,
        asker: Asker,
        work: impl FnOnce(&Engine, &Asking) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.compute(move |engine| {
            let snapshot = engine.snapshot();
            let (scope, history) = (snapshot.visible(&asker.groups), engine.history.counts.read());
            let (catalog, ontology) = (&*snapshot.catalog, &*snapshot.ontology);
            let (user, now) = (asker.user.as_deref(), Situation::of(&asker.context));
            work(engine, &Asking { catalog, ontology, scope: &scope, history: &history, user, now })
        })
        .await
    }
}
