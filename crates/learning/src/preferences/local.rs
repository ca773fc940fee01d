//! Local preferences: which values of one attribute are better.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::scale::{LARGEST_NUMBER, Line};
use super::{Kind, Order, Scale, Stretch};

/// Past a limit the utility runs out over this share of the limit's size.
const LIMIT_SOFTNESS: f64 = 0.5;
/// The share of the utility that meeting a limit earns. The rest still tells values on one side of it apart.
const LIMIT_SHARE: f64 = 0.8;
const MOST_VALUES: usize = 100;

/// Which values of an attribute are best. For yes or no, `higher` means yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = BestValues)]
pub enum Best {
    Higher,
    Lower,
    Middle,
    Extremes,
    /// Particular classes.
    Values,
}

/// A preference that someone states instead of having it learned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Wish {
    pub best: Best,
    /// How much it matters. At 0 the attribute is ignored, and at 1 nothing matters more.
    #[schema(minimum = 0, maximum = 1)]
    pub weight: f64,
    /// With `lower` or `higher`, the value that is good enough. Beyond it the utility falls gradually.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    /// With `values`, the wanted classes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

impl Wish {
    /// Says what is wrong with it, as the rest of a sentence about it.
    pub fn check(&self) -> Result<(), &'static str> {
        if !(0.0..=1.0).contains(&self.weight) {
            return Err("must have a `weight` from 0 to 1");
        }
        if self
            .limit
            .is_some_and(|limit| limit.abs() > LARGEST_NUMBER || !matches!(self.best, Best::Higher | Best::Lower))
        {
            return Err("can have a `limit` only of ordinary size, and only when `best` is higher or lower");
        }
        if self.weight > 0.0 && self.values.is_empty() == (self.best == Best::Values) || self.values.len() > MOST_VALUES
        {
            return Err("must list `values`, up to 100, if and only if `best` is values");
        }
        Ok(())
    }

    /// The local preference that it means on a scale. A category has no order, so only `values` apply to it.
    pub fn on(&self, attribute: &str, scale: &Arc<Scale>) -> Option<LocalPreference> {
        if scale.kind == Kind::Category && self.best != Best::Values {
            return None;
        }
        let positions = scale.positions();
        let wanted = self.values.iter().filter_map(|name| scale.class(name)).collect_vec();
        let plain = |value: f64| match self.best {
            Best::Higher => positions.at(value),
            Best::Lower => 1.0 - positions.at(value),
            Best::Middle => tent(positions.at(value), 0.5),
            Best::Extremes => 1.0 - tent(positions.at(value), 0.5),
            Best::Values => f64::from(wanted.contains(&value)),
        };
        let mut heights = Line(scale.marks.iter().map(|mark| (mark.value, plain(mark.value))).collect());
        if let Some(limit) = self.limit.filter(|_| scale.kind == Kind::Number) {
            let reach = (limit.abs() * LIMIT_SOFTNESS).max(f64::EPSILON);
            let met = Line(match self.best {
                Best::Lower => vec![(limit, 1.0), (limit + reach, 0.0)],
                _ => vec![(limit - reach, 0.0), (limit, 1.0)],
            });
            let values = heights.0.iter().chain(&met.0).map(|point| point.0).sorted_by(f64::total_cmp).dedup();
            let height = |value| LIMIT_SHARE * met.at(value) + (1.0 - LIMIT_SHARE) * plain(value);
            heights = Line(values.map(|value| (value, height(value))).collect());
        }
        let local = LocalPreference::new(attribute, scale, self.best, heights)?;
        Some(LocalPreference { weight: self.weight, stated: true, ..local })
    }
}

/// Rises from 0 at position 0 to 1 at `peak`, and falls to 0 at position 1.
pub(super) fn tent(position: f64, peak: f64) -> f64 {
    (position / peak).min((1.0 - position) / (1.0 - peak))
}

/// Gives each value of one attribute a utility from 0, the worst, to 1, the best.
#[derive(Clone, Debug)]
pub struct LocalPreference {
    pub attribute: String,
    pub scale: Arc<Scale>,
    pub best: Best,
    /// Its share of the global preference.
    pub weight: f64,
    /// Whether it was stated and not learned.
    pub stated: bool,
    utilities: Line,
    /// The catalog's mean utility, which a missing value gets.
    neutral: f64,
}

impl LocalPreference {
    /// Takes the range of the heights as its weight. Level heights are no preference.
    pub(super) fn new(attribute: &str, scale: &Arc<Scale>, best: Best, heights: Line) -> Option<Self> {
        let (low, high) = heights.bounds();
        let utilities = heights.normalised();
        let neutral = scale.mean(|value| utilities.at(value));
        let (attribute, scale) = (attribute.to_owned(), scale.clone());
        (high > low).then_some(Self { attribute, scale, best, weight: high - low, stated: false, utilities, neutral })
    }

    /// How good a value is. A missing one is neither best nor worst.
    pub fn utility(&self, value: Option<f64>) -> f64 {
        value.map_or(self.neutral, |value| self.utilities.at(value))
    }

    /// From -1 to 1, how far another preference on the same scale agrees across the catalog.
    pub(super) fn correlation(&self, other: &Self) -> f64 {
        let covariance = |left: &Self, right: &Self| {
            self.scale
                .mean(|value| (left.utilities.at(value) - left.neutral) * (right.utilities.at(value) - right.neutral))
        };
        covariance(self, other) / (covariance(self, self) * covariance(other, other)).sqrt()
    }

    /// Stretches that cover every value, each read from its best end, with the utility at that end.
    pub(super) fn stretches(&self) -> Vec<(Stretch, f64)> {
        let mut stretches = vec![(Stretch::default(), self.utilities.0[0].1)];
        let mut heading = None;
        for ((value, utility), (_, next)) in self.utilities.0.iter().tuple_windows().filter(|(a, b)| a.1 != b.1) {
            let order = if next > utility { Order::Descending } else { Order::Ascending };
            if heading.replace(order).is_some_and(|earlier| earlier != order) {
                let last = stretches.len() - 1;
                stretches[last].0.below = Some(*value);
                stretches.push((Stretch { from: Some(*value), below: None, order }, *utility));
            }
            if let Some((stretch, top)) = stretches.last_mut() {
                (stretch.order, *top) = (order, top.max(*next));
            }
        }
        stretches
    }

    /// In words, such as "lower price".
    pub fn describe(&self) -> String {
        let name = &self.attribute;
        match (self.scale.kind, self.best) {
            (Kind::Flag, _) | (_, Best::Values) => self.condition((1.0 + self.neutral) / 2.0),
            (_, Best::Higher) => format!("higher {name}"),
            (_, Best::Lower) => format!("lower {name}"),
            (_, Best::Middle) => format!("{name} near {}", self.scale.show(self.value_with(1.0))),
            (_, Best::Extremes) => format!("{name} far from {}", self.scale.show(self.value_with(0.0))),
        }
    }

    fn value_with(&self, utility: f64) -> f64 {
        self.utilities.0.iter().find(|point| point.1 == utility).map_or(0.0, |point| point.0)
    }

    /// In words, the values whose utility is at least `least`, such as "price ≤ 99".
    pub(super) fn condition(&self, least: f64) -> String {
        let (name, points) = (&self.attribute, &self.utilities.0);
        if self.scale.kind != Kind::Number {
            let (good, bad): (Vec<_>, Vec<_>) = points.iter().partition(|point| point.1 >= least);
            let list = |points: Vec<&(f64, f64)>| points.iter().map(|point| self.scale.show(point.0)).join(" or ");
            let is_shorter = good.len() <= bad.len() || bad.is_empty();
            return if is_shorter {
                format!("{name} is {}", list(good))
            } else {
                format!("{name} is not {}", list(bad))
            };
        }
        let crossings = points.iter().tuple_windows().filter(|(left, right)| (left.1 >= least) != (right.1 >= least));
        let bounds = crossings.map(|((x0, y0), (x1, y1))| {
            let sign = if y1 > y0 { '≥' } else { '≤' };
            format!("{name} {sign} {}", self.scale.show(x0 + (x1 - x0) * (least - y0) / (y1 - y0)))
        });
        match &bounds.collect_vec()[..] {
            [] => format!("{name} is any"),
            [low, high] if self.best == Best::Extremes => format!("({low} or {high})"),
            bounds => bounds.join(" and "),
        }
    }
}
