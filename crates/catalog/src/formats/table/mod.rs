//! Tables as people save them: any separator, a title above the header, empty rows and rules.

mod cells;
mod dates;
mod xlsx;

pub(super) use cells::{Typed, flag, is_missing, typed_column};
pub use dates::{DayOrder, local_time};
use itertools::Itertools;

use super::{Position, Unreadable};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header is looked for among this many rows that are not empty.
const OPENING_ROWS: usize = 30;
const MOST_COLUMNS: usize = 500;

/// The rows below a header.
#[derive(Debug, Default)]
pub struct Table {
    /// In lower case, with `_` between words.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// The rows that do not fit the header, each with the reason.
    pub broken_rows: Vec<(Position, String)>,
    /// Semicolons separate the cells, as they do where the comma is the decimal mark.
    pub(super) semicolons: bool,
}

/// One row.
#[derive(Debug)]
pub struct Row {
    pub position: Position,
    /// Trimmed, in the order of the columns. Those at the end may be missing.
    pub cells: Vec<String>,
}

impl Row {
    /// The cell in a column, or empty text.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    /// Nothing for an empty row or a rule.
    fn new(position: Position, mut cells: Vec<String>) -> Option<Self> {
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        cells.iter().any(|cell| cell.contains(char::is_alphanumeric)).then_some(Self { position, cells })
    }
}

impl Table {
    /// Reads separated values. The header is the early row with the most known columns; without one there is no table.
    pub fn from_csv(text: &str, is_known_column: fn(&str) -> bool) -> Result<Option<Self>, Unreadable> {
        let fit = |separator: &u8| {
            header(&csv_rows(text, *separator).take(OPENING_ROWS).collect_vec(), is_known_column).map(|(_, fit)| fit)
        };
        let fitting = SEPARATORS.into_iter().filter_map(|separator| Some((separator, fit(&separator)?)));
        // Of separators that fit equally well, the first wins.
        let Some((separator, _)) = fitting.rev().max_by_key(|(_, fit)| *fit) else { return Ok(None) };
        let rows = csv_rows(text, separator).collect_vec();
        // A quote that is never closed takes the rest of the file into one cell.
        let runs_on = rows.last().filter(|row| row.cells.last().is_some_and(|cell| cell.contains('\n')));
        if let Some(row) =
            runs_on.filter(|_| !text.trim_end_matches([separator as char, ' ', '\r', '\n']).ends_with('"'))
        {
            return Err(Unreadable::at(row.position.clone(), "a quotation mark opens here and never closes"));
        }
        Ok(Self::from_rows(rows, is_known_column)?.map(|table| Self { semicolons: separator == b';', ..table }))
    }

    /// The first of these columns that the table has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.columns.iter().position(|column| column == name))
    }

    fn from_rows(rows: Vec<Row>, is_known_column: fn(&str) -> bool) -> Result<Option<Self>, Unreadable> {
        let Some((at, _)) = header(&rows, is_known_column) else { return Ok(None) };
        let mut rows = rows.into_iter().skip(at);
        let Some(header) = rows.next() else { return Ok(None) };
        if header.cells.len() > MOST_COLUMNS {
            return Err(Unreadable::at(header.position, format!("it is over the limit of {MOST_COLUMNS} columns")));
        }
        let mut table =
            Self { columns: header.cells.iter().map(|cell| column_name(cell)).collect(), ..Self::default() };
        for row in rows.filter(|row| row.cells != header.cells) {
            match (row.cells.len(), header.cells.len()) {
                (cells, columns) if cells > columns => {
                    let reason = format!(
                        "it has {cells} cells under {columns} headings; text that holds the separator needs quotes"
                    );
                    table.broken_rows.push((row.position, reason));
                }
                _ => table.rows.push(row),
            }
        }
        Ok(Some(table))
    }
}

/// The index of the header, and how well it fits: its known columns, and then all of them.
fn header(rows: &[Row], is_known_column: fn(&str) -> bool) -> Option<(usize, (usize, usize))> {
    let known = |row: &Row| {
        row.cells
            .iter()
            .take(MOST_COLUMNS)
            .map(|cell| column_name(cell))
            .filter(|name| is_known_column(name))
            .unique()
            .count()
    };
    let fits = rows.iter().take(OPENING_ROWS).map(|row| (known(row), row.cells.len())).enumerate();
    fits.rev().filter(|(_, (known, _))| *known > 0).max_by_key(|(_, fit)| *fit)
}

fn csv_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    let records =
        reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes()).into_records();
    records.flatten().filter_map(move |record| {
        // A record's position is that of any blank lines before it.
        let start = record.position()?;
        let blank = text.as_bytes()[start.byte() as usize..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
        let line = start.line() as usize + blank.filter(|byte| **byte == b'\n').count();
        Row::new(Position::Line(line), record.iter().map(cell).collect())
    })
}

/// A space between the separator and an opening quote leaves the quotes in the cell.
fn cell(raw: &str) -> String {
    let quoted = raw.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| raw.starts_with(' '));
    quoted.unwrap_or(raw).trim().to_owned()
}

/// A heading in lower case with `_` between its words, so that "Service Name" and `serviceName` are one.
pub(super) fn column_name(heading: &str) -> String {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(heading.chars()).tuple_windows() {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).join("_")
}
