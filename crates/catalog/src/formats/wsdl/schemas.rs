//! XML Schema as JSON Schema, so that one bounded expansion serves both.

use roxmltree::Node;
use serde_json::{Map, Value, json};

use super::{children, documentation, qualified};
use crate::formats::prose;
use crate::formats::tree::reference_step;

/// Types nested deeper than this within one declaration are not looked into.
const DEEPEST: usize = 24;

/// Adds the global elements, types and groups of a `schema` element.
pub(super) fn take(schema: Node, namespace: &str, schemas: &mut Map<String, Value>) {
    let converter = Converter { namespace };
    for (node, name) in schema.children().filter_map(|node| Some((node, node.attribute("name")?))) {
        let (kind, converted) = match node.tag_name().name() {
            "element" => ("element", converter.element(node, 0)),
            "complexType" | "simpleType" => ("type", converter.declared_type(node, 0)),
            "group" | "attributeGroup" => ("group", converter.declared_type(node, 0)),
            _ => continue,
        };
        schemas.insert(format!("{kind} {{{namespace}}}{name}"), converted);
    }
}

/// The schema for the `kind` of declaration that an attribute names.
pub(super) fn reference(node: Node, attribute: &str, kind: &str, namespace: &str) -> Option<Value> {
    let name = qualified(node, attribute, namespace)?;
    let is_standard = |namespace: &str| namespace.ends_with("/XMLSchema") || namespace.contains("/soap/encoding");
    Some(match name.split_once('}') {
        Some((namespace, built_in)) if is_standard(namespace) => built_in_type(built_in),
        _ => json!({"$ref": format!("#/{}", reference_step(&format!("{kind} {name}")))}),
    })
}

fn built_in_type(name: &str) -> Value {
    let lower = name.to_lowercase();
    match lower.as_str() {
        "anytype" => json!({}),
        "array" | "boolean" => json!({"type": lower}),
        "date" => json!({"type": "string", "format": "date"}),
        "datetime" => json!({"type": "string", "format": "date-time"}),
        "decimal" | "float" | "double" => json!({"type": "number"}),
        _ if ["int", "integer", "long", "short", "byte"].iter().any(|ending| lower.ends_with(ending)) => {
            json!({"type": "integer"})
        }
        _ => json!({"type": "string"}),
    }
}

struct Converter<'a> {
    namespace: &'a str,
}

/// The parts of one type.
#[derive(Default)]
struct Content {
    properties: Map<String, Value>,
    required: Vec<String>,
    bases: Vec<Value>,
    choices: Vec<String>,
}

impl Converter<'_> {
    fn element(&self, node: Node, depth: usize) -> Value {
        let inline = children(node, "complexType").chain(children(node, "simpleType")).next();
        let named = reference(node, "type", "type", self.namespace)
            .or_else(|| reference(node, "ref", "element", self.namespace));
        let mut schema = named.or_else(|| Some(self.declared_type(inline?, depth + 1))).unwrap_or_else(|| json!({}));
        if node.attribute("maxOccurs").is_some_and(|most| !matches!(most, "0" | "1")) {
            schema = json!({"type": "array", "items": schema});
        }
        described(schema, node)
    }

    fn declared_type(&self, node: Node, depth: usize) -> Value {
        let mut content = Content::default();
        self.gather(node, true, depth, &mut content);
        let Content { properties, required, bases, choices } = content;
        let keywords = [
            ("properties", (!properties.is_empty()).then(|| properties.into())),
            ("required", (!required.is_empty()).then(|| required.into())),
            ("allOf", (!bases.is_empty()).then(|| bases.into())),
            ("enum", (!choices.is_empty()).then(|| choices.into())),
        ];
        described(
            keywords.into_iter().filter_map(|(name, value): (_, Option<Value>)| Some((name, value?))).collect(),
            node,
        )
    }

    fn gather(&self, parent: Node, needed: bool, depth: usize, content: &mut Content) {
        for node in parent.children().filter(|node| node.is_element() && depth < DEEPEST) {
            let (tag, needed) = (node.tag_name().name(), needed && node.attribute("minOccurs") != Some("0"));
            match tag {
                "element" | "attribute" => {
                    let referred =
                        node.attribute("ref").filter(|_| tag == "element").and_then(|name| name.rsplit(':').next());
                    let Some(name) = node.attribute("name").or(referred) else { continue };
                    let needed = if tag == "element" { needed } else { node.attribute("use") == Some("required") };
                    if needed {
                        content.required.push(name.to_owned());
                    }
                    content.properties.insert(name.to_owned(), self.element(node, depth + 1));
                }
                "enumeration" => content.choices.extend(node.attribute("value").map(str::to_owned)),
                "group" | "attributeGroup" => content.bases.extend(reference(node, "ref", "group", self.namespace)),
                "annotation" => {}
                _ => {
                    content.bases.extend(reference(node, "base", "type", self.namespace));
                    self.gather(node, needed && tag != "choice", depth + 1, content);
                }
            }
        }
    }
}

fn described(mut schema: Value, node: Node) -> Value {
    let description = documentation(node, prose::PARAMETER);
    if !description.is_empty() {
        schema["description"] = description.into();
    }
    schema
}
