//! A user's best services, by top-k search over local and remote attributes.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Groups, Slot};
use signpost_learning::preferences::top_k::{Among, Source, Winner, top_k};
use signpost_learning::preferences::{GRADES, Preferences, Rules};
use signpost_search::Match;
use utoipa::ToSchema;

use super::learned::Examples;
use crate::{Engine, Result, Snapshot, limits};

const DEFAULT_COUNT: usize = 10;
const LARGEST_COUNT: usize = 1_000;
const MERITS_SHOWN: usize = 3;
/// A service fits a goal if its text scores within this many nats of the best.
const FITTING_NATS: f32 = 4.0;

/// Asks for a user's best services.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(example = json!({"limit": 5, "goal": "a cheap hotel"}))]
pub struct BestRequest {
    /// The default is 10.
    #[schema(minimum = 1, maximum = 1000)]
    pub limit: Option<usize>,
    /// Only services that fit this goal. Named preferences in it count as stated.
    pub goal: Option<String>,
    pub by: Aggregation,
}

/// How local preferences are joined.
#[derive(Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aggregation {
    /// By their weighted sum.
    #[default]
    Weights,
    /// By the grade that the rules give, and within one grade by the weighted sum.
    Rules,
}

/// Services in a user's order of preference.
#[derive(Serialize, ToSchema)]
pub struct BestServices {
    pub services: Vec<BestService>,
    /// True when a source failed or stalled, so that the order rests on less than it should.
    pub partial: bool,
    /// The sources that failed, and how.
    pub unavailable: Vec<String>,
    /// Rows read from all sources by sorted access.
    pub rows_read: usize,
    /// Values asked for by random access.
    pub lookups: usize,
}

/// One of a user's best services.
#[derive(Serialize, ToSchema)]
pub struct BestService {
    pub id: String,
    pub name: String,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// From 0 to 1.
    pub score: f64,
    pub why: Vec<String>,
}

impl Engine {
    /// The services that the user would grade highest.
    pub async fn best_services(&self, user: String, request: BestRequest, groups: Groups) -> Result<BestServices> {
        let count = limits::count("limit", request.limit, DEFAULT_COUNT, LARGEST_COUNT)?;
        self.with_sources(move |engine| {
            let snapshot = engine.snapshot();
            let fitting = request.goal.as_ref().map(|goal| engine.fitting(&snapshot, &groups, goal)).transpose()?;
            let taste = &engine.taste(&user).content;
            let table = &engine.table(&snapshot, &groups).table;
            let Examples { grades, attributes, mut remotes, mut failures, .. } =
                engine.examples(&snapshot, table, taste, &groups);
            let asked =
                engine.personal.definitions.load().content.asked_in(request.goal.as_deref().unwrap_or_default());
            let mut stated = taste.adjustments.stated.clone();
            stated.extend(asked.into_iter().map(|(_, named)| (named.attribute.clone(), named.wish(1.0))));
            let preferences = engine.learn(taste, &attributes, &grades, &stated);
            let rules = Rules::learn(&preferences, &attributes, &grades);

            let sources = preferences.locals.iter().filter_map(|local| {
                let source: Box<dyn Source> = match remotes.remove(local.attribute.as_str()) {
                    Some(remote) => Box::new(remote),
                    None => Box::new(table.0.get(&local.attribute)?),
                };
                Some((local, source))
            });
            let score = |utilities: &[f64]| request.by.score(&preferences, &rules, utilities);
            let mut outcome = match &fitting {
                Some(slots) => top_k(sources, &score, Among::Only(slots), slots.len()),
                None => top_k(sources, &score, Among::Scope(&snapshot.visible(&groups)), count),
            };
            if let Some(slots) = &fitting {
                // Among services that the user likes equally, the better fit goes first.
                outcome.winners.sort_by_cached_key(|winner| slots.iter().position(|slot| *slot == winner.slot));
                outcome.winners.sort_by(|left, right| right.score.total_cmp(&left.score));
            }
            failures.extend(outcome.failures);
            let shown = outcome.winners.iter().filter_map(|winner| present(&snapshot, &preferences, &rules, winner));
            Ok(BestServices {
                services: shown.take(count).collect(),
                partial: !failures.is_empty(),
                unavailable: failures,
                rows_read: outcome.rows_read,
                lookups: outcome.lookups,
            })
        })
        .await
    }

    /// The services whose text fits a goal about as well as any, best first.
    pub(super) fn fitting(&self, snapshot: &Snapshot, groups: &Groups, goal: &str) -> Result<Vec<Slot>> {
        limits::check_goal(goal)?;
        let scope = snapshot.visible(groups);
        let goal = signpost_language::goal::parse(goal, &signpost_catalog::LocalTime::now().zoned());
        let query = self.query(snapshot, &scope, &goal);
        let ranking = snapshot.index.rank(&snapshot.catalog, &query, &scope, LARGEST_COUNT);
        let least = if ranking.fit == Match::None { f32::INFINITY } else { ranking.best_text_score() - FITTING_NATS };
        Ok(ranking
            .candidates()
            .iter()
            .filter(|candidate| candidate.score >= least)
            .map(|candidate| candidate.slot)
            .collect())
    }
}

impl Aggregation {
    fn score(self, preferences: &Preferences, rules: &Rules, utilities: &[f64]) -> f64 {
        let sum = preferences.score(utilities.iter().copied());
        match self {
            Self::Weights => sum,
            Self::Rules => (f64::from(rules.grade(utilities) - GRADES.start()) + sum) / GRADES.len() as f64,
        }
    }
}

fn present(snapshot: &Snapshot, preferences: &Preferences, rules: &Rules, winner: &Winner) -> Option<BestService> {
    let service = &snapshot.catalog.get(winner.slot)?.service;
    let utilities =
        preferences.locals.iter().zip(&winner.values).map(|(local, value)| local.utility(*value)).collect_vec();
    let rule = rules.holding(&utilities).filter(|rule| rule.rests_on(&winner.values));
    let merits = preferences.merits(winner.values.iter().copied()).take(MERITS_SHOWN);
    Some(BestService {
        id: service.id.clone(),
        name: service.name.clone(),
        description: service.description.clone(),
        url: service.url.clone(),
        score: winner.score,
        why: merits.chain(rule.map(|rule| rule.describe(preferences))).collect(),
    })
}
