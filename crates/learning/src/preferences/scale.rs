//! How an attribute's values are spread.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Text with more different values than this is free text, not a category.
pub(super) const MOST_CLASSES: usize = 1_000;
/// Larger numbers are taken as missing, so that no difference of two can overflow.
pub(super) const LARGEST_NUMBER: f64 = 1e100;
const NUMBER_MARKS: usize = 33;

/// What sort of values an attribute has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = AttributeKind)]
pub enum Kind {
    Number,
    /// Classes in an order that the operator gave.
    Ordered,
    /// No or yes.
    Flag,
    /// Classes in no order.
    Category,
}

/// An attribute's kind and spread. Every value is a number; for a class it is the position in `classes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AttributeScale)]
pub struct Scale {
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<String>,
    /// Rising values that stand for all of them, the least and the greatest included.
    pub marks: Vec<Mark>,
}

/// One value of a scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AttributeMark)]
pub struct Mark {
    pub value: f64,
    /// The share of services whose value is this one or nearest to it in rank.
    pub share: f64,
}

impl Scale {
    /// The scale of values in rising order, of which there is at least one.
    pub(super) fn of(kind: Kind, classes: Vec<String>, sorted: &[f64]) -> Self {
        let steps = if kind == Kind::Number { NUMBER_MARKS.min(sorted.len()) } else { sorted.len() };
        let quantiles = (0..steps).map(|step| sorted[step * (sorted.len() - 1) / (steps - 1).max(1)]);
        let marks =
            quantiles.dedup_with_count().map(|(count, value)| Mark { value, share: count as f64 / steps as f64 });
        Self { kind, classes, marks: marks.collect() }
    }

    /// Whether a scale that came from elsewhere can be used.
    pub fn is_sound(&self) -> bool {
        let fits = |mark: &Mark| self.holds(mark.value) && mark.share > 0.0;
        (1..=MOST_CLASSES).contains(&self.marks.len())
            && self.classes.len() <= MOST_CLASSES
            && self.marks.iter().all(fits)
            && self.marks.is_sorted_by(|lower, higher| lower.value < higher.value)
            && (self.marks.iter().map(|mark| mark.share).sum::<f64>() - 1.0).abs() < 0.01
    }

    /// Whether a value can lie on this scale.
    pub fn holds(&self, value: f64) -> bool {
        match self.kind {
            Kind::Number => value.abs() <= LARGEST_NUMBER,
            _ => value.fract() == 0.0 && (0.0..self.classes.len() as f64).contains(&value),
        }
    }

    /// Places each mark from 0 to 1, half by its size and half by its rank. Size alone would let one very dear
    /// service make all the others look alike.
    pub(super) fn positions(&self) -> Line {
        let ranks = self.marks.iter().scan(0.0, |below, mark| {
            *below += mark.share;
            Some(*below - mark.share / 2.0)
        });
        let ranks = Line(self.marks.iter().map(|mark| mark.value).zip(ranks).collect()).normalised();
        let sizes = Line(self.marks.iter().map(|mark| (mark.value, mark.value)).collect()).normalised();
        Line(ranks.0.iter().zip(sizes.0).map(|((value, rank), (_, size))| (*value, (rank + size) / 2.0)).collect())
    }

    /// The mean over the catalog of a function of the value.
    pub(super) fn mean(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.marks.iter().map(|mark| mark.share * of(mark.value)).sum()
    }

    /// The value of the class with this name.
    pub(super) fn class(&self, name: &str) -> Option<f64> {
        let name = class_name(name);
        self.classes.iter().position(|class| *class == name).map(|at| at as f64)
    }

    /// A value as a person would write it.
    pub fn show(&self, value: f64) -> String {
        match self.classes.get(value as usize).filter(|_| self.kind != Kind::Number) {
            Some(class) => class.clone(),
            None => format!("{value:.5e}").parse().unwrap_or(value).to_string(),
        }
    }
}

/// Classes are told apart without regard to letter case or surrounding spaces.
pub(super) fn class_name(text: &str) -> String {
    text.trim().to_lowercase()
}

/// Straight lines through at least one point, in rising order of the first coordinate, and level beyond both ends.
#[derive(Clone, Debug)]
pub(super) struct Line(pub Vec<(f64, f64)>);

impl Line {
    pub fn at(&self, x: f64) -> f64 {
        let after = self.0.partition_point(|point| point.0 <= x);
        let ((x0, y0), (x1, y1)) = (self.0[after.saturating_sub(1)], self.0[after.min(self.0.len() - 1)]);
        // Rounding must not carry a result past its end point, or a rising line could dip.
        if x1 > x0 { (y0 + (y1 - y0) * ((x - x0) / (x1 - x0))).clamp(y0.min(y1), y0.max(y1)) } else { y0 }
    }

    /// The lowest and highest height.
    pub fn bounds(&self) -> (f64, f64) {
        self.0.iter().map(|point| point.1).minmax().into_option().unwrap_or_default()
    }

    /// Stretched to run from 0 to 1.
    pub fn normalised(mut self) -> Self {
        let (low, high) = self.bounds();
        self.0.iter_mut().for_each(|point| point.1 = if high > low { (point.1 - low) / (high - low) } else { 0.5 });
        self
    }
}
