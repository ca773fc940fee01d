//! Inputs and outputs from JSON Schema, with a bound on the work that references can cause.

use std::collections::VecDeque;

use itertools::Itertools;
use serde_json::{Map, Value};

use super::prose;
use super::tree::Tree;
use crate::{Parameter, Place, Schema, without_credentials};

/// How many schema nodes one document may expand into, shared among its operations.
const NODES_PER_DOCUMENT: usize = 400_000;
const NODES_PER_OPERATION: std::ops::RangeInclusive<usize> = 24..=400;
const MOST_OUTPUTS: usize = 24;
/// A reply with no more fields than this is taken for an envelope, whose content is listed too.
const ENVELOPE_FIELDS: usize = 3;
const DEEPEST_DETAIL: usize = 4;
/// How many references, `allOf` members and alternatives make up one schema at most.
const MOST_PIECES: usize = 32;
const MOST_CHOICES: usize = 60;
const CHOICES_PER_NODE: usize = 8;
const LONGEST_VALUE: usize = 200;
const BOUNDS: [&str; 8] = ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern", "const"];

/// Expands the schemas of one operation.
pub(super) struct Expander<'a> {
    root: &'a Value,
    nodes_left: usize,
    /// The references that led nowhere.
    pub dangling: Vec<&'a str>,
}

/// The pieces that a schema is made of, each with whether it always applies or is one of several alternatives.
struct Shape<'a>(Vec<(&'a Value, bool)>);

impl<'a> Expander<'a> {
    /// An expander for one of the `operations` of a document whose references point into `root`.
    pub fn new(root: &'a Value, operations: usize) -> Self {
        let share = NODES_PER_DOCUMENT / operations.max(1);
        Self {
            root,
            nodes_left: share.clamp(*NODES_PER_OPERATION.start(), *NODES_PER_OPERATION.end()),
            dangling: Vec::new(),
        }
    }

    /// What a value refers to, or the value itself.
    pub fn resolve(&mut self, value: &'a Value) -> &'a Value {
        let chain = std::iter::successors(Some(value), |value| self.target(value));
        chain.take(MOST_PIECES).last().unwrap_or(value)
    }

    fn target(&mut self, value: &'a Value) -> Option<&'a Value> {
        let reference = value["$ref"].as_str()?;
        let pointer = reference
            .strip_prefix('#')
            .map(|pointer| percent_encoding::percent_decode_str(pointer).decode_utf8_lossy());
        let target = pointer.and_then(|pointer| self.root.pointer(&pointer));
        if target.is_none() && !self.dangling.contains(&reference) {
            self.dangling.push(reference);
        }
        target
    }

    /// An input for each field of an object.
    pub fn inputs(&mut self, schema: &'a Value, place: Option<Place>) -> Vec<Parameter> {
        let shape = self.shape(schema);
        let fields = self.fields(&shape, self.nodes_left.max(*NODES_PER_OPERATION.start()));
        // Every input is listed before any is given in detail.
        self.nodes_left = self.nodes_left.saturating_sub(fields.len());
        let input = |(name, field): (&str, Shape<'a>)| Parameter {
            place,
            required: shape.requires(name),
            schema: self.schema(&field),
            ..field.parameter(name)
        };
        fields.into_iter().filter(|(_, field)| field.keyword("readOnly") != true).map(input).collect()
    }

    /// One input with a schema of its own.
    pub fn input(&mut self, name: &str, schema: &'a Value) -> Parameter {
        let shape = self.shape(schema);
        Parameter { schema: self.schema(&shape), ..shape.parameter(name) }
    }

    /// An output for each field of an object, or of the objects in a list.
    pub fn outputs(&mut self, schema: &'a Value) -> Vec<Parameter> {
        let shape = self.shape(schema);
        let fields = self.content(&shape);
        let mut outputs: Vec<_> = fields.iter().map(|(name, field)| field.parameter(name)).collect();
        for (name, field) in fields.iter().filter(|_| fields.len() <= ENVELOPE_FIELDS) {
            outputs
                .extend(self.content(field).iter().map(|(inner, field)| field.parameter(&format!("{name}.{inner}"))));
        }
        outputs.truncate(MOST_OUTPUTS);
        outputs
    }

    fn content(&mut self, shape: &Shape<'a>) -> Vec<(&'a str, Shape<'a>)> {
        let item = shape.keyword("items").is_object().then(|| self.shape(shape.keyword("items")));
        self.fields(item.as_ref().unwrap_or(shape), MOST_OUTPUTS)
    }

    fn shape(&mut self, schema: &'a Value) -> Shape<'a> {
        let (mut pieces, mut waiting) = (Vec::<(&Value, bool)>::new(), VecDeque::from([(schema, true)]));
        while let Some((piece, applies)) = waiting.pop_front().filter(|_| pieces.len() < MOST_PIECES) {
            if pieces.iter().any(|(seen, _)| std::ptr::eq(*seen, piece)) {
                continue;
            }
            pieces.push((piece, applies));
            waiting.extend(
                self.target(piece)
                    .into_iter()
                    .chain(piece["allOf"].items().iter().take(MOST_PIECES))
                    .map(|part| (part, applies)),
            );
            let alternatives = piece
                .first_of(&["oneOf", "anyOf"])
                .items()
                .iter()
                .take(MOST_PIECES)
                .filter(|option| option["type"] != "null");
            let only = alternatives.clone().count() == 1;
            waiting.extend(alternatives.map(|option| (option, applies && only)));
        }
        Shape(pieces)
    }

    fn fields(&mut self, shape: &Shape<'a>, most: usize) -> Vec<(&'a str, Shape<'a>)> {
        let fields = shape.0.iter().flat_map(|(piece, _)| piece["properties"].fields()).unique_by(|(name, _)| *name);
        fields
            .take(most)
            .map(|(name, field)| (&name[..name.floor_char_boundary(LONGEST_VALUE)], self.shape(field)))
            .collect()
    }

    fn schema(&mut self, shape: &Shape<'a>) -> Option<Schema> {
        Some(self.details(shape, &mut Vec::new())).filter(|details| !details.is_empty()).as_ref().and_then(Schema::new)
    }

    /// What a schema says beyond its type and description. `within` holds the schemas that it is a part of.
    fn details(&mut self, shape: &Shape<'a>, within: &mut Vec<&'a Value>) -> Map<String, Value> {
        if self.nodes_left == 0 {
            return Map::new();
        }
        let mut details = shape.restrictions();
        let choices = details.get("enum").map_or(0, |choices| choices.items().len());
        self.nodes_left = self.nodes_left.saturating_sub(choices.div_ceil(CHOICES_PER_NODE));
        let innermost = shape.0.last().map_or(&Value::Null, |(piece, _)| *piece);
        if within.len() >= DEEPEST_DETAIL || within.iter().any(|outer| std::ptr::eq(*outer, innermost)) {
            return details;
        }
        within.push(innermost);
        if shape.keyword("items").is_object() {
            let item = self.shape(shape.keyword("items"));
            self.nodes_left = self.nodes_left.saturating_sub(1);
            details.insert("items".to_owned(), self.nested(&item, within));
        }
        let fields = self.fields(shape, self.nodes_left);
        self.nodes_left -= fields.len();
        let required: Vec<&str> = fields.iter().map(|(name, _)| *name).filter(|name| shape.requires(name)).collect();
        let properties: Map<_, _> =
            fields.iter().map(|(name, field)| ((*name).to_owned(), self.nested(field, within))).collect();
        if !properties.is_empty() {
            details.insert("properties".to_owned(), properties.into());
        }
        if !required.is_empty() {
            details.insert("required".to_owned(), required.into());
        }
        within.pop();
        details
    }

    fn nested(&mut self, shape: &Shape<'a>, within: &mut Vec<&'a Value>) -> Value {
        let mut outline = shape.parameter("");
        outline.description = without_credentials(&outline.description).into_owned();
        let mut schema = outline.json_schema();
        for (keyword, value) in self.details(shape, within) {
            schema[keyword] = value;
        }
        schema
    }
}

impl<'a> Shape<'a> {
    fn keyword(&self, name: &str) -> &'a Value {
        self.0.iter().find_map(|(piece, _)| piece.get(name)).unwrap_or(&Value::Null)
    }

    /// A keyword that holds whichever alternative is taken.
    fn rule(&self, name: &str) -> &'a Value {
        self.0.iter().filter(|(_, applies)| *applies).find_map(|(piece, _)| piece.get(name)).unwrap_or(&Value::Null)
    }

    /// Its choices, bounds and default. Examples and free-text defaults are left out, since they may be credentials.
    fn restrictions(&self) -> Map<String, Value> {
        let is_short = |value: &Value| match value {
            Value::String(text) => text.len() <= LONGEST_VALUE && without_credentials(text) == *text,
            _ => value.is_number() || value.is_boolean(),
        };
        let mut restrictions = Map::new();
        let (choices, default) = (self.rule("enum").items(), self.rule("default"));
        if (1..=MOST_CHOICES).contains(&choices.len())
            && choices.iter().all(|choice| choice.is_null() || is_short(choice))
        {
            restrictions.insert("enum".to_owned(), choices.into());
        }
        for (name, value) in BOUNDS.iter().map(|&name| (name, self.rule(name))).filter(|(_, value)| is_short(value)) {
            let quoted_limit = value.as_str().filter(|_| name.starts_with("min") || name.starts_with("max"));
            let value = quoted_limit.map_or_else(|| Some(value.clone()), |text| text.parse().ok().map(Value::Number));
            restrictions.extend(value.map(|value| (name.to_owned(), value)));
        }
        if is_short(default) && (!default.is_string() || choices.iter().take(MOST_CHOICES).contains(default)) {
            restrictions.insert("default".to_owned(), default.clone());
        }
        restrictions
    }

    fn requires(&self, field: &str) -> bool {
        let mut lists = self.0.iter().filter(|(_, applies)| *applies).map(|(piece, _)| piece["required"].items());
        lists.any(|names| names.iter().take(*NODES_PER_OPERATION.end()).any(|name| name == field))
    }

    fn parameter(&self, name: &str) -> Parameter {
        let kind = self.keyword("type");
        let stated = kind
            .items()
            .iter()
            .take(MOST_PIECES)
            .chain([kind])
            .filter_map(Value::as_str)
            .find(|kind| *kind != "null" && kind.len() <= LONGEST_VALUE);
        let date = self.keyword("format").as_str().filter(|format| matches!(*format, "date" | "date-time"));
        let implied =
            [("properties", "object"), ("items", "array")].into_iter().find(|(sign, _)| self.keyword(sign).is_object());
        Parameter {
            name: name.to_owned(),
            description: prose::of(self.keyword("description"), prose::PARAMETER),
            value_type: date.or(stated).or(implied.map(|(_, kind)| kind)).map(str::to_owned),
            ..Parameter::default()
        }
    }
}

/// The schema that an example fits, holding none of its values.
pub(super) fn of_example(example: &Value) -> Value {
    match example {
        Value::Null => serde_json::json!({}),
        Value::Bool(_) => serde_json::json!({"type": "boolean"}),
        Value::Number(_) => serde_json::json!({"type": "number"}),
        Value::String(_) => serde_json::json!({"type": "string"}),
        Value::Array(items) => {
            serde_json::json!({"type": "array", "items": of_example(items.first().unwrap_or(&Value::Null))})
        }
        Value::Object(fields) => {
            let mut schema = serde_json::json!({"type": "object"});
            schema["properties"] = fields.iter().map(|(name, field)| (name.clone(), of_example(field))).collect();
            schema
        }
    }
}
