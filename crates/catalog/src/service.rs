//! The service record: what every format is read into, and what `export` prints.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Schema;

/// Something a person or an agent can use to reach a goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Service {
    /// Any printable text, slashes included.
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub description: String,
    /// The page a person would open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// What sort of service it is, such as `rest`, `soap`, `mcp` or `website`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Paths from the broadest category down, such as `Food > Bakery`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<Operation>,
    /// Facts to filter and rank by, such as `price`, `latency_ms`, `city`, `latitude` and `longitude`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, Attribute>,
    /// The base address that operation paths are relative to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    /// The kind of credential it needs, such as `none`, `api_key`, `bearer`, `basic` or `oauth2`. Never the credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auth: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    /// When not empty, only callers in one of these groups can learn that the service exists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
}

impl Service {
    /// Each declared category as its steps, broadest first.
    pub fn category_paths(&self) -> impl Iterator<Item = Vec<&str>> {
        self.categories.iter().map(|path| category_steps(path).collect::<Vec<_>>()).filter(|steps| !steps.is_empty())
    }

    /// Gives back the spare room that parsing leaves in its lists.
    pub fn shrink_to_fit(&mut self) {
        self.categories.shrink_to_fit();
        self.tags.shrink_to_fit();
        self.groups.shrink_to_fit();
        self.operations.shrink_to_fit();
        for operation in &mut self.operations {
            operation.inputs.shrink_to_fit();
            operation.outputs.shrink_to_fit();
        }
    }
}

pub(crate) fn category_steps(path: &str) -> impl Iterator<Item = &str> {
    path.split('>').map(str::trim).filter(|step| !step.is_empty())
}

/// One thing that a service does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Operation {
    /// The source's own name: an operation id, a WSDL operation, a tool name or a request name.
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<Parameter>,
    /// The HTTP method, in capitals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// A path below the service's endpoint, or a whole address. `{name}` stands for a path input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "BodyFormat::is_json")]
    pub body: BodyFormat,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
}

/// How an operation's body inputs are sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BodyFormat {
    #[default]
    Json,
    /// As `application/x-www-form-urlencoded`.
    Form,
    /// As `multipart/form-data`.
    Multipart,
}

impl BodyFormat {
    /// Whether it is the default.
    pub fn is_json(&self) -> bool {
        *self == Self::Json
    }
}

/// An input or output of an operation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Parameter {
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// A JSON Schema type such as `string`, or `date` or `date-time`.
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub value_type: Option<String>,
    #[serde(default, rename = "in", skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// Its JSON Schema, where that says more than the type does: choices, bounds or parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub schema: Option<Schema>,
}

/// Where an input travels in an HTTP request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Path,
    Query,
    Header,
    Body,
}

/// The value of an attribute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "a number, true, false or text")]
pub enum Attribute {
    Flag(bool),
    Number(f64),
    Text(String),
}

impl Attribute {
    /// The value, if it is a number.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }
}
