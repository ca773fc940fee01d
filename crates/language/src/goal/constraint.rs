//! The details that a goal gives, each with its normalised value.

use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::places::Place;

/// A detail of a goal, such as where, when or for how much.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Constraint {
    pub kind: Kind,
    /// The words as the goal has them.
    pub text: String,
    /// Where the words begin, in Unicode code points.
    pub start: usize,
    /// Where the words end, in Unicode code points.
    pub end: usize,
    pub value: Value,
}

/// What a constraint is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ConstraintKind)]
pub enum Kind {
    Location,
    Origin,
    Destination,
    Date,
    Time,
    Price,
    Quantity,
    /// Such as "cheap" or "reliable".
    Quality,
    /// Something that is not wanted.
    Exclusion,
}

impl Kind {
    /// Whether the value is a place.
    pub fn is_place(self) -> bool {
        matches!(self, Self::Location | Self::Origin | Self::Destination)
    }
}

/// A normalised value. Its fields tell which sort it is, so it needs a self-describing format such as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
#[schema(as = ConstraintValue)]
pub enum Value {
    /// A quality or an excluded thing, in lower case.
    Term(String),
    Place(Place),
    Dates(Dates),
    Times(Times),
    Quantity(Quantity),
    Price(Price),
}

/// A day, or a range of days, on the user's calendar.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Dates {
    #[schema(value_type = String, format = Date)]
    pub date: Date,
    /// The last day of a range.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = Date)]
    pub until: Option<Date>,
}

/// A time of day, or a range of times, on the user's clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Times {
    #[schema(value_type = String, example = "19:30:00")]
    pub time: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub until: Option<Time>,
}

/// How many of something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Quantity {
    pub count: f64,
    /// A singular noun, such as `person`, `room` or `night`.
    pub unit: String,
}

/// A budget or an amount of money. An exact amount has equal limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Price {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// The ISO 4217 code. A plain `$` is taken as `USD`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    /// What the price is for, such as `night` or `month`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per: Option<String>,
}

impl Constraint {
    /// The place, if the value is one.
    pub fn place(&self) -> Option<&Place> {
        if let Value::Place(place) = &self.value { Some(place) } else { None }
    }

    /// The quality or the excluded thing, if the value is one.
    pub fn term(&self) -> Option<&str> {
        if let Value::Term(term) = &self.value { Some(term) } else { None }
    }
}
