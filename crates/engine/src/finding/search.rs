//! A single search, with no questions.

use serde::{Deserialize, Serialize};
use signpost_catalog::{Context, Filter};
use signpost_language::goal;
use signpost_learning::profile::CurrentTask;
use utoipa::ToSchema;

use super::{Correction, Found, Inquiry, Match};
use crate::constraints::PlanStep;
use crate::{Asker, Caller, Engine, Error, Result, limits};

const DEFAULT_LIMIT: usize = 10;
const LARGEST_LIMIT: usize = 100;
/// Every page is cut from the same this many candidates, so that pages never overlap.
const DEPTH: usize = 1_000;

/// A goal to find services for.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"goal": "I want to find accommodation in Toronto", "limit": 5})))]
pub struct SearchRequest {
    /// What the user wants, in their own words.
    #[schema(min_length = 1, max_length = 8000)]
    pub goal: String,
    /// How many results to return. The default is 10.
    #[schema(minimum = 1, maximum = 100)]
    pub limit: Option<usize>,
    /// How many results to pass over.
    #[schema(maximum = 999)]
    pub offset: Option<usize>,
    pub filter: Option<Filter>,
    /// Whose history and preferences count.
    pub user: Option<String>,
    pub context: Option<Context>,
    /// What the user's own profile says they are doing.
    pub task: Option<CurrentTask>,
}

/// The services that fit a goal.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SearchReply {
    #[serde(rename = "match")]
    pub fit: Match,
    /// Best first. The first page is empty only when `match` is `none`.
    pub services: Vec<Found>,
    /// The words that were taken for typos.
    pub corrections: Vec<Correction>,
    /// On the first page of a goal with several intents, a step for each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<PlanStep>,
    /// The `offset` of the next page, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

impl Engine {
    /// Finds the services that fit a goal. It stores nothing and teaches nothing.
    pub async fn search(&self, mut request: SearchRequest, caller: &Caller) -> Result<SearchReply> {
        limits::check_goal(&request.goal)?;
        let limit = limits::count("limit", request.limit, DEFAULT_LIMIT, LARGEST_LIMIT)?;
        let offset = request.offset.unwrap_or(0);
        if offset >= DEPTH {
            return Err(Error::Invalid(format!("`offset` is {offset}; a search has only its best {DEPTH} results")));
        }
        if let Some(task) = &request.task {
            task.check().map_err(|error| Error::Invalid(format!("`task`: {error}")))?;
        }
        let asker = caller.asker(request.user.as_deref(), request.context.take())?;
        self.compute(move |engine| Ok(engine.search_page(&request, &asker, offset, limit))).await
    }

    fn search_page(&self, request: &SearchRequest, asker: &Asker, offset: usize, limit: usize) -> SearchReply {
        let snapshot = &*self.snapshot();
        let scope = &snapshot.catalog.scope(&asker.groups, request.filter.as_ref().unwrap_or(&Filter::default()));
        let goal = &goal::parse(&request.goal, &asker.time().zoned());
        let query = &self.query(snapshot, scope, goal);
        let (user, context, task) = (asker.user.as_deref(), &asker.context, request.task.as_ref());
        let inquiry = Inquiry { snapshot, scope, goal, query, user, context, task, groups: &asker.groups };

        let ranking = self.rank(&inquiry, DEPTH);
        let worth_showing = if ranking.fit == Match::None { &[] } else { ranking.candidates() };
        let order = worth_showing.iter().take(DEPTH).map(|candidate| (candidate.slot, candidate.score));
        let mut services = self.present(&inquiry, &ranking, order, offset, limit + 1);
        let next_offset = (services.len() > limit).then_some(offset + limit);
        services.truncate(limit);
        let plan = if offset == 0 { self.plan_steps(&inquiry) } else { Vec::new() };
        SearchReply { fit: ranking.fit, services, corrections: query.corrections.clone(), plan, next_offset }
    }
}
