//! JSON Schemas of inputs, kept as compact text because a catalog holds many and reads few.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::{Operation, Parameter};

/// A JSON Schema that refers to nothing outside itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schema(Box<RawValue>);

impl Schema {
    /// The schema with these keywords.
    pub fn new(keywords: &Map<String, Value>) -> Option<Self> {
        serde_json::value::to_raw_value(keywords).ok().map(Self)
    }

    pub(crate) fn is_object(&self) -> bool {
        self.0.get().starts_with('{')
    }

    /// Its keywords, such as `enum` and `properties`.
    pub fn keywords(&self) -> Map<String, Value> {
        serde_json::from_str(self.0.get()).unwrap_or_default()
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl Operation {
    /// One JSON Schema for an object that holds every input.
    pub fn input_schema(&self) -> Value {
        let properties: Map<_, _> = self.inputs.iter().map(|input| (input.name.clone(), input.json_schema())).collect();
        let required: Vec<_> = self.inputs.iter().filter(|input| input.required).map(|input| &input.name).collect();
        json!({"type": "object", "properties": properties, "required": required})
    }
}

impl Parameter {
    pub(crate) fn json_schema(&self) -> Value {
        let mut schema = match self.value_type.as_deref() {
            Some(format @ ("date" | "date-time")) => json!({"type": "string", "format": format}),
            Some(kind @ ("string" | "number" | "integer" | "boolean" | "array" | "object")) => json!({"type": kind}),
            _ => json!({}),
        };
        if !self.description.is_empty() {
            schema["description"] = self.description.as_str().into();
        }
        for (keyword, value) in self.schema.iter().flat_map(Schema::keywords) {
            schema[keyword] = value;
        }
        schema
    }
}
