//! Hard limits on which services a request can reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Attribute, Service};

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

    pub(crate) fn holds(&self, service: &Service) -> bool {
        self.0(service)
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
        self.list().is_empty()
    }

    pub(crate) fn list(&self) -> &[String] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Any(values) => values,
        }
    }

    /// Whether any value matches. An empty list sets no limit.
    pub fn pass(&self, matches: impl Fn(&str) -> bool) -> bool {
        self.is_empty() || self.list().iter().any(|value| matches(value))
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
