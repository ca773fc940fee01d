//! What an import did.

use serde::{Deserialize, Serialize};
use signpost_catalog::formats::Position;
use signpost_store::CatalogOutcome;
use utoipa::ToSchema;

/// Each list in a summary stops here. The counts are always whole.
pub(super) const MOST_LISTED: usize = 1000;

/// What an import did, or in a dry run would do.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[schema(as = ImportSummary)]
pub struct Summary {
    pub source: String,
    pub dry_run: bool,
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
    pub removed: usize,
    pub added_ids: Vec<String>,
    pub changed_ids: Vec<String>,
    pub removed_ids: Vec<String>,
    /// The added and changed services that are copies or versions of another.
    pub copies: Vec<CopyNote>,
    /// Present if there was a usage log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<EventCounts>,
    pub warnings: Vec<Warning>,
    /// How many more warnings there were.
    pub unlisted_warnings: usize,
}

/// A service that results show together with another.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CopyNote {
    pub id: String,
    /// The copy or version that results show first.
    pub shown_as: String,
}

/// What became of a usage log's events. In a dry run, `stored` counts those that could be read.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct EventCounts {
    pub stored: usize,
    pub repeated: usize,
    pub refused: usize,
}

/// A problem that did not stop the import.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportWarning)]
pub struct Warning {
    pub file: String,
    /// Such as `line 12`. Empty for the file as a whole.
    pub position: String,
    pub message: String,
}

impl Warning {
    pub(super) fn new(file: &str, position: &Position, message: impl ToString) -> Self {
        Self { file: file.to_owned(), position: position.to_string(), message: message.to_string() }
    }
}

impl std::fmt::Display for Warning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { file, position, message } = self;
        write!(formatter, "{file}{}{position}: {message}", if position.is_empty() { "" } else { ", " })
    }
}

impl Summary {
    pub(super) fn new(source: &str, dry_run: bool) -> Self {
        Self { source: source.to_owned(), dry_run, ..Self::default() }
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < MOST_LISTED { self.warnings.push(warning) } else { self.unlisted_warnings += 1 }
    }

    pub(super) fn count(&mut self, outcome: CatalogOutcome) {
        let counted = |ids: Vec<String>| (ids.len(), ids.into_iter().take(MOST_LISTED).collect());
        (self.added, self.added_ids) = counted(outcome.added);
        (self.changed, self.changed_ids) = counted(outcome.changed);
        (self.removed, self.removed_ids) = counted(outcome.removed);
        self.unchanged += outcome.unchanged;
    }

    /// The warnings in one line, if there are any.
    pub(super) fn first_warning(&self) -> Option<String> {
        let first = self.warnings.first()?;
        Some(match self.warnings.len() + self.unlisted_warnings - 1 {
            0 => first.to_string(),
            more => format!("{first} (and {more} more)"),
        })
    }
}
