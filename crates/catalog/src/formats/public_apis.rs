//! The public-apis list: under each heading, a Markdown table of API, Description, Auth, HTTPS and CORS.
//!
//! It is read line by line, because the list's own rows often have a cell too many or too few for a Markdown parser.

use std::sync::LazyLock;

use regex::Regex;

use super::table::{column_name, flag};
use super::{Position, Reading, Unreadable, prose};
use crate::{Attribute, Service};

static HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?im)^[ \t|]*(?:API|Name)\s*\|\s*Description\s*\|\s*Auth").expect("valid"));
static LINK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\[(.+?)\]\s*\((\S+)[^)]*\)").expect("valid"));

pub(super) fn is_list(text: &str) -> bool {
    HEADER.is_match(text)
}

pub(super) fn read(text: &str) -> Result<Reading, Unreadable> {
    if !is_list(text) {
        return Err(Unreadable::UnknownFormat);
    }
    let (mut reading, mut category, mut columns) = (Reading::default(), String::new(), Vec::new());
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.starts_with('#') {
            (category, columns) = (prose::plain(line.trim_matches('#'), prose::PARAMETER), Vec::new());
        } else if HEADER.is_match(line) {
            columns = cells(line).iter().map(|cell| column_name(cell)).collect();
        } else if !columns.is_empty() && line.contains('|') && line.contains(char::is_alphanumeric) {
            reading.add(Position::Line(number), service(&cells(line), &columns, &category));
        }
    }
    Ok(reading)
}

fn cells(line: &str) -> Vec<String> {
    line.strip_prefix('|')
        .unwrap_or(line)
        .replace("\\|", "&#124;")
        .split('|')
        .map(|cell| cell.trim().to_owned())
        .collect()
}

fn service(cells: &[String], columns: &[String], category: &str) -> Service {
    let cell = |at: usize| cells.get(at).map_or("", String::as_str);
    let link = LINK.captures(cell(0));
    let name = prose::plain(link.as_ref().map_or(cell(0), |link| &link[1]), prose::PARAMETER);
    let auth = match cell(2).trim_matches('`').to_lowercase().as_str() {
        "" => None,
        "no" | "none" | "user-agent" => Some("none"),
        "oauth" => Some("oauth2"),
        _ => Some("api_key"),
    };
    let flags = columns
        .iter()
        .zip(cells)
        .skip(3)
        .filter_map(|(column, cell)| Some((column.clone(), Attribute::Flag(flag(cell)?))));
    Service {
        id: name.clone(),
        name,
        description: prose::plain(cell(1), prose::SERVICE),
        url: link.map(|link| link[2].to_owned()),
        kind: Some("rest".to_owned()),
        categories: vec![category.to_owned()],
        attributes: flags.collect(),
        auth: auth.map(str::to_owned),
        ..Service::default()
    }
}
