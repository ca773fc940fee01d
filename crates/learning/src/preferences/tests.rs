//! Proves that each shape is learned, that rules and scores are monotone, and that top-k equals a full scan.

use std::collections::BTreeMap;

use itertools::Itertools;
use proptest::prelude::*;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use signpost_catalog::{Catalog, Filter, Groups, Scope, Service, Slot};

use super::top_k::{Among, Source, top_k};
use super::*;

fn table(rows: &[Value], definitions: &Value) -> (Table, Scope) {
    let service = |(number, row): (usize, &Value)| {
        let mut row = row.clone();
        row.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        Service { id: number.to_string(), attributes: serde_json::from_value(row).unwrap(), ..Service::default() }
    };
    let catalog = Catalog::of(rows.iter().enumerate().map(service));
    let scope = catalog.scope(&Groups::All, &Filter::default());
    (Table::build(&catalog, &scope, &serde_json::from_value(definitions.clone()).unwrap()), scope)
}

/// Learns from grades for the first services.
fn learn(table: &Table, grades: &[u8]) -> (Preferences, Rules) {
    let attributes = table.observe(&(0..grades.len() as Slot).collect_vec());
    let preferences = Preferences::learn(&attributes, grades, &[], &BTreeMap::new());
    let rules = Rules::learn(&preferences, &attributes, grades);
    (preferences, rules)
}

fn utilities(table: &Table, preferences: &Preferences, slot: Slot) -> Vec<f64> {
    preferences.locals.iter().map(|local| local.utility(table.0[&local.attribute].value(slot))).collect()
}

/// Services with every kind of attribute and some gaps, and grades that follow a random taste with noise.
fn random_case(seed: u64, services: usize, graded: usize) -> (Table, Scope, Vec<u8>) {
    let mut chance = StdRng::seed_from_u64(seed);
    let (gaps, bend, slope) =
        (chance.random_range(0.0..0.4), chance.random_range(-12.0..12.0), chance.random_range(-4.0..4.0));
    let (mut rows, mut grades) = (Vec::new(), Vec::new());
    for _ in 0..services {
        let (size, price, class): (f64, f64, usize) = (chance.random(), chance.random(), chance.random_range(0..4));
        let grade = 4.0 + bend * ((size - 0.5).abs() - 0.25) + slope * (price - 0.5) + (class % 2) as f64;
        grades.push((grade + chance.random_range(-1.0..1.0)).round().clamp(1.0, 7.0) as u8);
        let mut row = json!({
            "size": size, "price": (price * 5.0).exp().round(), "open": chance.random_bool(0.5),
            "colour": (["red", "green", "blue", "grey"][class]), "link": (["none", "slow", "fast"][chance.random_range(0..3)]),
        });
        row.as_object_mut().unwrap().retain(|_, _| !chance.random_bool(gaps));
        rows.push(row);
    }
    let (table, scope) = table(&rows, &json!({"classes": {"link": ["none", "slow", "fast"]}}));
    grades.truncate(graded);
    (table, scope, grades)
}

struct SortedOnly<'a>(&'a Column);

impl Source for SortedOnly<'_> {
    fn block(&mut self, stretch: &Stretch, offset: usize, limit: usize) -> Result<Vec<(Option<Slot>, f64)>, String> {
        Source::block(&mut self.0, stretch, offset, limit)
    }

    fn values(&mut self, _: &[Slot]) -> Option<Result<Vec<Option<f64>>, String>> {
        None
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn top_k_equals_a_full_scan(
        seed: u64, services in 1..1500_usize, count in 1..40_usize, random_access: [bool; 5], by_rules: bool, short_list: bool,
    ) {
        let (table, scope, grades) = random_case(seed, services, 30);
        let (preferences, rules) = learn(&table, &grades);
        let score = |row: &[f64]| if by_rules { rules.grade(row).into() } else { preferences.score(row.iter().copied()) };
        let sources = preferences.locals.iter().zip(random_access).map(|(local, random_access)| {
            let column = &table.0[&local.attribute];
            (local, if random_access { Box::new(column) as Box<dyn Source> } else { Box::new(SortedOnly(column)) })
        });
        let slots = scope.slots().step_by(if short_list { 7 } else { 1 }).collect_vec();
        let found = top_k(sources, &score, if short_list { Among::Only(&slots) } else { Among::Scope(&scope) }, count);

        let true_score = |slot: Slot| score(&utilities(&table, &preferences, slot));
        let scanned = slots.iter().map(|slot| true_score(*slot)).sorted_by(|a, b| b.total_cmp(a)).take(count);
        prop_assert_eq!(found.winners.iter().map(|winner| winner.score).collect_vec(), scanned.collect_vec());
        prop_assert!(found.winners.iter().all(|winner| winner.score == true_score(winner.slot) && slots.contains(&winner.slot)));
        prop_assert!(found.winners.iter().map(|winner| winner.slot).all_unique());
    }

    #[test]
    fn better_on_every_attribute_never_ranks_lower(seed: u64, graded in 2..60_usize) {
        let (table, scope, grades) = random_case(seed, 80, graded);
        let (preferences, rules) = learn(&table, &grades);
        // Directions are read from the raw values, so a curve that strayed from its label would be caught.
        let no_worse = |local: &LocalPreference, one: Slot, other: Slot| {
            let [one, other] = [one, other].map(|slot| table.0[&local.attribute].value(slot));
            match (local.best, one, other) {
                (Best::Higher, Some(one), Some(other)) => one >= other,
                (Best::Lower, Some(one), Some(other)) => one <= other,
                _ => local.utility(one) >= local.utility(other),
            }
        };
        for (one, other) in scope.slots().flat_map(|one| scope.slots().map(move |other| (one, other))) {
            if preferences.locals.iter().all(|local| no_worse(local, one, other)) {
                let [one, other] = [one, other].map(|slot| utilities(&table, &preferences, slot));
                prop_assert!(rules.grade(&one) >= rules.grade(&other));
                prop_assert!(preferences.score(one) >= preferences.score(other));
            }
        }
        prop_assert!(preferences.locals.iter().all(|local| 0.0 < local.utility(None) && local.utility(None) < 1.0));
    }
}

#[test]
fn each_shape_is_learned_from_a_dozen_grades() {
    let rows = (0..100).map(|number| json!({"size": number * 37 % 100, "noise": number * 61 % 17})).collect_vec();
    let (table, _) = table(&rows, &json!({}));
    let check = |liking: fn(f64) -> f64, expected: Best, rule_part: &str| {
        let grades =
            rows[..12].iter().map(|row| (1.0 + 6.0 * liking(row["size"].as_f64().unwrap() / 100.0)).round() as u8);
        let (preferences, rules) = learn(&table, &grades.collect_vec());
        assert_eq!((preferences.locals[0].attribute.as_str(), preferences.locals[0].best), ("size", expected));
        let texts = rules.rules.iter().map(|rule| rule.describe(&preferences)).join("; ");
        assert!(texts.contains(rule_part), "{texts}");
    };
    check(|size| size, Best::Higher, "size ≥ ");
    check(|size| 1.0 - size, Best::Lower, "size ≤ ");
    check(|size| local::tent(size, 0.5), Best::Middle, " and size ≤ ");
    check(|size| local::tent(size, 0.25), Best::Middle, " and size ≤ ");
    check(|size| 1.0 - local::tent(size, 0.5), Best::Extremes, " or size ≥ ");
}

#[test]
fn classes_flags_and_categories_are_learned_and_named() {
    let rows =
        itertools::iproduct!(["none", "Dial-up", "optical"], [false, true], ["red", "green", "blue"]).collect_vec();
    let grade = |(link, pets, colour): &(&str, bool, &str)| {
        let speed = ["none", "Dial-up", "optical"].iter().position(|class| class == link).unwrap() as u8;
        1 + speed + 2 * u8::from(!pets) + 2 * u8::from(*colour == "green")
    };
    let services =
        rows.iter().map(|(link, pets, colour)| json!({"link": link, "pets": pets, "colour": colour})).collect_vec();
    let (table, _) = table(&services, &json!({"classes": {"link": ["none", "dial-up", "optical"]}}));
    let (preferences, rules) = learn(&table, &rows.iter().map(grade).collect_vec());
    let said = preferences.locals.iter().map(LocalPreference::describe).sorted().collect_vec();
    assert_eq!(said, ["colour is green", "higher link", "pets is no"]);
    assert_eq!(rules.agreeing, rows.len());
}

#[test]
fn grades_all_alike_teach_nothing() {
    let (table, ..) = random_case(1, 40, 0);
    for grades in [&[][..], &[4], &[7; 10]] {
        let (preferences, rules) = learn(&table, grades);
        assert!(preferences.locals.is_empty() && rules.rules.is_empty());
    }
}

#[test]
fn a_chosen_sample_teaches_more_than_an_arbitrary_one() {
    let agreement = |choose: &dyn Fn(&Table, &[Slot]) -> Vec<Slot>| {
        let one_case = |seed| {
            let (table, scope, grades) = random_case(seed, 150, 150);
            let chosen = choose(&table, &scope.slots().collect_vec());
            let given = chosen.iter().map(|slot| grades[*slot as usize]).collect_vec();
            let learned = Preferences::learn(&table.observe(&chosen), &given, &[], &BTreeMap::new());
            let scores = scope.slots().map(|slot| learned.score(utilities(&table, &learned, slot))).collect_vec();
            (0..150)
                .cartesian_product(0..150)
                .filter(|(a, b)| grades[*a] > grades[*b] && scores[*a] > scores[*b])
                .count()
        };
        (0..40).map(one_case).sum::<usize>()
    };
    let chosen = agreement(&|table, all| {
        let first = sample(table, all, &[], 5);
        [sample(table, all, &first, 5), first].concat().into_iter().unique().collect()
    });
    let arbitrary = agreement(&|_, all| all[..10].to_vec());
    assert!(chosen > arbitrary, "{chosen} against {arbitrary}");
}

#[test]
fn computed_attributes_follow_their_inputs_and_are_missing_without_them() {
    let definitions = json!({"computed": {
        "cost": "min_price × exchange_rate / nights - 1",
        "exchange_rate": {"from": "currency", "values": {"EUR": 1.5}},
    }});
    let rows = [
        json!({"min_price": 100, "currency": "eur", "nights": 2}),
        json!({"min_price": 100, "currency": "XYZ", "nights": 2}),
        json!({"min_price": 100, "currency": "EUR", "nights": 0}),
        json!({"min_price": "n/a", "currency": "EUR", "nights": 1}),
    ];
    assert_eq!(table(&rows, &definitions).0.0["cost"].rows(), [(0, 74.0)]);
}

#[test]
fn faulty_definitions_are_named() {
    let check = |definitions: Value, expected: &str| {
        let message = serde_json::from_value::<Definitions>(definitions).unwrap().check().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    };
    check(json!({"computed": {"a": "b + 1", "b": "a * 2"}}), "depends on itself");
    check(json!({"computed": {"a": "a"}}), "`computed.a` depends on itself");
    check(json!({"computed": {"a": "price * ("}}), "`computed.a` is not a formula");
    check(json!({"user_types": {"student": {"cheap": 1}}}), "`user_types.student` names \"cheap\"");
    check(json!({"classes": {"link": ["fast", "Fast"]}}), "`classes.link`");
    check(json!({"preferences": {"red": {"attribute": "colour", "best": "values"}}}), "`preferences.red` must list");
}

#[test]
fn a_goal_asks_for_named_preferences_and_can_turn_them_round() {
    let cheap = json!({"preferences": {"cheap": {"attribute": "price", "best": "lower", "synonyms": ["low cost"]}}});
    let definitions: Definitions = serde_json::from_value(cheap).unwrap();
    let best = |goal| definitions.asked_in(goal).first().map(|(_, named)| named.best);
    assert_eq!(best("a Low-Cost hotel"), Some(Best::Lower));
    assert_eq!(best("no, cheap"), Some(Best::Lower));
    assert_eq!(best("it must be cheap"), Some(Best::Lower));
    assert_eq!(best("a hotel that isn't too cheap"), Some(Best::Higher));
    assert_eq!(best("it doesn't have to be cheap"), None);
    assert_eq!(best("a hotel on Cheapside"), None);
}
