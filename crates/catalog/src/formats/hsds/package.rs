//! The tables beside `services.csv`, and finding the rows that belong to a service, a site or a location.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::formats::table::Table;
use crate::formats::tree::Tree;
use crate::formats::{Input, Position, Reading, prose, stem_and_extension};

/// The names that a table has had, as a file and as a field of JSON.
pub(super) type Names = &'static [&'static str];

pub(super) const ORGANIZATIONS: Names = &["organizations"];
pub(super) const LOCATIONS: Names = &["locations"];
pub(super) const SITES: Names = &["service_at_locations", "service_at_location", "services_at_location"];
pub(super) const ADDRESSES: Names = &["addresses", "physical_addresses"];
pub(super) const SCHEDULES: Names = &["schedules", "regular_schedules"];
pub(super) const ELIGIBILITY: Names = &["eligibility"];
pub(super) const PHONES: Names = &["phones"];
pub(super) const AREAS: Names = &["service_areas"];
pub(super) const LANGUAGES: Names = &["languages"];
pub(super) const COSTS: Names = &["cost_options"];
pub(super) const ATTRIBUTES: Names = &["attributes", "services_taxonomy", "service_attributes"];
pub(super) const TERMS: Names = &["taxonomy_terms", "taxonomy"];
const TABLES: [Names; 12] = [
    ORGANIZATIONS,
    LOCATIONS,
    SITES,
    ADDRESSES,
    SCHEDULES,
    ELIGIBILITY,
    PHONES,
    AREAS,
    LANGUAGES,
    COSTS,
    ATTRIBUTES,
    TERMS,
];
/// The rest of a data package, which must not be taken for sheets of services.
const OTHER_FILES: &str = "accessibility accessibility_for_disabilities contacts datapackage funding holiday_schedules \
    meta_table_descriptions metadata organization_identifiers payments_accepted postal_addresses programs \
    required_documents taxonomies";
/// The columns by which rows are found.
const KEYS: [&str; 5] = ["id", "service_id", "service_at_location_id", "location_id", "link_id"];
/// How many rows of one table a holder takes.
const MOST_RELATED: usize = 50;

/// Something that rows of other tables belong to.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    pub row: &'a Value,
    /// The column in which those rows hold its `id`.
    pub key: &'static str,
    pub id: &'a Value,
}

impl<'a> Holder<'a> {
    pub fn of(row: &'a Value, key: &'static str) -> Self {
        Self { row, key, id: &row["id"] }
    }
}

/// The rows of the sibling tables. It is empty for JSON, in which each holder has its rows within it.
#[derive(Default)]
pub(super) struct Package {
    rows: Vec<Value>,
    /// By table, key column and id.
    index: FxHashMap<(&'static str, &'static str, String), Vec<usize>>,
}

impl Package {
    pub fn beside(input: &Input, reading: &mut Reading) -> Self {
        let mut package = Self::default();
        for path in input.siblings(input.path).iter().map(|sibling| &sibling.path) {
            if is_member(path) {
                reading.parts.push(path.clone());
            }
            let (stem, extension) = stem_and_extension(path);
            let is_named = |names: &Names| names.iter().any(|name| stem.eq_ignore_ascii_case(name));
            if let Some(names) = TABLES.into_iter().find(is_named).filter(|_| extension == "csv") {
                records(table(path, input, reading)).for_each(|(_, row)| package.add(names, row));
            }
        }
        package
    }

    fn add(&mut self, table: Names, row: Value) {
        // What is said of one service at a location does not hold for the others there.
        let is_for_service = row["service_id"].text().is_some();
        for key in KEYS.into_iter().filter(|key| !(is_for_service && *key == "location_id")) {
            if let Some(id) = row[key].text() {
                self.index.entry((table[0], key, id)).or_default().push(self.rows.len());
            }
        }
        self.rows.push(row);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The row with this id.
    pub fn row(&self, table: Names, id: &Value) -> Option<&Value> {
        self.find(table, "id", id).first().map(|at| &self.rows[*at])
    }

    /// The rows that belong to a holder.
    pub fn rows<'a>(&'a self, holder: Holder<'a>, table: Names) -> Vec<&'a Value> {
        match holder.row.first_of(table).as_array() {
            Some(nested) => nested.iter().collect(),
            None => {
                self.find(table, holder.key, holder.id).iter().take(MOST_RELATED).map(|at| &self.rows[*at]).collect()
            }
        }
    }

    fn find(&self, table: Names, key: &'static str, id: &Value) -> &[usize] {
        id.text().and_then(|id| self.index.get(&(table[0], key, id))).map_or(&[], Vec::as_slice)
    }
}

/// Whether a file is named as one of those that stand beside `services.csv`.
pub(super) fn is_member(path: &str) -> bool {
    let stem = stem_and_extension(path).0;
    TABLES.into_iter().flatten().copied().chain(OTHER_FILES.split(' ')).any(|name| stem.eq_ignore_ascii_case(name))
}

/// A table with ids, from the saved set.
pub(super) fn load(path: &str, input: &Input) -> Result<Table, String> {
    let is_key = |column: &str| column == "id" || column.ends_with("_id");
    Table::from_csv(&input.saved_text(path)?, is_key).map(Option::unwrap_or_default).map_err(|error| error.to_string())
}

/// A sibling table without its faults, which become warnings.
fn table(path: &str, input: &Input, reading: &mut Reading) -> Table {
    let mut table = load(path, input).unwrap_or_else(|reason| {
        reading.warn(Position::Whole, format!("{path} was not read: {reason}"));
        Table::default()
    });
    for (position, reason) in table.broken_rows.drain(..) {
        reading.warn(Position::Named(path.to_owned()).within(position), format!("skipped: {reason}"));
    }
    // One row can belong to every service, so a repeat or an overlong cell would cost many times over.
    table.rows = table.rows.into_iter().unique_by(|row| row.cells.clone()).collect();
    for cell in table.rows.iter_mut().flat_map(|row| &mut row.cells) {
        cell.truncate(cell.floor_char_boundary(prose::SERVICE));
    }
    table
}

/// Each row as an object.
pub(super) fn records(table: Table) -> impl Iterator<Item = (Position, Value)> {
    table.rows.into_iter().map(move |row| (row.position, table.columns.iter().cloned().zip(row.cells).collect()))
}
