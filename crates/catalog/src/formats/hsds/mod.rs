//! Open Referral's Human Services Data Specification, versions 1 to 3, as tables or as nested JSON.

mod attributes;
mod package;

use itertools::Itertools;
use serde_json::Value;

use self::package::{ATTRIBUTES, Holder, ORGANIZATIONS, Package, TERMS, records};
use super::table::Table;
use super::tree::Tree;
use super::{Input, Position, Reading, prose, stem_and_extension};
use crate::Service;

/// How far up a taxonomy a term is followed.
const DEEPEST_TERM: usize = 5;

pub(super) fn is_services(table: &Table, input: &Input) -> bool {
    let has = |column| table.column(&[column]).is_some();
    let is_named_so = stem_and_extension(input.path).0.to_lowercase().starts_with("service");
    has("id") && has("name") && has("organization_id") && (has("status") || is_named_so)
}

/// Whether it belongs to a package whose `services.csv` cannot be read. Its rows would pass for services.
pub(super) fn is_orphan(table: &Table, input: &Input) -> bool {
    let is_broken = |path: &str| {
        let (stem, extension) = stem_and_extension(path);
        stem.eq_ignore_ascii_case("services") && extension == "csv" && package::load(path, input).is_err()
    };
    table.column(&["id"]).is_some()
        && package::is_member(input.path)
        && input.siblings(input.path).iter().any(|sibling| is_broken(&sibling.path))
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
    let package = Package::default();
    let Some(services) = record["services"].as_array() else {
        return reading.add(position, service(&record, &record["organization"], &package));
    };
    for each in services {
        reading.add(position.clone(), service(each, &record, &package));
    }
}

pub(super) fn read_tables(services: Table, input: &Input, reading: &mut Reading) {
    let package = Package::beside(input, reading);
    if package.is_empty() {
        reading
            .warn(Position::Whole, "its sibling tables are not at hand, so it has no locations, hours or eligibility");
    }
    for (position, record) in records(services) {
        let organization = package.row(ORGANIZATIONS, &record["organization_id"]).unwrap_or(&Value::Null);
        reading.add(position, service(&record, organization, &package));
    }
}

fn service(record: &Value, organization: &Value, package: &Package) -> Service {
    let name = record["name"].text().unwrap_or_default();
    Service {
        id: record["id"].text().unwrap_or_else(|| name.clone()),
        name,
        description: prose::of(&record["description"], prose::SERVICE),
        url: record["url"].text().or(organization.first_of(&["website", "url"]).text()),
        provider: organization["name"].text(),
        kind: Some("human_service".to_owned()),
        categories: categories(record, package),
        tags: record["alternate_name"].texts(),
        attributes: attributes::of(record, package),
        deprecated: record["status"]
            .text()
            .is_some_and(|status| ["inactive", "defunct"].contains(&status.to_lowercase().as_str())),
        ..Service::default()
    }
}

/// The whole path of each taxonomy term that the service is linked to, or lists itself as version 1 has it.
fn categories(record: &Value, package: &Package) -> Vec<String> {
    let links = ["link_id", "service_id"].map(|key| package.rows(Holder::of(record, key), ATTRIBUTES)).concat();
    let linked = links.into_iter().filter_map(|link| {
        let nested = Some(&link["taxonomy_term"]).filter(|term| term.is_object());
        nested.or_else(|| package.row(TERMS, link.first_of(&["taxonomy_term_id", "taxonomy_id"])))
    });
    let ids = record["taxonomy_ids"].text().unwrap_or_default();
    let listed = ids.split(',').filter_map(|id| package.row(TERMS, &id.into()));
    let path = |term| {
        let line = std::iter::successors(Some(term), |term: &&Value| package.row(TERMS, &term["parent_id"]));
        let names = line.take(DEEPEST_TERM).filter_map(|term| term.first_of(&["name", "term"]).text());
        names.unique().collect_vec().iter().rev().join(" > ")
    };
    linked.chain(listed).map(path).unique().collect()
}
