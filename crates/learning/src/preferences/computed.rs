//! Attributes that are computed from others.

use std::collections::BTreeMap;

use exmex::{Express, FlatEx, FloatOpsFactory, MakeOperators, Operator};
use serde::{Deserialize, Serialize};
use signpost_catalog::Attribute;
use utoipa::ToSchema;

use super::scale::{LARGEST_NUMBER, class_name};

const FORMULA_CHARACTERS: usize = 256;

/// How to compute an attribute. A service that lacks an input gets no value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a formula as text, or an object with `from` and `values`")]
#[schema(as = ComputedAttribute)]
pub enum Computed {
    /// Arithmetic on attributes, such as `price * exchange_rate`.
    Formula(String),
    /// A number for each value of a text attribute.
    Lookup { from: String, values: BTreeMap<String, f64> },
}

/// Only arithmetic, so that attributes may be called `min_price` or `e`.
#[derive(Clone, Debug)]
pub(super) struct Arithmetic;

impl MakeOperators<f64> for Arithmetic {
    fn make<'a>() -> Vec<Operator<'a, f64>> {
        FloatOpsFactory::make().into_iter().filter(|operator| "+-*/^".contains(operator.repr())).collect()
    }
}

/// A [`Computed`] that is ready to run.
pub(super) enum Computation<'a> {
    Formula(Box<FlatEx<f64, Arithmetic>>),
    Lookup(&'a String, BTreeMap<String, f64>),
}

impl<'a> Computation<'a> {
    pub fn of(computed: &'a Computed) -> Result<Self, String> {
        match computed {
            Computed::Formula(text) if text.chars().count() > FORMULA_CHARACTERS => {
                Err(format!("is longer than {FORMULA_CHARACTERS} characters"))
            }
            Computed::Formula(text) => match FlatEx::parse(&text.replace('×', "*")) {
                Ok(formula) => Ok(Self::Formula(Box::new(formula))),
                Err(error) => Err(format!("is not a formula: {error}")),
            },
            Computed::Lookup { from, values } => {
                Ok(Self::Lookup(from, values.iter().map(|(class, number)| (class_name(class), *number)).collect()))
            }
        }
    }

    /// The names of the attributes that it reads.
    pub fn inputs(&self) -> &[String] {
        match self {
            Self::Formula(formula) => formula.var_names(),
            Self::Lookup(from, _) => std::slice::from_ref(from),
        }
    }

    pub fn value(&self, row: &BTreeMap<&str, Attribute>) -> Option<f64> {
        let number = |name: &String| match row.get(name.as_str())? {
            Attribute::Flag(flag) => Some(f64::from(*flag)),
            other => other.as_number(),
        };
        let value = match self {
            Self::Formula(formula) => {
                formula.eval(&self.inputs().iter().map(number).collect::<Option<Vec<_>>>()?).ok()?
            }
            Self::Lookup(from, numbers) => match row.get(from.as_str())? {
                Attribute::Text(text) => *numbers.get(&class_name(text))?,
                _ => return None,
            },
        };
        (value.abs() <= LARGEST_NUMBER).then_some(value)
    }
}
