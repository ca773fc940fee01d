//! The sheets of a workbook, read cell by cell so that a far-off cell costs nothing.

use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;
use zip::result::ZipResult;

use super::{MOST_COLUMNS, Row, Table};
use crate::formats::{Position, Unreadable};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

impl Table {
    /// A table for each visible sheet that has a header.
    pub(crate) fn from_xlsx(
        bytes: &[u8],
        max_bytes: u64,
        is_known_column: fn(&str) -> bool,
    ) -> Result<Vec<Self>, Unreadable> {
        if unpacked_size(bytes).map_err(damaged)? > max_bytes {
            return Err(Unreadable::TooLarge(max_bytes));
        }
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
        let shown = workbook
            .sheets_metadata()
            .iter()
            .filter(|sheet| (sheet.typ, sheet.visible) == (SheetType::WorkSheet, SheetVisible::Visible));
        let (mut tables, mut held) = (Vec::new(), 0);
        for sheet in shown.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
            tables.extend(Self::from_rows(rows(&mut workbook, &sheet, &mut held, max_bytes)?, is_known_column)?);
        }
        Ok(tables)
    }
}

/// What the zip file's directory says that it holds.
fn unpacked_size(bytes: &[u8]) -> ZipResult<u64> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    (0..archive.len()).try_fold(0, |sum: u64, at| Ok(sum.saturating_add(archive.by_index_raw(at)?.size())))
}

/// `held` counts the bytes of cells so far, since one shared text can fill any number of them.
fn rows(workbook: &mut Workbook, sheet: &str, held: &mut u64, max_bytes: u64) -> Result<Vec<Row>, Unreadable> {
    let (mut cells, mut rows) =
        (workbook.worksheet_cells_reader(sheet).map_err(damaged)?, Vec::<(u32, Vec<String>)>::new());
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let ((row, column), text) = (cell.get_position(), text(cell.get_value().clone().into()));
        if text.is_empty() {
            continue;
        }
        if rows.last().is_none_or(|(last, _)| *last != row) {
            rows.push((row, Vec::new()));
        }
        let Some((_, texts)) = rows.last_mut() else { continue };
        let column = (column as usize).min(MOST_COLUMNS);
        let gap = (column + 1).saturating_sub(texts.len());
        *held += (text.len() + gap * size_of::<String>()) as u64;
        if *held > max_bytes {
            return Err(Unreadable::TooLarge(max_bytes));
        }
        texts.resize(texts.len() + gap, String::new());
        texts[column] = text;
    }
    let position = |row: u32| Position::Named(format!("sheet {sheet:?}, row {}", u64::from(row) + 1));
    Ok(rows.into_iter().filter_map(|(row, texts)| Row::new(position(row), texts)).collect())
}

fn text(data: Data) -> String {
    match data {
        Data::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (_, _, _, hour, minute, second, _) if time.as_f64() < 1.0 => format!("{hour:02}:{minute:02}:{second:02}"),
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string().trim().to_owned(),
    }
}

fn damaged(error: impl std::fmt::Display) -> Unreadable {
    Unreadable::whole(format!("it is a zip file but not a readable xlsx workbook ({error})"))
}
