//! Hard limits on which services a request can reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::service::category_steps;
use crate::{Attribute, Entry, Service, Slot};

/// A caller's hard limit on results. A service must pass every field given, and any one value of a list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// Category paths. `Food` also takes `Food > Bakery`.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub category: Values,
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub tag: Values,
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub kind: Values,
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub source: Values,
    /// Limits by attribute name. A service that lacks the attribute does not pass.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, Bounds>,
    /// A further test, for an adapter whose protocol has filters of its own. It is never stored.
    #[serde(skip)]
    pub also: Option<Predicate>,
}

/// A test of a service.
#[derive(Clone)]
pub struct Predicate(Arc<dyn Fn(&Service) -> bool + Send + Sync>);

impl Predicate {
    /// Wraps a function.
    pub fn new(test: impl Fn(&Service) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(test))
    }
}

impl PartialEq for Predicate {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Predicate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Predicate")
    }
}

impl Filter {
    /// Whether it lets everything through.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether an entry passes. Text is compared without regard to letter case.
    pub fn accepts(&self, entry: &Entry) -> bool {
        let service = &entry.service;
        self.category.pass(|wanted| service.categories.iter().any(|path| lies_within(path, wanted)))
            && self.tag.pass(|wanted| service.tags.iter().any(|tag| same_text(tag, wanted)))
            && self.kind.pass(|wanted| service.kind.as_ref().is_some_and(|kind| same_text(kind, wanted)))
            && self.source.pass(|wanted| entry.source == wanted)
            && self.also.as_ref().is_none_or(|test| test.0(service))
            && self.attributes.iter().all(|(name, bounds)| service.attributes.get(name).is_some_and(|v| bounds.hold(v)))
    }
}

fn same_text(left: &str, right: &str) -> bool {
    left.chars().flat_map(char::to_lowercase).eq(right.chars().flat_map(char::to_lowercase))
}

fn lies_within(path: &str, ancestor: &str) -> bool {
    let mut steps = category_steps(path);
    category_steps(ancestor).all(|wanted| steps.next().is_some_and(|step| same_text(step, wanted)))
}

/// One value, or a list of alternatives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "text or a list of texts")]
pub enum Values {
    One(String),
    Any(Vec<String>),
}

impl Default for Values {
    fn default() -> Self {
        Self::Any(Vec::new())
    }
}

impl Values {
    fn is_empty(&self) -> bool {
        matches!(self, Self::Any(values) if values.is_empty())
    }

    /// Whether any value matches. An empty list sets no limit.
    pub fn pass(&self, matches: impl Fn(&str) -> bool) -> bool {
        match self {
            Self::One(value) => matches(value),
            Self::Any(values) => values.is_empty() || values.iter().any(|value| matches(value)),
        }
    }
}

/// The values that an attribute may have. `min` and `max` are inclusive.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bounds {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equals: Option<Attribute>,
}

impl Bounds {
    fn hold(&self, value: &Attribute) -> bool {
        let number = value.as_number();
        let equal = |wanted: &Attribute| match (wanted, value) {
            (Attribute::Text(wanted), Attribute::Text(text)) => same_text(wanted, text),
            _ => wanted == value,
        };
        self.min.is_none_or(|min| number.is_some_and(|number| number >= min))
            && self.max.is_none_or(|max| number.is_some_and(|number| number <= max))
            && self.equals.as_ref().is_none_or(equal)
    }
}

/// The groups that a caller belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Groups {
    /// An operator, who sees every service.
    All,
    Only(Vec<String>),
}

impl Default for Groups {
    fn default() -> Self {
        Self::Only(Vec::new())
    }
}

impl Groups {
    /// Whether the caller may learn that the service exists.
    pub fn admit(&self, service: &Service) -> bool {
        match self {
            Self::All => true,
            Self::Only(held) => service.groups.is_empty() || service.groups.iter().any(|group| held.contains(group)),
        }
    }
}

/// The slots that one request can reach: never a deleted service, one hidden from the caller or one filtered out.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    bits: Arc<Vec<u64>>,
}

impl Scope {
    pub(crate) fn of(slot_count: usize, slots: impl IntoIterator<Item = Slot>) -> Self {
        Self { bits: Arc::new(vec![0; slot_count.div_ceil(64)]) }.with(slots)
    }

    pub(crate) fn with(&self, slots: impl IntoIterator<Item = Slot>) -> Self {
        let mut wider = self.clone();
        for slot in slots {
            Arc::make_mut(&mut wider.bits)[slot as usize / 64] |= 1 << (slot % 64);
        }
        wider
    }

    /// Whether the request can reach this slot.
    #[inline]
    pub fn allows(&self, slot: Slot) -> bool {
        self.bits.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    /// The slots within reach, in order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.bits.len() as Slot * 64).filter(|slot| self.allows(*slot))
    }

    /// How many services are within reach.
    pub fn count(&self) -> usize {
        self.bits.iter().map(|word| word.count_ones() as usize).sum()
    }
}
