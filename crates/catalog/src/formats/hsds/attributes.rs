//! Where and when a service is offered, to whom and at what cost.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::Value;

use super::package::{
    ADDRESSES, AREAS, COSTS, ELIGIBILITY, Holder, LANGUAGES, LOCATIONS, PHONES, Package, SCHEDULES, SITES,
};
use crate::Attribute;
use crate::formats::tree::Tree;

const WEEKDAYS: [(&str, &str); 7] = [
    ("MO", "Monday"),
    ("TU", "Tuesday"),
    ("WE", "Wednesday"),
    ("TH", "Thursday"),
    ("FR", "Friday"),
    ("SA", "Saturday"),
    ("SU", "Sunday"),
];

pub(super) fn of(record: &Value, package: &Package) -> BTreeMap<String, Attribute> {
    let service = Holder::of(record, "service_id");
    let sites = package.rows(service, SITES).into_iter().map(|site| Holder::of(site, "service_at_location_id"));
    let sites = sites.collect_vec();
    let locations = sites.iter().map(|site| location(site.row, package)).collect_vec();
    // What is said of the service comes before what is said of its building.
    let nearest = |table| {
        let holders = [&service].into_iter().chain(&sites).chain(&locations);
        holders.map(|holder| package.rows(*holder, table)).find(|rows| !rows.is_empty()).unwrap_or_default()
    };
    let address = locations.iter().flat_map(|location| package.rows(*location, ADDRESSES)).next();
    let address = address.unwrap_or(&Value::Null);
    let costs = package.rows(service, COSTS).into_iter().filter_map(|cost| Some((number(&cost["amount"])?, cost)));
    let cheapest = costs.min_by(|one, other| one.0.total_cmp(&other.0));
    let eligible = column(package.rows(service, ELIGIBILITY), &["eligibility"]);
    let texts = [
        ("locations", joined(locations.iter().filter_map(|location| location.row["name"].text()), "; ")),
        ("hours", joined(nearest(SCHEDULES).into_iter().filter_map(hours), "; ")),
        ("eligibility", joined(record["eligibility_description"].texts().into_iter().chain(eligible), "; ")),
        ("serves", joined(column(package.rows(service, AREAS), &["service_area", "name"]), ", ")),
        ("languages", joined(column(package.rows(service, LANGUAGES), &["language", "name"]), ", ")),
        ("phone", joined(column(nearest(PHONES), &["number"]), ", ")),
        ("address", joined(["address_1", "address_2"].iter().filter_map(|line| address[line].text()), ", ")),
        ("city", address["city"].text()),
        ("province", address["state_province"].text()),
        ("postal_code", address["postal_code"].text()),
        ("country", address["country"].text()),
        ("email", record["email"].text()),
        ("status", record["status"].text()),
        ("fees", record.first_of(&["fees_description", "fees"]).text()),
        ("application_process", record["application_process"].text()),
        ("currency", cheapest.and_then(|(_, cost)| cost["currency"].text()).map(|code| code.to_uppercase())),
    ];
    let (latitude, longitude) = locations.first().and_then(|location| point(location.row)).unzip();
    let numbers = [
        ("latitude", latitude),
        ("longitude", longitude),
        ("minimum_age", number(&record["minimum_age"])),
        ("maximum_age", number(&record["maximum_age"])),
        ("price", cheapest.map(|(amount, _)| amount)),
    ];
    let texts = texts.into_iter().map(|(name, text)| (name, text.map(Attribute::Text)));
    let all = texts.chain(numbers.map(|(name, number)| (name, number.map(Attribute::Number))));
    all.filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

fn location<'a>(site: &'a Value, package: &'a Package) -> Holder<'a> {
    let id = &site["location_id"];
    Holder { row: package.row(LOCATIONS, id).unwrap_or(&site["location"]), key: "location_id", id }
}

fn column(rows: Vec<&Value>, names: &[&str]) -> impl Iterator<Item = String> {
    rows.into_iter().filter_map(move |row| row.first_of(names).text())
}

fn joined(items: impl Iterator<Item = String>, between: &str) -> Option<String> {
    Some(items.unique().join(between)).filter(|text| !text.is_empty())
}

fn point(location: &Value) -> Option<(f64, f64)> {
    let point = number(&location["latitude"]).zip(number(&location["longitude"]));
    point.filter(|(north, east)| north.abs() <= 90.0 && east.abs() <= 180.0)
}

fn number(value: &Value) -> Option<f64> {
    value.text()?.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// A schedule such as "Monday, Tuesday 09:00-17:00". Version 1 counts weekdays from 1 for Monday.
fn hours(schedule: &Value) -> Option<String> {
    let clock = |field: &str| schedule[field].text().map(|time| time.split(':').take(2).join(":"));
    let Some((opens, closes)) = clock("opens_at").zip(clock("closes_at")) else {
        return schedule["description"].text();
    };
    let day = |code: &str| {
        let known = (1..)
            .zip(WEEKDAYS)
            .find(|(number, (short, _)): &(u8, _)| code.eq_ignore_ascii_case(short) || code == number.to_string());
        known.map_or(code, |(_, (_, name))| name).to_owned()
    };
    let days = schedule
        .first_of(&["byday", "weekday"])
        .text()
        .unwrap_or_default()
        .split(',')
        .map(|code| day(code.trim()))
        .join(", ");
    Some(format!("{days} {opens}-{closes}").trim().to_owned())
}
