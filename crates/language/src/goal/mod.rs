//! Understanding a goal: what is wanted, and the details that narrow it.

mod carrying;
mod clauses;
mod constraint;
mod dates;
mod grammar;
mod intents;
mod locations;
mod numbers;
mod place_names;
mod prices;
mod quantities;
mod scan;
#[cfg(test)]
mod tests;
mod times;
mod tokens;
mod wishes;

pub use constraint::{Constraint, Dates, Kind, Price, Quantity, Times, Value};
pub use intents::DEFAULT_ACTION;
pub use quantities::PERSON;
pub use scan::parse;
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

impl Goal {
    /// The constraints of one kind.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Constraint> {
        self.constraints.iter().filter(move |constraint| constraint.kind == kind)
    }

    /// Where the user will be: the destination, or else the location.
    pub fn whereabouts(&self) -> Option<&Constraint> {
        self.of_kind(Kind::Destination).chain(self.of_kind(Kind::Location)).next()
    }

    /// The days that the goal is about. A second date, or a number of nights or days, ends the range.
    pub fn dates(&self) -> Option<Dates> {
        let mut stated = self
            .constraints
            .iter()
            .filter_map(|found| if let Value::Dates(dates) = found.value { Some(dates) } else { None });
        let Dates { date, until } = stated.next()?;
        let after_stay = || {
            let days =
                self.count_of("night").or(self.count_of("day")).or(self.count_of("week").map(|weeks| 7.0 * weeks))?;
            dates::plus_days(date, days as i64)
        };
        Some(Dates {
            date,
            until: until.or(stated.next().map(|second| second.date)).or_else(after_stay).filter(|until| *until > date),
        })
    }

    /// The first time of day.
    pub fn times(&self) -> Option<Times> {
        self.constraints.iter().find_map(|found| if let Value::Times(times) = found.value { Some(times) } else { None })
    }

    /// The first budget or amount of money.
    pub fn price(&self) -> Option<&Price> {
        self.constraints
            .iter()
            .find_map(|found| if let Value::Price(price) = &found.value { Some(price) } else { None })
    }

    /// The count of a unit such as `person` or `room`.
    pub fn count_of(&self, unit: &str) -> Option<f64> {
        self.constraints.iter().find_map(|found| match &found.value {
            Value::Quantity(quantity) if quantity.unit == unit => Some(quantity.count),
            _ => None,
        })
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
