//! What a reader is given: one file, and a guarded way to the files saved with it.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::sync::{Arc, LazyLock};

use jiff::tz::TimeZone;
use regex::Regex;
use url::Url;

use super::Unreadable;
use super::content::{GZIP_MAGIC, text, unpack};

const NOT_FOLLOWED: &str = "references out of an uploaded or downloaded document are not followed";

static NAMESPACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"targetNamespace\s*=\s*["']([^"']*)"#).expect("valid"));

/// One file to read.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// Its path within the saved set, with `/` between folders, or just its name.
    pub path: &'a str,
    pub bytes: &'a [u8],
    /// The most that it may hold once unpacked.
    pub max_bytes: u64,
    /// Where it was downloaded from.
    pub address: Option<&'a Url>,
    /// Absent for an upload or a download, whose references therefore lead nowhere.
    pub saved_set: Option<&'a dyn SavedSet>,
    /// The zone of a usage log's times that state no offset.
    pub time_zone: Option<&'a TimeZone>,
}

/// The files that were saved together with the one being read.
pub trait SavedSet {
    /// The files in the same folder as `path`, in order of name.
    fn beside(&self, path: &str) -> Arc<[Sibling]>;

    /// The content of a file, or the reason why it cannot be had.
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;
}

/// A file of a saved set.
pub struct Sibling {
    pub(super) path: String,
    pub(super) namespace: Option<String>,
}

impl Sibling {
    /// How much of a file's start [`Sibling::new`] needs.
    pub const OPENING_BYTES: u64 = 16 << 10;

    /// Notes a file's XML target namespace, if its opening states one.
    pub fn new(path: String, opening: &[u8]) -> Self {
        // The opening may end within a character, so damage is no fault here.
        let (opening, ..) = encoding_rs::UTF_8.decode(opening);
        Self { path, namespace: NAMESPACE.captures(&opening).map(|found| found[1].to_owned()) }
    }
}

impl<'a> Input<'a> {
    /// A file that stands alone.
    pub fn new(path: &'a str, bytes: &'a [u8], max_bytes: u64) -> Self {
        Self { path, bytes, max_bytes, address: None, saved_set: None, time_zone: None }
    }

    /// The content, out of its gzip wrapping if it has one.
    pub(super) fn unpacked(&self) -> Result<Cow<'a, [u8]>, Unreadable> {
        if !self.bytes.starts_with(GZIP_MAGIC) && self.bytes.len() as u64 <= self.max_bytes {
            return Ok(Cow::Borrowed(self.bytes));
        }
        unpack(self.bytes, self.max_bytes).map(Cow::Owned).map_err(|error| match error.kind() {
            ErrorKind::FileTooLarge => Unreadable::TooLarge(self.max_bytes),
            _ => Unreadable::whole(format!("its gzip packing is damaged ({error})")),
        })
    }

    /// The text of the file at `path` in the saved set.
    pub(super) fn saved_text(&self, path: &str) -> Result<String, String> {
        let bytes = self.saved_set.ok_or(NOT_FOLLOWED)?.read(path)?;
        let content = Input::new(path, &bytes, self.max_bytes).unpacked().map_err(|error| error.to_string())?;
        text(&content).map(Cow::into_owned).map_err(|error| error.to_string())
    }

    /// The text of a further part of a split description. `read_so_far` counts its parts' bytes, which share a limit.
    pub(super) fn part_text(&self, path: &str, read_so_far: &mut u64) -> Result<String, String> {
        if *read_so_far > self.max_bytes {
            return Err("the files together are over the size limit".to_owned());
        }
        self.saved_text(path).inspect(|text| *read_so_far += text.len() as u64)
    }

    /// The files in the same folder as `path`.
    pub(super) fn siblings(&self, path: &str) -> Arc<[Sibling]> {
        self.saved_set.map(|set| set.beside(path)).unwrap_or_default()
    }
}

/// The path that `reference` names from within the file at `from`. It never leaves the saved set.
pub(super) fn resolve(from: &str, reference: &str) -> Result<String, String> {
    if reference.contains(':') || reference.starts_with(['/', '\\']) {
        return Err("only relative paths are followed, and nothing is fetched".to_owned());
    }
    let reference = percent_encoding::percent_decode_str(reference).decode_utf8_lossy();
    let mut steps: Vec<&str> = from.split('/').collect();
    steps.pop();
    for step in reference.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
        if step != ".." {
            steps.push(step);
        } else if steps.pop().is_none() {
            return Err("it lies outside the imported folder; import a folder that holds both".to_owned());
        }
    }
    Ok(steps.join("/"))
}

/// A path's last step, without `.gz`, as its stem and its lower-case extension.
pub fn stem_and_extension(path: &str) -> (&str, String) {
    let name = path.rsplit('/').next().unwrap_or(path);
    let name = name.strip_suffix(".gz").unwrap_or(name);
    name.rsplit_once('.').map_or((name, String::new()), |(stem, extension)| (stem, extension.to_lowercase()))
}
