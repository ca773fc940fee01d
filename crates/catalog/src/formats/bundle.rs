//! Gathering a document that is split over several files into one tree.

use serde_json::{Map, Value};

use super::input::resolve;
use super::{Input, Position, Reading, tree};

/// The field of the root under which the other files are put, by path.
const FILES: &str = "x-signpost-files";

/// Takes in each file that a `$ref` leads to, once, and points the references at it. Others are left dangling.
pub(super) fn bundle(root: &mut Value, input: &Input, reading: &mut Reading) {
    let mut bundler = Bundler { root_path: input.path, wanted: Vec::new(), refused: Vec::new() };
    bundler.redirect(root, input.path);
    let (mut files, mut bytes) = (Map::new(), 0);
    while let Some(path) = bundler.wanted.pop() {
        if files.contains_key(&path) {
            continue;
        }
        let text = input.part_text(&path, &mut bytes);
        let mut document =
            text.and_then(|text| tree::either(&text).map_err(|error| error.to_string())).unwrap_or_else(|reason| {
                bundler.refused.push((path.clone(), reason));
                Value::Null
            });
        bundler.redirect(&mut document, &path);
        // A whole API that another borrows a schema from is still an API of its own.
        if !document.is_null() && !super::openapi::is_document(&document) {
            reading.parts.push(path.clone());
        }
        files.insert(path, document);
    }
    for (file, reason) in bundler.refused {
        reading.warn_once(&Position::Whole, format!("{file} was not read: {reason}"));
    }
    if let Some(root) = root.as_object_mut() {
        root.insert(FILES.to_owned(), files.into());
    }
}

struct Bundler<'a> {
    root_path: &'a str,
    wanted: Vec<String>,
    refused: Vec<(String, String)>,
}

impl Bundler<'_> {
    fn redirect(&mut self, value: &mut Value, from: &str) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.redirect(item, from)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    match (name.as_str(), field) {
                        ("$ref", Value::String(reference)) => self.point(reference, from),
                        // Nothing is read from these, so their files are not needed.
                        ("example" | "examples" | "x-ms-examples", _) => {}
                        (_, field) => self.redirect(field, from),
                    }
                }
            }
            _ => {}
        }
    }

    fn point(&mut self, reference: &mut String, from: &str) {
        let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        if file.is_empty() && from == self.root_path {
            return;
        }
        let target = if file.is_empty() { Ok(from.to_owned()) } else { resolve(from, file) };
        match target {
            Ok(path) if path == self.root_path => *reference = format!("#{pointer}"),
            Ok(path) => {
                *reference = format!("#/{FILES}/{}{pointer}", tree::reference_step(&path));
                self.wanted.push(path);
            }
            Err(reason) => self.refused.push((file.to_owned(), reason)),
        }
    }
}

/// A bundled reference, much as its file wrote it.
pub(super) fn as_written(reference: &str) -> String {
    match reference.strip_prefix(&format!("#/{FILES}/")) {
        Some(rest) => rest.replacen('/', "#/", 1).replace("~1", "/"),
        None => reference.to_owned(),
    }
}
