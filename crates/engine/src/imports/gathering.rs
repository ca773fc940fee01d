//! What was found at a source, file by file.

use std::collections::HashMap;

use jiff::tz::TimeZone;
use signpost_catalog::formats::{self, Input, Reading, Unreadable};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Progress;

/// The files of a source.
pub(super) struct Gathered {
    pub files: Vec<File>,
    /// Only what changed was asked for, so a file that is not mentioned is as it was.
    pub changes_only: bool,
}

/// A file, a download or a registry's entry.
pub(super) struct File {
    pub path: String,
    pub content: Content,
}

pub(super) enum Content {
    Unchanged,
    /// Without a fingerprint it must be read again next time.
    Read {
        reading: Reading,
        fingerprint: Option<u64>,
    },
    Unreadable(Unreadable),
    /// The source says that it is gone.
    Withdrawn,
}

/// What gathering needs to know.
pub(super) struct Gatherer {
    /// The fingerprint of each file that need not be read again if it still has it.
    pub known: HashMap<String, u64>,
    /// Stands for all else that decides what a file is read into.
    pub seed: u64,
    pub max_bytes: u64,
    pub time_zone: Option<TimeZone>,
    pub progress: Progress,
}

impl Gathered {
    pub fn whole(files: Vec<File>) -> Self {
        Self { files, changes_only: false }
    }
}

impl Gatherer {
    /// A file that stands alone.
    pub fn input<'a>(&'a self, path: &'a str, bytes: &'a [u8]) -> Input<'a> {
        Input { time_zone: self.time_zone.as_ref(), ..Input::new(path, bytes, self.max_bytes) }
    }

    /// The fingerprint of `evidence`, unless the file had the same one last time.
    pub fn new_fingerprint(&self, path: &str, evidence: &[u8]) -> Option<u64> {
        Some(xxh3_64_with_seed(evidence, self.seed)).filter(|fingerprint| self.known.get(path) != Some(fingerprint))
    }

    /// Reads a file, unless its bytes are as they were.
    pub fn read(&self, input: &Input) -> File {
        let content = match self.new_fingerprint(input.path, input.bytes) {
            None => Content::Unchanged,
            fingerprint => Content::of(formats::read(input), fingerprint),
        };
        File { path: input.path.to_owned(), content }
    }
}

impl Content {
    pub fn of(reading: Result<Reading, Unreadable>, fingerprint: Option<u64>) -> Self {
        reading.map_or_else(Self::Unreadable, |reading| Self::Read { reading, fingerprint })
    }
}
