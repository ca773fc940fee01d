//! WSDL 1.1 and 2.0. Each `service` element is a service, with the operations of the port types that it offers.

mod files;
mod schemas;

use indexmap::IndexMap;
use itertools::Itertools;
use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value, json};

use super::json_schema::Expander;
use super::{Input, Position, Reading, Unreadable, prose, stem_and_extension, tidy};
use crate::{Operation, Place, Service};

/// What the files of one description declare. Each key is a qualified name, as `{namespace}local`.
#[derive(Default)]
struct Declarations {
    name: Option<String>,
    documentation: String,
    /// The types, elements and messages, as JSON Schemas.
    schemas: Map<String, Value>,
    port_types: IndexMap<String, Vec<DeclaredOperation>>,
    port_type_of_binding: FxHashMap<String, String>,
    services: Vec<DeclaredService>,
}

struct DeclaredOperation {
    name: String,
    documentation: String,
    input: Value,
    output: Value,
}

#[derive(Default)]
struct DeclaredService {
    name: String,
    documentation: String,
    bindings: Vec<String>,
    interface: Option<String>,
    address: Option<String>,
}

pub(super) fn read(text: &str, input: &Input) -> Result<Reading, Unreadable> {
    let (mut declarations, mut reading) = (Declarations::default(), Reading::default());
    files::each_root(text, input, &mut reading, |root, namespace| declarations.take(root, namespace))?;
    if declarations.services.is_empty() {
        let name = declarations.name.take().unwrap_or_else(|| stem_and_extension(input.path).0.to_owned());
        declarations.services.push(DeclaredService { name, ..DeclaredService::default() });
    }
    let schemas = Value::Object(std::mem::take(&mut declarations.schemas));
    let offered: FxHashSet<_> =
        declarations.services.iter().flat_map(|service| declarations.port_types_of(service)).collect();
    let (count, mut room) = (declarations.port_types.values().map(Vec::len).sum(), tidy::MOST_OPERATIONS + 1);
    for (number, declared) in declarations.services.iter().enumerate() {
        // What no service offers goes to the first, so that no operation is lost to a missing binding.
        let unoffered =
            declarations.port_types.keys().take_while(|_| number == 0).filter(|name| !offered.contains(name));
        let port_types = declarations.port_types_of(declared).chain(unoffered).unique();
        let operations = port_types.filter_map(|name| declarations.port_types.get(name)).flatten();
        let operations = operations.unique_by(|operation| &operation.name).take(room);
        let operations: Vec<_> = operations.map(|declared| operation(declared, &schemas, count)).collect();
        room -= operations.len();
        if room == 0 {
            return Err(Unreadable::whole(format!("it is over the limit of {} operations", tidy::MOST_OPERATIONS)));
        }
        let documented =
            [&declared.documentation, &declarations.documentation].into_iter().find(|text| !text.is_empty());
        let service = Service {
            id: declared.name.clone(),
            name: declared.name.clone(),
            description: documented.cloned().unwrap_or_default(),
            kind: Some("soap".to_owned()),
            endpoint: declared.address.clone(),
            operations,
            ..Service::default()
        };
        reading.add(Position::Whole, service);
    }
    Ok(reading)
}

fn operation(declared: &DeclaredOperation, schemas: &Value, count: usize) -> Operation {
    let mut expander = Expander::new(schemas, count);
    Operation {
        name: declared.name.clone(),
        description: declared.documentation.clone(),
        inputs: expander.inputs(&declared.input, Some(Place::Body)),
        outputs: expander.outputs(&declared.output),
        ..Operation::default()
    }
}

impl Declarations {
    fn take(&mut self, root: Node, namespace: &str) {
        if root.tag_name().name() == "schema" {
            return schemas::take(root, namespace, &mut self.schemas);
        }
        self.name = self.name.take().or_else(|| root.attribute("name").map(str::to_owned));
        if self.documentation.is_empty() {
            self.documentation = documentation(root, prose::SERVICE);
        }
        for schema in children(root, "types").flat_map(|types| children(types, "schema")) {
            schemas::take(schema, schema.attribute("targetNamespace").unwrap_or(namespace), &mut self.schemas);
        }
        for (node, name) in root.children().filter_map(|node| Some((node, node.attribute("name")?))) {
            let key = format!("{{{namespace}}}{name}");
            match node.tag_name().name() {
                "message" => {
                    self.schemas.insert(format!("message {key}"), message(node, namespace));
                }
                "portType" | "interface" => {
                    let operations = children(node, "operation").filter_map(|node| declared_operation(node, namespace));
                    self.port_types.insert(key, operations.collect());
                }
                "binding" => self
                    .port_type_of_binding
                    .extend(qualified(node, "type", namespace).map(|port_type| (key, port_type))),
                "service" => self.services.push(declared_service(node, name, namespace)),
                _ => {}
            }
        }
    }

    fn port_types_of<'a>(&'a self, service: &'a DeclaredService) -> impl Iterator<Item = &'a String> {
        service.bindings.iter().filter_map(|binding| self.port_type_of_binding.get(binding)).chain(&service.interface)
    }
}

/// A message's parts as the fields of an object. A lone element is the wrapper around the real fields.
fn message(node: Node, namespace: &str) -> Value {
    let schema = |part: Node| {
        schemas::reference(part, "element", "element", namespace)
            .or_else(|| schemas::reference(part, "type", "type", namespace))
    };
    let parts: Vec<_> = children(node, "part").filter_map(|part| Some((part, part.attribute("name")?))).collect();
    match parts.as_slice() {
        [(part, _)] if part.has_attribute("element") => schema(*part).unwrap_or_default(),
        _ => {
            let properties: Map<_, _> =
                parts.iter().map(|(part, name)| ((*name).to_owned(), schema(*part).unwrap_or_default())).collect();
            json!({"required": properties.keys().collect_vec(), "properties": properties})
        }
    }
}

fn declared_operation(node: Node, namespace: &str) -> Option<DeclaredOperation> {
    let content = |direction| {
        let node = children(node, direction).next()?;
        schemas::reference(node, "message", "message", namespace)
            .or_else(|| schemas::reference(node, "element", "element", namespace))
    };
    Some(DeclaredOperation {
        name: node.attribute("name")?.to_owned(),
        documentation: documentation(node, prose::OPERATION),
        input: content("input").unwrap_or_default(),
        output: content("output").unwrap_or_default(),
    })
}

fn declared_service(node: Node, name: &str, namespace: &str) -> DeclaredService {
    let address = |node: Node| node.attribute("location").or(node.attribute("address")).map(str::to_owned);
    DeclaredService {
        name: name.to_owned(),
        documentation: documentation(node, prose::SERVICE),
        bindings: children(node, "port").filter_map(|port| qualified(port, "binding", namespace)).collect(),
        interface: qualified(node, "interface", namespace),
        address: node.descendants().find_map(address),
    }
}

fn children<'a, 'input>(node: Node<'a, 'input>, name: &'static str) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

/// The qualified name in an attribute. One that states no namespace is taken to be in `own`.
fn qualified(node: Node, attribute: &str, own: &str) -> Option<String> {
    let value = node.attribute(attribute)?.trim();
    let (prefix, local) = value.split_once(':').map_or((None, value), |(prefix, local)| (Some(prefix), local));
    let namespace = node.lookup_namespace_uri(prefix).filter(|namespace| !files::WSDL_NAMESPACES.contains(namespace));
    Some(format!("{{{}}}{local}", namespace.unwrap_or(own)))
}

fn documentation(node: Node, most: usize) -> String {
    let notes = children(node, "documentation")
        .chain(children(node, "annotation").flat_map(|notes| children(notes, "documentation")));
    prose::plain(
        &notes.flat_map(|note| note.descendants()).filter(Node::is_text).filter_map(|text| text.text()).join(" "),
        most,
    )
}
