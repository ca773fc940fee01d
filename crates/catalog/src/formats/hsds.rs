//! Open Referral's Human Services Data Specification, versions 1 to 3.
//!
//! The tables beside `services.csv` are joined into the nested form that version 3 has in JSON, and that is read.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::table::Table;
use super::tree::Tree;
use super::{Input, Position, Reading, prose, stem_and_extension};
use crate::{Attribute, Service};

/// Each table that is read, under the name that version 3 gives it and then its earlier ones.
const TABLES: [&[&str]; 12] = [
    &["organizations"],
    &["locations"],
    &["service_at_location", "services_at_location", "service_at_locations"],
    &["addresses", "physical_addresses"],
    &["schedules", "regular_schedules"],
    &["eligibility"],
    &["phones"],
    &["service_areas"],
    &["languages"],
    &["cost_options"],
    &["attributes", "services_taxonomy", "service_attributes"],
    &["taxonomy_terms", "taxonomy"],
];
/// The rest of a data package, which must not be taken for sheets of services.
const OTHER_FILES: &str = "accessibility accessibility_for_disabilities contacts datapackage funding holiday_schedules \
    meta_table_descriptions metadata organization_identifiers payments_accepted postal_addresses programs \
    required_documents taxonomies";
const WEEKDAYS: [(&str, &str); 7] = [
    ("MO", "Monday"),
    ("TU", "Tuesday"),
    ("WE", "Wednesday"),
    ("TH", "Thursday"),
    ("FR", "Friday"),
    ("SA", "Saturday"),
    ("SU", "Sunday"),
];
/// How many rows of one table a service takes, and how far up a taxonomy it is followed.
const MOST_RELATED: usize = 50;
const DEEPEST_TERM: usize = 5;

pub(super) fn is_services(table: &Table, input: &Input) -> bool {
    let has = |column| table.column(&[column]).is_some();
    let is_named_so = stem_and_extension(input.path).0.to_lowercase().starts_with("service");
    has("id") && has("name") && has("organization_id") && (has("status") || is_named_so)
}

/// Whether it is a service, or an organization with its services.
pub(super) fn is_record(value: &Value) -> bool {
    let signs =
        ["organization", "organization_id", "service_at_locations", "eligibility_description", "application_process"];
    value.has("id")
        && value.has("name")
        && (value["services"].is_array() || (value.has("status") && signs.iter().any(|sign| value.has(sign))))
}

pub(super) fn read_record(record: Value, position: Position, reading: &mut Reading) {
    match record["services"].as_array() {
        Some(services) => services.iter().for_each(|each| reading.add(position.clone(), service(each, &record))),
        None => reading.add(position, service(&record, &record["organization"])),
    }
}

pub(super) fn read_tables(services: Table, input: &Input, reading: &mut Reading) {
    let package = Package::beside(input, reading);
    if package.rows.is_empty() {
        reading
            .warn(Position::Whole, "its sibling tables are not at hand, so it has no locations, hours or eligibility");
    }
    for (position, mut record) in records(services) {
        package.join(&mut record);
        read_record(record, position, reading);
    }
}

fn records(table: Table) -> impl Iterator<Item = (Position, Value)> {
    table.rows.into_iter().map(move |row| (row.position, table.columns.iter().cloned().zip(row.cells).collect()))
}

/// The rows of the sibling tables, and where each id is found: by table, column and id.
#[derive(Default)]
struct Package {
    rows: Vec<Value>,
    index: FxHashMap<(&'static str, String, String), Vec<usize>>,
}

impl Package {
    fn beside(input: &Input, reading: &mut Reading) -> Self {
        let mut package = Self::default();
        for path in input.siblings(input.path).iter().map(|sibling| &sibling.path) {
            let (stem, extension) = stem_and_extension(path);
            let stem = stem.to_lowercase();
            let names = TABLES.iter().find(|names| names.contains(&stem.as_str()) && extension == "csv");
            reading
                .parts
                .extend((names.is_some() || OTHER_FILES.split(' ').contains(&stem.as_str())).then(|| path.clone()));
            let Some(names) = names else { continue };
            let is_key = |column: &str| column == "id" || column.ends_with("_id");
            let table = input
                .saved_text(path)
                .and_then(|text| Table::from_csv(&text, is_key).map_err(|error| error.to_string()));
            let mut table = table
                .inspect_err(|reason| reading.warn(Position::Whole, format!("{path} was not read: {reason}")))
                .ok()
                .flatten()
                .unwrap_or_default();
            for (position, reason) in table.broken_rows.drain(..) {
                reading.warn(Position::Named(path.clone()).within(position), format!("skipped: {reason}"));
            }
            // A repeated row says nothing new, and would multiply the work of every join through it.
            table.rows = table.rows.into_iter().unique_by(|row| row.cells.clone()).collect();
            for (_, row) in records(table) {
                for (column, id) in row
                    .fields()
                    .filter(|(column, _)| is_key(column))
                    .filter_map(|(column, id)| Some((column, id.text()?)))
                {
                    package.index.entry((names[0], column.clone(), id)).or_default().push(package.rows.len());
                }
                package.rows.push(row);
            }
        }
        package
    }

    fn find(&self, table: &'static str, column: &str, id: &Value) -> Vec<Value> {
        let found = id.text().and_then(|id| self.index.get(&(table, column.to_owned(), id)));
        found.into_iter().flatten().take(MOST_RELATED).map(|row| self.rows[*row].clone()).collect()
    }

    fn one(&self, table: &'static str, id: &Value) -> Option<Value> {
        self.find(table, "id", id).into_iter().next()
    }

    fn join(&self, service: &mut Value) {
        let id = service["id"].clone();
        for table in ["schedules", "eligibility", "phones", "service_areas", "languages", "cost_options"] {
            service[table] = self.find(table, "service_id", &id).into();
        }
        service["organization"] = self.one("organizations", &service["organization_id"]).into();
        let site = |mut site: Value| {
            site["schedules"] = self.find("schedules", "service_at_location_id", &site["id"]).into();
            site["location"] = self.one("locations", &site["location_id"]).into();
            for table in ["addresses", "schedules", "phones"] {
                let of_place = self.find(table, "location_id", &site["location_id"]).into_iter();
                site["location"][table] = of_place.filter(|row| row["service_id"].text().is_none()).collect();
            }
            site
        };
        service["service_at_locations"] =
            self.find("service_at_location", "service_id", &id).into_iter().map(site).collect();
        let links = ["link_id", "service_id"].into_iter().flat_map(|column| self.find("attributes", column, &id));
        let listed = service["taxonomy_ids"].text().unwrap_or_default();
        let terms = links
            .map(|link| link.first_of(&["taxonomy_term_id", "taxonomy_id"]).clone())
            .chain(listed.split(',').map(Value::from));
        service["attributes"] = terms.filter_map(|term| self.term(&term)).collect();
    }

    /// An attribute whose term is named by its whole path.
    fn term(&self, id: &Value) -> Option<Value> {
        let line = std::iter::successors(self.one("taxonomy_terms", id), |term| {
            self.one("taxonomy_terms", &term["parent_id"])
        });
        let names: Vec<_> =
            line.take(DEEPEST_TERM).filter_map(|term| term.first_of(&["name", "term"]).text()).unique().collect();
        (!names.is_empty()).then(|| serde_json::json!({"taxonomy_term": {"name": names.iter().rev().join(" > ")}}))
    }
}

fn service(record: &Value, organization: &Value) -> Service {
    let name = record["name"].text().unwrap_or_default();
    Service {
        id: record["id"].text().unwrap_or_else(|| name.clone()),
        name,
        description: prose::of(&record["description"], prose::SERVICE),
        url: record["url"].text().or(organization.first_of(&["website", "url"]).text()),
        provider: organization["name"].text(),
        kind: Some("human_service".to_owned()),
        categories: record["attributes"]
            .items()
            .iter()
            .filter_map(|link| link["taxonomy_term"]["name"].text())
            .unique()
            .collect(),
        tags: record["alternate_name"].texts(),
        attributes: attributes(record),
        deprecated: record["status"]
            .text()
            .is_some_and(|status| ["inactive", "defunct"].contains(&status.to_lowercase().as_str())),
        ..Service::default()
    }
}

fn attributes(record: &Value) -> BTreeMap<String, Attribute> {
    let sites = record["service_at_locations"].items();
    let places: Vec<&Value> = sites.iter().map(|site| &site["location"]).collect();
    let addresses: Vec<&Value> =
        places.iter().flat_map(|place| place.first_of(&["addresses", "physical_addresses"]).items()).collect();
    let (place, address) =
        (places.first().copied().unwrap_or(&Value::Null), addresses.first().copied().unwrap_or(&Value::Null));
    // What is said of the service comes before what is said of its building.
    let holders = || [record].into_iter().chain(sites).chain(places.iter().copied());
    let nearest =
        |list: &str| holders().map(|holder| holder[list].items()).find(|rows| !rows.is_empty()).unwrap_or_default();
    let column =
        |rows: &[Value], names: &[&str]| rows.iter().filter_map(|row| row.first_of(names).text()).collect_vec();
    let lists = [
        ("locations", places.iter().filter_map(|place| place["name"].text()).collect(), "; "),
        ("hours", nearest("schedules").iter().filter_map(hours).collect(), "; "),
        (
            "eligibility",
            [record["eligibility_description"].texts(), column(record["eligibility"].items(), &["eligibility"])]
                .concat(),
            "; ",
        ),
        ("serves", column(record["service_areas"].items(), &["service_area", "name"]), ", "),
        ("languages", column(record["languages"].items(), &["language", "name"]), ", "),
        ("phone", column(nearest("phones"), &["number"]), ", "),
        ("address", [address["address_1"].texts(), address["address_2"].texts()].concat(), ", "),
    ];
    let cheapest = record["cost_options"]
        .items()
        .iter()
        .filter_map(|cost| Some((number(&cost["amount"])?, cost)))
        .min_by(|one, other| one.0.total_cmp(&other.0));
    let texts = [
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
    let point = number(&place["latitude"])
        .zip(number(&place["longitude"]))
        .filter(|(north, east)| north.abs() <= 90.0 && east.abs() <= 180.0);
    let numbers = [
        ("latitude", point.map(|(north, _)| north)),
        ("longitude", point.map(|(_, east)| east)),
        ("minimum_age", number(&record["minimum_age"])),
        ("maximum_age", number(&record["maximum_age"])),
        ("price", cheapest.map(|(amount, _)| amount)),
    ];
    let lists = lists.into_iter().map(|(name, items, between): (_, Vec<String>, _)| {
        (name, (!items.is_empty()).then(|| items.iter().unique().join(between)))
    });
    let texts = lists.chain(texts).map(|(name, text)| (name, text.map(Attribute::Text)));
    let all = texts.chain(numbers.map(|(name, number)| (name, number.map(Attribute::Number))));
    all.filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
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
