//! One reader per catalog format.

mod input;
mod naming;
mod reading;
mod records;
mod tidy;

pub use input::{Input, SavedSet, Sibling, stem_and_extension, text};
pub use naming::Naming;
pub use reading::{Found, Position, Reading, Unreadable};
pub use records::check_record;

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Records,
}

impl Format {
    fn list() -> &'static str {
        "service records"
    }
}

/// The extensions of the files that are looked at in a folder.
pub const EXTENSIONS: &[&str] = &["jsonl"];

/// Recognises a file's format and reads it.
pub fn read(input: &Input) -> Result<Reading, Unreadable> {
    let content = input.unpacked()?;
    let mut reading = Reading::of(Format::Records);
    for (line, record) in (1..).zip(text(&content)?.lines()).filter(|(_, record)| !record.trim().is_empty()) {
        match serde_json::from_str(record) {
            Ok(record) => records::read(record, Position::Line(line), &mut reading),
            Err(error) => reading.skip(Position::Line(line), error),
        }
    }
    Ok(reading)
}
