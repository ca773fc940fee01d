//! What a filter can ask of a service, in a form that sorts, so that a filter is a few ranges to look up.

use std::ops::RangeInclusive;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::service::category_steps;
use crate::{Attribute, Bounds, Entry, Filter, Values};

/// Something true of a service, such as "has the tag vegan" or "has the price 12".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fact {
    /// A hash of all but the number.
    subject: u64,
    /// Orders as the number does.
    rank: i64,
}

/// A service meets it by having a fact within any of the ranges.
pub(crate) type Condition = Vec<RangeInclusive<Fact>>;

const CATEGORY: Fact = Fact::about(1);
const TAG: Fact = Fact::about(2);
const KIND: Fact = Fact::about(3);
const SOURCE: Fact = Fact::about(4);
const HAS_ATTRIBUTE: Fact = Fact::about(5);
const TEXT: Fact = Fact::about(6);
const FLAG: Fact = Fact::about(7);
const NUMBER: Fact = Fact::about(8);

impl Fact {
    const fn about(subject: u64) -> Self {
        Self { subject, rank: 0 }
    }

    fn exactly(self, text: &str) -> Self {
        Self::about(xxh3_64_with_seed(text.as_bytes(), self.subject))
    }

    fn in_any_case(self, text: &str) -> Self {
        self.exactly(&text.chars().flat_map(char::to_lowercase).collect::<String>())
    }

    fn at(self, number: f64) -> Self {
        // A float's bits hold its sign and then its size, so both zeros get the same rank.
        let size = number.abs().to_bits().cast_signed();
        Self { rank: if number < 0.0 { -size } else { size }, ..self }
    }

    fn attribute(name: &str, value: &Attribute) -> Self {
        match value {
            Attribute::Text(text) => TEXT.exactly(name).in_any_case(text),
            Attribute::Flag(flag) => FLAG.exactly(name).at(f64::from(*flag)),
            Attribute::Number(number) => NUMBER.exactly(name).at(*number),
        }
    }

    fn alone(self) -> RangeInclusive<Self> {
        self..=self
    }
}

/// Hands over every fact of an entry.
pub(crate) fn each(Entry { source, service, .. }: &Entry, mut take: impl FnMut(Fact)) {
    take(SOURCE.exactly(source));
    service.kind.iter().for_each(|kind| take(KIND.in_any_case(kind)));
    service.tags.iter().for_each(|tag| take(TAG.in_any_case(tag)));
    for path in &service.categories {
        let mut within = CATEGORY;
        take(within);
        for step in category_steps(path) {
            within = within.in_any_case(step);
            take(within);
        }
    }
    for (name, value) in &service.attributes {
        take(HAS_ATTRIBUTE.exactly(name));
        take(Fact::attribute(name, value));
    }
}

/// All that a filter asks, apart from its further test.
pub(crate) fn conditions(filter: &Filter) -> Vec<Condition> {
    let any = |values: &Values, fact: fn(&str) -> Fact| values.list().iter().map(|value| fact(value).alone()).collect();
    let mut conditions: Vec<Condition> = vec![
        any(&filter.category, |path| category_steps(path).fold(CATEGORY, Fact::in_any_case)),
        any(&filter.tag, |tag| TAG.in_any_case(tag)),
        any(&filter.kind, |kind| KIND.in_any_case(kind)),
        any(&filter.source, |source| SOURCE.exactly(source)),
    ];
    conditions.retain(|alternatives| !alternatives.is_empty());
    for (name, Bounds { min, max, equals }) in &filter.attributes {
        let limit = |limit: &Option<f64>, otherwise| NUMBER.exactly(name).at(limit.unwrap_or(otherwise));
        conditions.push(vec![match min.or(*max) {
            Some(_) => limit(min, f64::NEG_INFINITY)..=limit(max, f64::INFINITY),
            None => HAS_ATTRIBUTE.exactly(name).alone(),
        }]);
        conditions.extend(equals.iter().map(|value| vec![Fact::attribute(name, value).alone()]));
    }
    conditions
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{Catalog, Groups, Service};

    fn check(filter: Value, expected: &str) {
        let services: Vec<Service> = serde_json::from_value(json!([
            {"id": "a", "name": "", "categories": ["Food > Bakery"], "tags": ["Crème"], "attributes": {"low": -2.5}},
            {"id": "b", "name": "", "categories": ["Foodbank"], "kind": "REST", "attributes": {"low": -0.0, "open": true}},
            {"id": "c", "name": "", "categories": ["food"], "tags": ["rest"], "attributes": {"low": 1, "open": false}},
            {"id": "d", "name": "", "attributes": {"low": "Unknown", "open": 1}},
            {"id": "hidden", "name": "", "categories": ["Food"], "groups": ["staff"]},
        ]))
        .unwrap();
        let catalog = Catalog::of(services);
        let scope = catalog.scope(&Groups::default(), &serde_json::from_value(filter.clone()).unwrap());
        let ids: String = scope.slots().map(|slot| catalog.get(slot).unwrap().service.id.as_str()).collect();
        assert_eq!(ids, expected, "{filter}");
    }

    #[test]
    fn labels_match_whole_and_in_any_case() {
        check(json!({"tag": []}), "abcd");
        check(json!({"category": "FOOD"}), "ac");
        check(json!({"category": "food>bakery"}), "a");
        check(json!({"category": "Bakery"}), "");
        check(json!({"category": ["Foodbank", "Food > Bakery"]}), "ab");
        check(json!({"category": "Food", "tag": "CRÈME"}), "a");
        check(json!({"kind": "rest"}), "b");
        check(json!({"source": "other"}), "");
    }

    #[test]
    fn attributes_match_by_type_and_bounds_are_inclusive() {
        check(json!({"attributes": {"open": {}}}), "bcd");
        check(json!({"attributes": {"open": {"equals": true}}}), "b");
        check(json!({"attributes": {"open": {"equals": 1}}}), "d");
        check(json!({"attributes": {"low": {"equals": "unknown"}}}), "d");
        check(json!({"attributes": {"low": {"min": 0}}}), "bc");
        check(json!({"attributes": {"low": {"min": -2.5, "max": 0}}}), "ab");
        check(json!({"attributes": {"low": {"max": -3}}}), "");
        check(json!({"attributes": {"low": {"min": 1, "max": 0}}}), "");
        check(json!({"attributes": {"low": {"min": 1, "equals": 0}}}), "");
    }
}
