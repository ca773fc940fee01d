//! JSON and YAML as one kind of tree, and tolerant ways to look into it.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned, UserMessageFormatter};

use super::{Position, Unreadable};

/// As deep as `serde_json` goes is more than a thread's stack holds for YAML.
const DEEPEST_YAML: usize = 64;

/// Reading a value that may be absent or of the wrong type.
pub(super) trait Tree {
    /// Text that is not blank, or a number as it is written.
    fn text(&self) -> Option<String>;
    /// The items of a list.
    fn items(&self) -> &[Value];
    /// The fields of an object.
    fn fields(&self) -> impl Iterator<Item = (&String, &Value)>;
    /// The texts of a list, or one text alone.
    fn texts(&self) -> Vec<String>;
    /// The first of these fields that is there.
    fn first_of(&self, names: &[&str]) -> &Value;
    /// Whether there is such a field, in any letter case.
    fn has(&self, name: &str) -> bool;
}

impl Tree for Value {
    fn text(&self) -> Option<String> {
        match self {
            Self::String(text) if !text.trim().is_empty() => Some(text.trim().to_owned()),
            Self::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.as_object().into_iter().flatten()
    }

    fn texts(&self) -> Vec<String> {
        self.items().iter().chain([self]).filter_map(Tree::text).collect()
    }

    fn first_of(&self, names: &[&str]) -> &Value {
        names.iter().map(|name| &self[name]).find(|value| !value.is_null() && *value != "").unwrap_or(&Value::Null)
    }

    fn has(&self, name: &str) -> bool {
        self.fields().any(|(key, _)| key.trim().eq_ignore_ascii_case(name))
    }
}

/// A key as one step of the JSON Pointer in a `$ref`.
pub(super) fn reference_step(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1").replace('%', "%25")
}

/// What is wrong with some JSON, without the place.
pub(super) fn json_fault(error: &serde_json::Error) -> String {
    let message = error.to_string();
    format!("not valid JSON: {} at column {}", message.split(" at line ").next().unwrap_or_default(), error.column())
}

/// Each of the JSON values that follow one another in `text`.
pub(super) fn json(text: &str) -> Result<Vec<Value>, Unreadable> {
    let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>();
    values.map_err(|error| Unreadable::at(Position::Line(error.line()), json_fault(&error)))
}

/// Each document of a YAML stream.
pub(super) fn yaml(text: &str) -> Result<Vec<Value>, Unreadable> {
    // Aliases may add a fixed amount; all else is bounded by the text's own size.
    let by_size = |fixed: usize| fixed + 2 * text.len();
    let mut budget = serde_saphyr::Budget::default();
    budget.max_events = by_size(budget.max_events);
    budget.max_nodes = by_size(budget.max_nodes);
    budget.max_total_scalar_bytes = by_size(budget.max_total_scalar_bytes);
    (budget.max_aliases, budget.max_anchors, budget.max_merge_keys) = (text.len(), text.len(), text.len());
    (budget.max_documents, budget.max_depth, budget.enforce_alias_anchor_ratio) = (by_size(1), DEEPEST_YAML, false);
    let options = serde_saphyr::options! {
        budget: Some(budget),
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        ignore_binary_tag_for_string: true,
        emit_comments: false,
        with_snippet: false,
    };
    let documents = serde_saphyr::from_multiple_with_options::<Yaml>(text, options).map_err(|error| {
        let position = error.location().map_or(Position::Whole, |location| Position::Line(location.line() as usize));
        Unreadable::at(
            position,
            format!("not readable as YAML: {}", error.render_with_formatter(&UserMessageFormatter)),
        )
    });
    Ok(documents?.into_iter().map(|document| document.0).collect())
}

/// The one JSON or YAML document in `text`.
pub(super) fn either(text: &str) -> Result<Value, Unreadable> {
    let documents = if text.trim_start().starts_with('{') { json(text) } else { yaml(text) };
    documents?.into_iter().next().ok_or(Unreadable::Empty)
}

/// A value that takes integers of any size, and keeps `version: 2.10` from becoming 2.1.
struct Yaml(Value);

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(YamlVisitor).map(Self)
    }
}

struct YamlVisitor;

macro_rules! visit_scalars {
    ($($method:ident($value:ident: $kind:ty) => $json:expr),*) => {
        $(fn $method<E>(self, $value: $kind) -> Result<Value, E> {
            Ok($json.into())
        })*
    };
}

impl<'de> Visitor<'de> for YamlVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value that JSON can hold")
    }

    visit_scalars! {
        visit_bool(flag: bool) => flag,
        visit_i64(number: i64) => number,
        visit_u64(number: u64) => number,
        visit_i128(number: i128) => number as f64,
        visit_u128(number: u128) => number as f64,
        visit_f64(number: f64) => number,
        visit_str(text: &str) => text
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element::<Yaml>().transpose()).map(|item| Ok(item?.0)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some(key) = map.next_key::<Option<String>>()? {
            let key = key.unwrap_or_else(|| "null".to_owned());
            let value = if key == "version" { as_written(map.next_value()?) } else { map.next_value::<Yaml>()?.0 };
            fields.insert(key, value);
        }
        Ok(fields.into())
    }
}

/// A float has lost its trailing zeros, which the length of its source text gives back.
fn as_written(version: Spanned<Yaml>) -> Value {
    match version.value.0 {
        Value::Number(number) if number.is_f64() => {
            format!("{:0<width$}", number.to_string(), width = version.defined.span().len().min(32) as usize).into()
        }
        other => other,
    }
}
