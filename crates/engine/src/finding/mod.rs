//! The one ranking path that search, dialogs and MCP share.

mod results;
mod search;

pub use results::{Found, FoundOperation, shortened};
pub use search::{SearchReply, SearchRequest};
use signpost_catalog::{Context, Groups, Scope, Slot};
use signpost_language::embedding::Vector;
use signpost_language::goal::Goal;
use signpost_learning::profile::CurrentTask;
use signpost_search::{Choice, Interpreter, PastGoals, Query, Ranking};
pub use signpost_search::{Correction, Match};
use signpost_store::LoggedEvent;

use crate::{Change, Counts, Engine, Result, Snapshot};

/// More events than this are learned from off the async threads.
const FEW_EVENTS: usize = 8;
const EVENTS_PER_LOCK: usize = 1_000;

/// What an operator can set.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Whether words that the catalog lacks are expanded through the concept graph.
    pub expand: bool,
    /// Whether past goals and choices raise services.
    pub learn: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { expand: true, learn: true }
    }
}

#[derive(Default)]
pub(crate) struct State {
    past_goals: Counts<PastGoals>,
}

/// Everything that bears on how services rank for one request.
pub(crate) struct Inquiry<'a> {
    pub snapshot: &'a Snapshot,
    pub scope: &'a Scope,
    pub goal: &'a Goal,
    pub query: &'a Query,
    pub user: Option<&'a str>,
    pub context: &'a Context,
    pub groups: &'a Groups,
    /// What the user's own profile says they are doing.
    pub task: Option<&'a CurrentTask>,
}

impl<'a> Inquiry<'a> {
    /// The `depth` services whose text fits best.
    pub fn rank_by_text(&self, depth: usize) -> Ranking<'a> {
        self.snapshot.index.rank(&self.snapshot.catalog, self.query, self.scope, depth)
    }

    /// The same scores for these services alone.
    pub fn score_texts(&self, slots: &[Slot]) -> Ranking<'a> {
        self.snapshot.index.rank_slots(&self.snapshot.catalog, self.query, self.scope, slots)
    }
}

impl Engine {
    /// Corrects, embeds and expands a goal.
    pub(crate) fn query(&self, snapshot: &Snapshot, scope: &Scope, goal: &Goal) -> Query {
        self.interpreter(snapshot, scope).query(goal)
    }

    /// Adds to a query what the user went on to say.
    pub(crate) fn refine(&self, snapshot: &Snapshot, scope: &Scope, query: &mut Query, more: &Goal) {
        self.interpreter(snapshot, scope).refine(query, more);
    }

    pub(crate) fn interpreter<'a>(&'a self, snapshot: &'a Snapshot, scope: &'a Scope) -> Interpreter<'a> {
        let concepts = self.settings.search.expand.then(|| self.concept_graph());
        Interpreter { index: &snapshot.index, scope, embedder: self.embedder().map(AsRef::as_ref), concepts }
    }

    /// About `depth` services, best first, by their text and by every other kind of evidence.
    pub(crate) fn rank<'a>(&self, inquiry: &Inquiry<'a>, depth: usize) -> Ranking<'a> {
        self.weigh(inquiry, inquiry.rank_by_text(depth))
    }

    /// The same scores for these services, without a search of the catalog. Evidence may still bring in others.
    pub(crate) fn rank_slots<'a>(&self, inquiry: &Inquiry<'a>, slots: &[Slot]) -> Ranking<'a> {
        self.weigh(inquiry, inquiry.score_texts(slots))
    }

    /// Adds every other kind of evidence to a ranking by text.
    pub(crate) fn weigh<'a>(&self, inquiry: &Inquiry, mut ranking: Ranking<'a>) -> Ranking<'a> {
        self.finding.past_goals.read().weigh(&mut ranking, inquiry.user);
        crate::history::weigh(self, inquiry, &mut ranking);
        crate::constraints::weigh(inquiry, &mut ranking);
        crate::personal::weigh(self, inquiry, &mut ranking);
        ranking.sort();
        ranking
    }

    fn learn_choices(&self, events: &[LoggedEvent]) {
        let choices = events.iter().filter_map(|logged| {
            let vector = logged.goal_vector.as_deref().filter(|_| self.embedder().is_some());
            Some(Choice {
                user: &logged.event.user,
                anonymous: logged.anonymous,
                slot: logged.slot?,
                goal: logged.event.goal.as_deref(),
                vector: vector.and_then(Vector::from_bytes),
            })
        });
        self.finding.past_goals.add(|past| past.learn(choices));
    }
}

pub(crate) async fn follow(engine: &Engine, change: &Change) -> Result<()> {
    engine.finding.past_goals.follow(change);
    match change.clone() {
        Change::Events(_) if !engine.settings.search.learn => {}
        Change::Events(events) if events.len() <= FEW_EVENTS => engine.learn_choices(&events),
        Change::Events(events) => {
            let learn = move |engine: &Engine| {
                // Searches get their turn at the lock between batches.
                events.chunks(EVENTS_PER_LOCK).for_each(|batch| engine.learn_choices(batch));
                Ok(())
            };
            engine.in_background(learn).await?;
        }
        Change::Reset | Change::Recounted | Change::Documents(_) => {}
    }
    Ok(())
}
