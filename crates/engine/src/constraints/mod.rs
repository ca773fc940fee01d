//! What a goal's constraints do: they weigh services, settle questions, fill in requests and make plans.

mod facts;
mod inputs;
mod place;
mod plan;
mod questions;
mod request;

pub use plan::PlanStep;
pub(crate) use questions::settles;
pub(crate) use request::ready_request;
pub use request::{MissingInput, ReadyRequest};
use signpost_catalog::{Attribute, Service};
use signpost_language::goal::{self, Goal, Kind};
use signpost_search::Ranking;

use crate::finding::Inquiry;
use crate::{Asker, Result, limits};

/// Nats for meeting a constraint, and for going against one. A service that says nothing either way gets neither.
const MEETS: f32 = 1.0;
const CONTRADICTS: f32 = -3.0;

/// Each constraint costs a pass over the candidates, and no real goal has more than these.
const MOST_CONSTRAINTS: usize = 16;

/// Nats, and the reason that a result shows for them.
type Evidence = (f32, String);

/// Checks a goal and parses it on the asker's clock.
pub fn understand(text: &str, asker: &Asker) -> Result<Goal> {
    limits::check_goal(text)?;
    Ok(goal::parse(text, &asker.time().zoned()))
}

/// Raises the candidates that meet the goal's constraints, and lowers those that go against them.
pub(crate) fn weigh(inquiry: &Inquiry, ranking: &mut Ranking) {
    let service = |slot| inquiry.snapshot.catalog.get(slot).map(|entry| &entry.service);
    let wanted = inquiry.goal.whereabouts().or(inquiry.goal.of_kind(Kind::Origin).next());
    if let Some(wanted) = wanted.and_then(|found| place::resolved(found.place()?, inquiry.context)) {
        let mut whereabouts = place::Whereabouts::new(wanted);
        ranking.raise_each(|slot| whereabouts.judge(service(slot).filter(|service| !service.attributes.is_empty())?));
    }
    let is_fact = |kind| matches!(kind, Kind::Price | Kind::Quantity | Kind::Quality | Kind::Exclusion);
    for constraint in inquiry.goal.constraints.iter().filter(|found| is_fact(found.kind)).take(MOST_CONSTRAINTS) {
        ranking.raise_each(|slot| facts::judge(constraint, service(slot)?));
    }
}

/// The first of the named attributes, in any letter case.
fn attribute<'a>(service: &'a Service, names: &[&str]) -> Option<&'a Attribute> {
    let is_named = |name: &str| names.iter().any(|wanted| wanted.eq_ignore_ascii_case(name));
    service.attributes.iter().find_map(|(name, value)| is_named(name).then_some(value))
}

fn number(service: &Service, names: &[&str]) -> Option<f64> {
    attribute(service, names)?.as_number()
}

fn text<'a>(service: &'a Service, names: &[&str]) -> Option<&'a str> {
    if let Attribute::Text(text) = attribute(service, names)? { Some(text) } else { None }
}
