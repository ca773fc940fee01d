//! From the person's words to what is believed before any answer.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_catalog::Scope;
use signpost_dialog::{Answers, Candidate, Prior, named_topics};
use signpost_language::goal::{self, Goal, Kind};
use signpost_search::{Match, Query};

use super::record::Frame;
use crate::finding::Inquiry;
use crate::{Engine, Error, Result, Snapshot, mining};

/// How many of search's results start in the belief.
const CANDIDATES: usize = 2_000;
/// How many services of a topic that the goal names join them.
const NAMED_CANDIDATES: usize = 5_000;

/// The goal as parsed and embedded, with any free text merged in.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Understanding {
    pub goal: Goal,
    pub query: Query,
    /// The site ontologies that the goal selects.
    pub site_goals: Vec<String>,
}

/// What every turn starts from, for one understanding in one snapshot.
pub(super) struct Grounds {
    pub snapshot_version: u64,
    pub scope: Scope,
    pub fit: Match,
    pub prior: Prior,
    /// What the goal itself settles.
    pub answers: Answers,
}

impl Frame {
    pub fn scope(&self, snapshot: &Snapshot) -> Scope {
        snapshot.catalog.scope(&self.asker.groups, &self.filter)
    }

    pub fn inquiry<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        scope: &'a Scope,
        goal: &'a Goal,
        query: &'a Query,
    ) -> Inquiry<'a> {
        let (user, context) = (self.asker.user.as_deref(), &self.asker.context);
        Inquiry { snapshot, scope, goal, query, user, context, task: self.task.as_ref(), groups: &self.asker.groups }
    }

    pub fn parse(&self, text: &str) -> Goal {
        goal::parse(text, &self.asker.time().zoned())
    }
}

impl Understanding {
    pub fn of(engine: &Engine, snapshot: &Snapshot, scope: &Scope, goal: Goal) -> Self {
        let query = engine.query(snapshot, scope, &goal);
        Self { site_goals: mining::goals_for(engine, &goal.text, query.vector()), goal, query }
    }

    /// The understanding after the person says more. A new place, date, time or budget replaces the earlier one.
    pub fn with(&self, engine: &Engine, snapshot: &Snapshot, scope: &Scope, more: Goal) -> Self {
        let Self { mut goal, mut query, mut site_goals } = self.clone();
        engine.refine(snapshot, scope, &mut query, &more);
        site_goals.extend(mining::goals_for(engine, &more.text, query.vector()));
        let adds_up = |kind| matches!(kind, Kind::Quality | Kind::Exclusion | Kind::Quantity);
        goal.constraints.retain(|old| adds_up(old.kind) || more.of_kind(old.kind).next().is_none());
        goal.text += "; ";
        let offset = goal.text.chars().count();
        goal.text += &more.text;
        for mut constraint in more.constraints {
            (constraint.start, constraint.end) = (constraint.start + offset, constraint.end + offset);
            goal.constraints.push(constraint);
        }
        if let Some(intent) = goal.intents.last_mut() {
            intent.end = goal.text.chars().count();
        }
        Self { goal, query, site_goals: site_goals.into_iter().unique().collect() }
    }

    /// The goal without some constraints. Their words become spaces, so that the others keep their positions.
    pub fn goal_without(&self, texts: &[String]) -> Result<Goal> {
        let mut goal = self.goal.clone();
        if let Some(unknown) = texts.iter().find(|text| !goal.constraints.iter().any(|known| known.text == **text)) {
            return Err(Error::Invalid(format!("`drop` names {unknown:?}, which is not a constraint of this turn")));
        }
        let dropped = goal.constraints.extract_if(.., |constraint| texts.contains(&constraint.text)).collect_vec();
        let is_dropped = |at: usize| dropped.iter().any(|constraint| (constraint.start..constraint.end).contains(&at));
        goal.text =
            goal.text.chars().enumerate().map(|(at, letter)| if is_dropped(at) { ' ' } else { letter }).collect();
        Ok(goal)
    }

    /// Searches, once, and weighs what is found.
    pub fn grounds(&self, engine: &Engine, snapshot: &Snapshot, frame: &Frame, scope: Scope) -> Grounds {
        let (ontology, inquiry) = (&snapshot.ontology, frame.inquiry(snapshot, &scope, &self.goal, &self.query));
        let corrected = |text: String| {
            self.query
                .corrections
                .iter()
                .fold(text.to_lowercase(), |text, fix| text.replace(&fix.from.to_lowercase(), &fix.to))
        };
        let mut named = named_topics(ontology, &corrected(self.goal.text_without(|_| true)));
        named.retain(|named| named.is_broad() && ontology.topic(named.topic).is_within(&scope));

        let mut ranking = inquiry.rank_by_text(CANDIDATES);
        let coverage = ranking.candidates().first().map_or(0.0, |best| ranking.coverage_of(best.slot));
        let members = named.iter().flat_map(|named| ontology.topic(named.topic).slots());
        members.filter(|slot| scope.allows(*slot)).take(NAMED_CANDIDATES).for_each(|slot| ranking.admit(slot));
        let ranking = engine.weigh(&inquiry, ranking);
        let candidates = ranking.candidates().iter().map(|found| Candidate {
            slot: found.slot,
            relevance: found.score - found.evidence,
            evidence: found.evidence,
            described: ranking.description_bytes(found.slot),
        });

        // A goal that is just the name of a topic has a match, whatever its services' texts say.
        let fit = if named.iter().any(|named| named.share >= 1.0) { Match::Good } else { ranking.fit };
        let prior = if fit == Match::None {
            Prior::default()
        } else {
            Prior::new(candidates.collect(), coverage, ontology, &named)
        };
        let mut answers = Answers::default();
        answers.say(ontology, &corrected(self.goal.wanted_text()));
        self.goal
            .of_kind(Kind::Exclusion)
            .filter_map(|excluded| excluded.term())
            .for_each(|term| answers.exclude(term));
        Grounds { snapshot_version: snapshot.version, fit, prior, answers, scope }
    }
}
