//! The catalog's attributes as columns, with sorted and random access.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Attribute, Catalog, Scope, Service, Slot};
use utoipa::ToSchema;

use super::scale::{LARGEST_NUMBER, MOST_CLASSES, class_name};
use super::{Definitions, Kind, Observed, Scale};

/// These say where a service is. Nobody prefers a higher latitude.
const COORDINATES: [&str; 2] = ["latitude", "longitude"];
/// Text with no more different values than this is always a category.
const FEW_CLASSES: usize = 12;

/// One column an attribute, by name.
#[derive(Debug, Default)]
pub struct Table(pub BTreeMap<String, Column>);

/// The values of one attribute.
#[derive(Debug)]
pub struct Column {
    pub scale: Arc<Scale>,
    rising: Vec<(Slot, f64)>,
    values: FxHashMap<Slot, f64>,
}

/// Which end of a stretch is read first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = AttributeOrder)]
pub enum Order {
    #[default]
    Ascending,
    Descending,
}

/// A range of values to read in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = AttributeStretch)]
pub struct Stretch {
    /// Only values that are at least this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<f64>,
    /// Only values that are less than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub below: Option<f64>,
    pub order: Order,
}

impl Stretch {
    /// Whether a value lies within it.
    pub fn holds(&self, value: f64) -> bool {
        self.from.is_none_or(|from| value >= from) && self.below.is_none_or(|below| value < below)
    }
}

impl Table {
    /// The attributes of the services in `scope`, declared and computed. A service's top category, kind and way of
    /// signing in count as attributes too, so that any catalog has something to learn from.
    pub fn build(catalog: &Catalog, scope: &Scope, definitions: &Definitions) -> Self {
        let formulas = definitions.computations().unwrap_or_default();
        let mut cells: BTreeMap<&str, Vec<(Slot, Attribute)>> = BTreeMap::new();
        for entry in catalog.entries().filter(|entry| scope.allows(entry.slot)) {
            let declared = entry.service.attributes.iter().map(|(name, value)| (name.as_str(), value.clone()));
            let mut row: BTreeMap<_, _> = implied(&entry.service).chain(declared).collect();
            for (name, formula) in &formulas {
                if let Some(value) = formula.value(&row) {
                    row.insert(name, Attribute::Number(value));
                }
            }
            row.into_iter().for_each(|(name, value)| cells.entry(name).or_default().push((entry.slot, value)));
        }
        let wanted = cells.into_iter().filter(|(name, _)| !COORDINATES.contains(name));
        let column =
            |(name, cells): (&str, Vec<_>)| Some((name.to_owned(), Column::of(&cells, definitions.classes.get(name))?));
        Self(wanted.filter_map(column).collect())
    }

    /// Every attribute's values for some example services.
    pub fn observe(&self, slots: &[Slot]) -> Vec<Observed> {
        let observed = self.0.iter().map(|(name, column)| Observed {
            attribute: name.clone(),
            scale: column.scale.clone(),
            values: slots.iter().map(|slot| column.value(*slot)).collect(),
        });
        observed.collect()
    }

    /// A service's values as a person would write them.
    pub fn describe(&self, slot: Slot) -> BTreeMap<String, String> {
        self.0
            .iter()
            .filter_map(|(name, column)| Some((name.clone(), column.scale.show(column.value(slot)?))))
            .collect()
    }
}

fn implied(service: &Service) -> impl Iterator<Item = (&str, Attribute)> {
    let category = service.category_paths().next().map(|steps| steps[0]);
    let texts = [("category", category), ("kind", service.kind.as_deref()), ("auth", service.auth.as_deref())];
    texts.into_iter().filter_map(|(name, text)| Some((name, Attribute::Text(text?.to_owned()))))
}

impl Column {
    /// Takes the kind that most cells have. Cells of another kind, such as a price of "n/a", are missing values.
    fn of(cells: &[(Slot, Attribute)], order: Option<&Vec<String>>) -> Option<Self> {
        let kind_of = |value: &Attribute| match value {
            Attribute::Flag(_) => Kind::Flag,
            Attribute::Number(_) => Kind::Number,
            Attribute::Text(_) if order.is_some() => Kind::Ordered,
            Attribute::Text(_) => Kind::Category,
        };
        let kinds = [Kind::Category, Kind::Ordered, Kind::Flag, Kind::Number].into_iter();
        let kind = kinds.max_by_key(|kind| cells.iter().filter(|(_, value)| kind_of(value) == *kind).count())?;
        let text = |value: &Attribute| match value {
            Attribute::Text(text) => Some(class_name(text)).filter(|name| !name.is_empty()),
            _ => None,
        };
        let classes = match kind {
            Kind::Number => Vec::new(),
            Kind::Flag => vec!["no".to_owned(), "yes".to_owned()],
            Kind::Ordered => order?.iter().map(|class| class_name(class)).collect(),
            Kind::Category => cells.iter().filter_map(|(_, value)| text(value)).unique().sorted().collect(),
        };
        let codes: FxHashMap<&String, f64> = classes.iter().zip((0_u32..).map(f64::from)).collect();
        let number = |value: &Attribute| match value {
            _ if kind_of(value) != kind => None,
            Attribute::Flag(flag) => Some(f64::from(*flag)),
            // Adding zero turns -0 into 0, which sorts and compares as one value.
            Attribute::Number(number) => Some(*number + 0.0).filter(|number| number.abs() <= LARGEST_NUMBER),
            Attribute::Text(_) => codes.get(&text(value)?).copied(),
        };
        let mut rising = cells.iter().filter_map(|(slot, value)| Some((*slot, number(value)?))).collect_vec();
        // Where most services have a text of their own, such as an address, one says nothing about another.
        let is_free_text =
            kind == Kind::Category && classes.len() > (rising.len() / 2).clamp(FEW_CLASSES, MOST_CLASSES);
        if rising.is_empty() || is_free_text {
            return None;
        }
        rising.sort_by(|left, right| left.1.total_cmp(&right.1));
        let scale = Scale::of(kind, classes, &rising.iter().map(|row| row.1).collect_vec());
        Some(Self { scale: Arc::new(scale), values: rising.iter().copied().collect(), rising })
    }

    /// Every service that has a value, in rising order of it.
    pub fn rows(&self) -> &[(Slot, f64)] {
        &self.rising
    }

    /// Random access: one service's value.
    pub fn value(&self, slot: Slot) -> Option<f64> {
        self.values.get(&slot).copied()
    }

    /// Sorted access: up to `limit` rows of a stretch, after skipping `offset`.
    pub fn block(&self, stretch: &Stretch, offset: usize, limit: usize) -> Vec<(Slot, f64)> {
        let count_below = |bound: f64| self.rising.partition_point(|row| row.1 < bound);
        let range = stretch.from.map_or(0, count_below)..stretch.below.map_or(self.rising.len(), count_below);
        let rows = self.rising.get(range).unwrap_or_default().iter();
        match stretch.order {
            Order::Ascending => rows.skip(offset).take(limit).copied().collect(),
            Order::Descending => rows.rev().skip(offset).take(limit).copied().collect(),
        }
    }
}
