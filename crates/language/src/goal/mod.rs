//! Understanding a goal: what is wanted, and the details that narrow it.

mod constraint;

pub use constraint::{Constraint, Dates, Kind, Price, Quantity, Times, Value};
use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A goal in the user's words, and what was understood of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Goal {
    pub text: String,
    /// In the order stated.
    pub intents: Vec<Intent>,
    /// In the order stated. They never overlap.
    pub constraints: Vec<Constraint>,
}

/// One thing that the user wants done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Intent {
    /// A verb in its dictionary form. It is `find` when the goal names none.
    pub action: String,
    /// A noun phrase in lower case, which is empty when the goal names nothing.
    pub object: String,
    /// Where the part of the goal that belongs to this intent begins, in Unicode code points.
    pub start: usize,
    /// Where that part ends.
    pub end: usize,
}

/// Parses a goal. Relative dates and times count from `now`, in its zone.
pub fn parse(text: &str, _now: &ZonedDateTime) -> Goal {
    let object = crate::words::split(text).pop().unwrap_or_default();
    let intent = Intent { action: "find".to_owned(), object, start: 0, end: text.chars().count() };
    Goal { text: text.to_owned(), intents: vec![intent], constraints: Vec::new() }
}

impl Goal {
    /// The constraints of one kind.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Constraint> {
        self.constraints.iter().filter(move |constraint| constraint.kind == kind)
    }

    /// The text to search for: the goal without what it excludes.
    pub fn wanted_text(&self) -> String {
        self.text_without(|kind| kind == Kind::Exclusion)
    }

    /// The text with the constraints of some kinds left out.
    pub fn text_without(&self, left_out: impl Fn(Kind) -> bool) -> String {
        let gaps: Vec<_> =
            self.constraints.iter().filter(|found| left_out(found.kind)).map(|found| found.start..found.end).collect();
        let kept = self.text.chars().enumerate().filter(|(at, _)| !gaps.iter().any(|gap| gap.contains(at)));
        kept.map(|(_, letter)| letter).collect()
    }
}
