//! A plain sheet with one service a row. The columns that a service record does not have become typed attributes.

use super::table::{Row, Table, Typed, flag, is_missing, typed_column};
use super::{Input, Reading};
use crate::credentials::names_secret;
use crate::{Attribute, Operation, Service};

/// The headings that stand for each field, the likeliest first.
const ID: &[&str] = &["id", "service_id", "identifier"];
const NAME: &[&str] = &["name", "service_name", "api_name", "title", "service", "api", "tool", "product"];
const DESCRIPTION: &[&str] = &["description", "service_description", "summary", "about", "details"];
const URL: &[&str] = &["url", "website", "web_site", "link", "homepage"];
const PROVIDER: &[&str] = &["provider", "organization", "organisation", "vendor", "publisher", "company", "owner"];
const KIND: &[&str] = &["kind"];
const CATEGORIES: &[&str] = &["categories", "category"];
const SUBCATEGORY: &[&str] = &["subcategory", "sub_category"];
const TAGS: &[&str] = &["tags", "keywords", "tag"];
const OPERATIONS: &[&str] = &["operations"];
const ENDPOINT: &[&str] = &["endpoint", "base_url"];
const AUTH: &[&str] = &["auth", "authentication"];
const VERSION: &[&str] = &["version"];
const DEPRECATED: &[&str] = &["deprecated"];
const GROUPS: &[&str] = &["groups"];
const FIELDS: [&[&str]; 15] = [
    ID,
    NAME,
    DESCRIPTION,
    URL,
    PROVIDER,
    KIND,
    CATEGORIES,
    SUBCATEGORY,
    TAGS,
    OPERATIONS,
    ENDPOINT,
    AUTH,
    VERSION,
    DEPRECATED,
    GROUPS,
];

const CODE_WORDS: [&str; 8] = ["phone", "telephone", "fax", "zip", "postcode", "postal", "code", "id"];
const DATE_WORDS: [&str; 9] =
    ["date", "day", "opened", "created", "updated", "modified", "released", "since", "expires"];
/// The years 1954 to 2064, as a spreadsheet numbers their days.
const DAY_NUMBERS: std::ops::Range<f64> = 20_000.0..60_000.0;
const LIST_SEPARATORS: &[char] = &[';', '|', '\n', ','];

pub(super) fn is_known_column(column: &str) -> bool {
    FIELDS.iter().any(|headings| headings.contains(&column))
}

pub(super) fn is_sheet(table: &Table) -> bool {
    table.column(NAME).is_some()
}

pub(super) fn read(mut table: Table, _: &Input, reading: &mut Reading) {
    let description = table.column(DESCRIPTION);
    let first = |row: &Row| row.cells.iter().find(|cell| !cell.is_empty()).cloned();
    let is_total = |row: &mut Row| {
        first(row).is_some_and(|label| ["total", "totals", "grand total"].contains(&label.to_lowercase().as_str()))
    };
    if let Some(total) = table.rows.pop_if(|row| is_total(row) && is_missing(row.cell(description))) {
        reading.warn(total.position, "a row of totals was left out");
    }
    let name = table.column(NAME);
    for nameless in table.rows.extract_if(.., |row| row.cell(name).is_empty()) {
        reading.skip(nameless.position, "it has no name");
    }
    let mut services: Vec<Service> = table.rows.iter().map(|row| service(&table, row)).collect();
    let fields = FIELDS.map(|headings| table.column(headings));
    for (column, heading) in table.columns.iter().enumerate().filter(|(column, _)| !fields.contains(&Some(*column))) {
        let values = attribute_values(&table, column, reading);
        for (service, value) in services.iter_mut().zip(values) {
            service.attributes.extend(value.map(|value| (heading.clone(), value)));
        }
    }
    let id = table.column(ID);
    for (row, service) in table.rows.into_iter().zip(services) {
        match row.cell(id).to_owned() {
            id if id.is_empty() => reading.add(row.position, Service { id: service.name.clone(), ..service }),
            id => reading.add_with_id(row.position, Service { id, ..service }),
        }
    }
}

fn service(table: &Table, row: &Row) -> Service {
    let text = |headings| Some(row.cell(table.column(headings))).filter(|cell| !is_missing(cell)).map(str::to_owned);
    let list = |headings, separators: &[char]| -> Vec<String> {
        text(headings)
            .iter()
            .flat_map(|cell| cell.split(separators))
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .map(str::to_owned)
            .collect()
    };
    // One category may have a comma in its name.
    let separators = if table.column(&CATEGORIES[..1]).is_some() { LIST_SEPARATORS } else { &LIST_SEPARATORS[..3] };
    let mut categories = list(CATEGORIES, separators);
    if let Some((category, below)) = categories.first_mut().zip(text(SUBCATEGORY)) {
        *category = format!("{category} > {below}");
    }
    Service {
        name: row.cell(table.column(NAME)).to_owned(),
        description: text(DESCRIPTION).unwrap_or_default(),
        url: text(URL),
        provider: text(PROVIDER),
        kind: text(KIND),
        categories,
        tags: list(TAGS, LIST_SEPARATORS),
        operations: list(OPERATIONS, LIST_SEPARATORS)
            .into_iter()
            .map(|name| Operation { name, ..Operation::default() })
            .collect(),
        endpoint: text(ENDPOINT),
        auth: text(AUTH).map(|auth| if flag(&auth) == Some(false) { "none".to_owned() } else { auth }),
        version: text(VERSION),
        deprecated: text(DEPRECATED).is_some_and(|cell| flag(&cell) == Some(true) || cell == "1"),
        groups: list(GROUPS, LIST_SEPARATORS),
        ..Service::default()
    }
}

/// Whether a column or attribute of this name holds text, however much that looks like numbers.
pub(super) fn holds_codes(name: &str) -> bool {
    name.split('_').any(|word| CODE_WORDS.contains(&word))
}

fn attribute_values(table: &Table, column: usize, reading: &mut Reading) -> Vec<Option<Attribute>> {
    let heading = &table.columns[column];
    let cells: Vec<&str> = table.rows.iter().map(|row| row.cell(Some(column))).collect();
    let Some(first) = cells.iter().position(|cell| !is_missing(cell)) else { return Vec::new() };
    let objection = match heading {
        _ if heading.is_empty() => Some("has no heading"),
        _ if table.columns[..column].contains(heading) => Some("has the heading of an earlier one"),
        _ if names_secret(heading) && cells.iter().any(|cell| !is_missing(cell) && flag(cell).is_none()) => {
            Some("holds credentials")
        }
        _ => None,
    };
    if let Some(objection) = objection {
        reading.warn(table.rows[first].position.clone(), format!("column {} {objection} and was left out", column + 1));
        return Vec::new();
    }
    if holds_codes(heading) {
        return cells.iter().map(|cell| (!is_missing(cell)).then(|| Attribute::Text((*cell).to_owned()))).collect();
    }
    let Typed { values, mut doubts } = typed_column(&cells, table.semicolons);
    let is_day_number = |value: &Attribute| value.as_number().is_some_and(|number| DAY_NUMBERS.contains(&number));
    if heading.split('_').any(|word| DATE_WORDS.contains(&word)) && values.iter().flatten().all(is_day_number) {
        doubts.push((first, "these look like a spreadsheet's day numbers; format the column as dates".to_owned()));
    }
    for (row, doubt) in doubts {
        reading.warn(table.rows[row].position.clone(), format!("`{heading}`: {doubt}"));
    }
    values
}
