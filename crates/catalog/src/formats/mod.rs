//! One reader per catalog format, and the recognition of which one a file needs.
//!
//! Readers are tolerant: they return what they could read together with a list of problems.

mod ard;
mod backstage;
mod bundle;
mod content;
mod documents;
mod events;
mod hsds;
mod input;
mod json_schema;
mod mcp;
mod naming;
mod openapi;
mod postman;
mod prose;
mod public_apis;
mod reading;
mod records;
mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod tidy;
mod tree;
mod wsdl;

use std::sync::LazyLock;

use regex::Regex;

pub use content::{text, unpack, unpacking};
pub use documents::read_value;
pub use input::{Input, SavedSet, Sibling, stem_and_extension};
pub use mcp::RegistryStatus;
pub use naming::Naming;
pub use prose::plain;
pub use reading::{Found, Position, Reading, Unreadable};
pub use records::check_record;
pub use table::{DayOrder, Row, Table, local_time};

/// The formats, as a message lists them.
const KNOWN: &str = "service records (JSON Lines, JSON or YAML), OpenAPI 2, 3.0 and 3.1, WSDL 1.1 and 2.0, MCP tool \
    lists and registry records, Postman 2.x, Backstage descriptors, Open Referral HSDS, the public-apis Markdown list, \
    Agentic Resource Discovery manifests, CSV or xlsx sheets with a `name` column, and usage logs (JSON Lines or CSV)";

/// The extensions of the files that are looked at in a folder, with or without `.gz`.
pub const EXTENSIONS: &[&str] = &["json", "jsonl", "ndjson", "yaml", "yml", "wsdl", "xml", "csv", "tsv", "xlsx", "md"];

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// After any comments: a document marker, or a key.
static YAML_OPENING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^(?:\s*#.*\n)*\s*(?:---\s|%YAML|(?:- +)?["']?[\w$.-]+["']? *:\s)"#).expect("valid"));

/// Recognises a file's format from its content, and reads it.
pub fn read(input: &Input) -> Result<Reading, Unreadable> {
    let content = input.unpacked()?;
    if content.starts_with(ZIP_MAGIC) {
        return read_tables(Table::from_xlsx(&content, input.max_bytes, is_known_column)?, input);
    }
    let (text, extension) = (text(&content)?, stem_and_extension(input.path).1);
    let table = || read_tables(Vec::from_iter(Table::from_csv(&text, is_known_column)?), input);
    match (extension.as_str(), text.trim_start().chars().next().ok_or(Unreadable::Empty)?) {
        ("md", _) => public_apis::read(&text),
        (_, '<') => wsdl::read(&text, input),
        ("yaml" | "yml", _) => documents::read_yaml(&text, input),
        ("csv" | "tsv", _) => table(),
        ("jsonl" | "ndjson", _) | (_, '{' | '[') => documents::read_json(&text, input),
        _ if public_apis::is_list(&text) => public_apis::read(&text),
        _ if YAML_OPENING.is_match(&text) => documents::read_yaml(&text, input).or_else(|error| table().or(Err(error))),
        ("json", _) => documents::read_json(&text, input),
        _ => table(),
    }
}

fn is_known_column(column: &str) -> bool {
    sheet::is_known_column(column) || events::is_known_column(column)
}

fn read_tables(tables: Vec<Table>, input: &Input) -> Result<Reading, Unreadable> {
    let (mut reading, mut recognised) = (Reading::default(), false);
    for mut table in tables {
        let read = if events::is_log(&table) {
            events::read_table
        } else if hsds::is_services(&table, input) {
            hsds::read_tables
        } else if hsds::is_orphan(&table, input) {
            return Err(Unreadable::whole("it belongs to the services.csv beside it, which cannot be read"));
        } else if sheet::is_sheet(&table) {
            sheet::read
        } else {
            continue;
        };
        recognised = true;
        table.broken_rows.drain(..).for_each(|(position, reason)| reading.skip(position, reason));
        read(table, input, &mut reading);
    }
    if recognised { Ok(reading) } else { Err(Unreadable::UnknownFormat) }
}
