//! Which format a JSON or YAML document is in.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::tree::{self, Tree};
use super::{Input, Position, Reading, Unreadable, ard, backstage, events, hsds, mcp, openapi, postman, records};

/// Fields under which exports and APIs put their list of entries.
const WRAPPERS: [&str; 7] = ["services", "servers", "contents", "events", "items", "data", "collection"];
/// How many lines are tried to tell JSON Lines with a broken start from broken JSON.
const LINES_TRIED: usize = 20;

type Check = fn(&Value) -> bool;

#[derive(Clone, Copy)]
enum Kind {
    OpenApi,
    Postman,
    Backstage,
    McpTools,
    McpServer,
    Manifest,
    ManifestEntry,
    Hsds,
    Event,
    Record,
}

/// Reads JSON, or JSON Lines.
pub(super) fn read_json(text: &str, input: &Input) -> Result<Reading, Unreadable> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let is_valid = |json: &str| serde_json::from_str::<IgnoredAny>(json).is_ok();
    let has_object_line = lines.clone().take(LINES_TRIED).any(|(_, line)| line.starts_with('{') && is_valid(line));
    let is_lines =
        lines.clone().nth(1).is_some() && !text.trim_start().starts_with('[') && has_object_line && !is_valid(text);
    if !is_lines {
        return read_all(tree::json(text)?, input);
    }
    let mut reader = Reader::new(input);
    for (number, line) in lines {
        match serde_json::from_str(line) {
            Ok(value) => reader.entry(value, Position::Line(number)),
            Err(error) => reader.reading.skip(Position::Line(number), tree::json_fault(&error)),
        }
    }
    reader.finish()
}

pub(super) fn read_yaml(text: &str, input: &Input) -> Result<Reading, Unreadable> {
    read_all(tree::yaml(text)?, input)
}

/// Reads a document that is already parsed, such as a reply from a registry.
pub fn read_value(document: Value, input: &Input) -> Result<Reading, Unreadable> {
    read_all(vec![document], input)
}

fn read_all(documents: Vec<Value>, input: &Input) -> Result<Reading, Unreadable> {
    let (mut reader, several) = (Reader::new(input), documents.len() > 1);
    if documents.iter().all(|document| document.as_array().is_some_and(Vec::is_empty)) {
        return Err(Unreadable::Empty);
    }
    for (number, document) in (1..).zip(documents) {
        reader.entry(document, if several { Position::Named(format!("document {number}")) } else { Position::Whole });
    }
    reader.finish()
}

fn recognise(value: &Value) -> Option<Kind> {
    let checks: [(Check, Kind); _] = [
        (openapi::is_document, Kind::OpenApi),
        (postman::is_collection, Kind::Postman),
        (backstage::is_entity, Kind::Backstage),
        (mcp::is_server, Kind::McpServer),
        (mcp::is_tool_list, Kind::McpTools),
        (ard::is_manifest, Kind::Manifest),
        (ard::is_entry, Kind::ManifestEntry),
        (hsds::is_record, Kind::Hsds),
        (events::is_event, Kind::Event),
        (records::is_record, Kind::Record),
    ];
    checks.into_iter().find(|(is, _)| is(value)).map(|(_, kind)| kind)
}

struct Reader<'a> {
    input: &'a Input<'a>,
    reading: Reading,
    /// The kind of the last entry. One that is too broken to recognise is taken for the same.
    kind: Option<Kind>,
    /// Entities refer to each other, so they are read together.
    entities: Vec<(Position, Value)>,
}

impl<'a> Reader<'a> {
    fn new(input: &'a Input) -> Self {
        Self { input, reading: Reading::default(), kind: None, entities: Vec::new() }
    }

    fn entry(&mut self, mut value: Value, position: Position) {
        let recognised = recognise(&value);
        if recognised.is_none() {
            if let Value::Array(items) = value {
                return (1..)
                    .zip(items)
                    .for_each(|(number, item)| self.entry(item, position.within(format_args!("item {number}"))));
            }
            if let Some(wrapper) = WRAPPERS.iter().find(|name| value[name].is_array() || value[name].is_object()) {
                return self.entry(value[wrapper].take(), position);
            }
        }
        self.kind = recognised.or(self.kind);
        let (input, reading) = (self.input, &mut self.reading);
        match (self.kind, recognised) {
            (Some(Kind::Record), _) => records::read(value, position, reading),
            (Some(Kind::Event), _) => events::read(value, position, input, reading),
            (_, None) if value.has("name") && position != Position::Whole => {
                self.kind = self.kind.or(Some(Kind::Record));
                reading.skip(position, "as a service record, it lacks an `id`");
            }
            (_, None) | (None, _) => reading.skip(position, "its format is not known"),
            (Some(Kind::OpenApi), _) => {
                let service = openapi::service(value, input, &position, reading);
                reading.add(position, service);
            }
            (Some(Kind::Postman), _) => reading.add(position, postman::service(&value)),
            (Some(Kind::Backstage), _) => self.entities.push((position, value)),
            (Some(Kind::McpTools), _) => mcp::read_tools(&value, position, input, reading),
            (Some(Kind::McpServer), _) => mcp::read_server(&value, position, reading),
            (Some(Kind::Manifest), _) => ard::read_manifest(value, &position, input, reading),
            (Some(Kind::ManifestEntry), _) => ard::read_entry(value, None, position, input, reading),
            (Some(Kind::Hsds), _) => hsds::read_record(value, position, reading),
        }
    }

    fn finish(mut self) -> Result<Reading, Unreadable> {
        if self.kind.is_none() {
            return Err(if self.reading.skipped == 0 { Unreadable::Empty } else { Unreadable::UnknownFormat });
        }
        backstage::read(self.entities, self.input, &mut self.reading);
        Ok(self.reading)
    }
}
