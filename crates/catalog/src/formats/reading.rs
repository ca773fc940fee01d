//! What a reader returns: whatever it could read, with a list of problems.

use std::fmt;

use super::{KNOWN, tidy};
use crate::{Event, Service};

/// Beyond this many, a file's warnings are only counted.
const MOST_WARNINGS: usize = 1000;

/// What one file holds.
#[derive(Debug, Default)]
pub struct Reading {
    pub found: Vec<Found>,
    /// The events of a usage log.
    pub events: Vec<(Position, Event)>,
    pub warnings: Vec<(Position, String)>,
    pub unlisted_warnings: usize,
    /// How many entries or events could not be read. While any could not, an absent entry proves nothing.
    pub skipped: usize,
    /// The other files of the saved set that were read as parts of this one.
    pub parts: Vec<String>,
}

/// A service as a file describes it.
#[derive(Debug)]
pub struct Found {
    /// Unless `id_given`, its `id` is only the source's own name for it.
    pub service: Service,
    pub id_given: bool,
    pub position: Position,
}

impl Reading {
    /// Adds a service whose `id` is to be kept as it is.
    pub(super) fn add_with_id(&mut self, position: Position, service: Service) {
        self.push(Found { service, id_given: true, position });
    }

    /// Adds a service whose `id` is the source's own name for it.
    pub(super) fn add(&mut self, position: Position, service: Service) {
        self.push(Found { service, id_given: false, position });
    }

    fn push(&mut self, mut found: Found) {
        match tidy::service(&mut found.service) {
            Ok(notes) => {
                notes.into_iter().for_each(|note| self.warn(found.position.clone(), note));
                self.found.push(found);
            }
            Err(reason) => self.skip(found.position, reason),
        }
    }

    /// Notes a problem.
    pub fn warn(&mut self, position: Position, message: impl Into<String>) {
        match self.warnings.len() < MOST_WARNINGS {
            true => self.warnings.push((position, crate::without_credentials(&message.into()).into_owned())),
            false => self.unlisted_warnings += 1,
        }
    }

    /// Notes a problem where it is first met.
    pub(super) fn warn_once(&mut self, position: &Position, message: String) {
        if !self.warnings.iter().any(|(_, given)| *given == message) {
            self.warn(position.clone(), message);
        }
    }

    /// Notes an entry that had to be left out.
    pub(super) fn skip(&mut self, position: Position, reason: impl fmt::Display) {
        self.skipped += 1;
        self.warn(position, format!("skipped: {reason}"));
    }
}

/// A place in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Position {
    /// The file as a whole.
    #[default]
    Whole,
    Line(usize),
    /// Such as a JSON Pointer, an operation, or a sheet and a row.
    Named(String),
}

impl Position {
    /// A place within this one, such as an item of a list.
    pub(super) fn within(&self, step: impl fmt::Display) -> Self {
        Self::Named(if *self == Self::Whole { step.to_string() } else { format!("{self}, {step}") })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole => Ok(()),
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Named(name) => formatter.write_str(name),
        }
    }
}

/// Why nothing could be read from a file.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is empty")]
    Empty,
    #[error("its format is not known; the known ones are {KNOWN}")]
    UnknownFormat,
    #[error("it is over the limit of {0} bytes, which the setting `imports.max_file_bytes` raises")]
    TooLarge(u64),
    #[error("{position}{}{message}", if *position == Position::Whole { "" } else { ": " })]
    Broken { position: Position, message: String },
}

impl Unreadable {
    /// A fault at one place.
    pub fn at(position: Position, message: impl fmt::Display) -> Self {
        Self::Broken { position, message: crate::without_credentials(&message.to_string()).into_owned() }
    }

    /// A fault of the file as a whole.
    pub fn whole(message: impl fmt::Display) -> Self {
        Self::at(Position::Whole, message)
    }
}
