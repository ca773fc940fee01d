//! The files of one description: its imports and includes, each read once.

use std::collections::VecDeque;

use roxmltree::{Document, Node};
use rustc_hash::FxHashSet;

use super::children;
use crate::formats::input::resolve;
use crate::formats::{Input, Position, Reading, Unreadable, stem_and_extension};

pub(super) const WSDL_NAMESPACES: [&str; 2] = ["http://schemas.xmlsoap.org/wsdl/", "http://www.w3.org/ns/wsdl"];
/// Their schemas say nothing about a service, and are seldom saved with it.
const STANDARD_PREFIXES: [&str; 2] = ["http://www.w3.org/", "http://schemas.xmlsoap.org/"];

/// An import or an include.
struct Wanted {
    from: String,
    line: usize,
    location: String,
    namespace: String,
    is_schema: bool,
}

/// Hands over the root element of the description and of each file that it leads to, with its target namespace.
pub(super) fn each_root(
    text: &str,
    input: &Input,
    reading: &mut Reading,
    mut take: impl FnMut(Node, &str),
) -> Result<(), Unreadable> {
    let document = parse(text)?;
    let root = document.root_element();
    if !matches!(root.tag_name().name(), "definitions" | "description")
        || !root.tag_name().namespace().is_some_and(|name| name.contains("wsdl"))
    {
        return Err(Unreadable::UnknownFormat);
    }
    let mut visit = |root: Node, file: &str, inherited: &str| {
        let namespace = root.attribute("targetNamespace").unwrap_or(inherited);
        take(root, namespace);
        wanted(root, file, namespace)
    };
    let mut waiting = VecDeque::from(visit(root, input.path, ""));
    let (mut seen, mut bytes) = (FxHashSet::from_iter([input.path.to_owned()]), 0);
    while let Some(import) = waiting.pop_front() {
        let read = |file: &String| {
            let text = input.part_text(file, &mut bytes)?;
            let document = parse(&text).map_err(|error| error.to_string())?;
            waiting.extend(visit(document.root_element(), file, &import.namespace));
            reading.parts.push(file.clone());
            Ok(())
        };
        let outcome = locate(&import, input)
            .and_then(|files| files.iter().filter(|file| seen.insert((*file).clone())).try_for_each(read));
        if let Err(reason) = outcome
            && !STANDARD_PREFIXES.iter().any(|prefix| import.namespace.starts_with(prefix))
        {
            let line = Position::Line(import.line);
            let position = if import.from == input.path { line } else { Position::Named(import.from).within(line) };
            reading.warn_once(&position, format!("{} was not read: {reason}", import.location));
        }
    }
    Ok(())
}

fn parse(text: &str) -> Result<Document<'_>, Unreadable> {
    Document::parse(text.trim_start()).map_err(|error| match error {
        roxmltree::Error::DtdDetected if text.to_lowercase().contains("<!doctype html") => Unreadable::UnknownFormat,
        roxmltree::Error::DtdDetected => {
            Unreadable::whole("XML with a DTD is refused, since its entities could expand without bound")
        }
        error => Unreadable::at(Position::Line(error.pos().row as usize), format!("not valid XML: {error}")),
    })
}

fn wanted(root: Node, file: &str, own_namespace: &str) -> Vec<Wanted> {
    let types = || children(root, "types");
    let holders = [root].into_iter().chain(types()).chain(types().flat_map(|types| children(types, "schema")));
    let imports = holders
        .flat_map(|holder| holder.children())
        .filter(|node| matches!(node.tag_name().name(), "import" | "include" | "redefine"));
    let newlines: Vec<usize> = root.document().input_text().match_indices('\n').map(|(at, _)| at).collect();
    let wanted = |node: Node| {
        let namespace = node.attribute("namespace").or_else(|| node.parent()?.attribute("targetNamespace"));
        Some(Wanted {
            from: file.to_owned(),
            line: 1 + newlines.partition_point(|at| *at < node.range().start),
            location: node.attribute("location").or(node.attribute("schemaLocation"))?.to_owned(),
            namespace: namespace.unwrap_or(own_namespace).to_owned(),
            is_schema: node.has_attribute("schemaLocation"),
        })
    };
    imports.filter_map(wanted).collect()
}

/// The file at the import's location, or else the siblings that declare its namespace.
fn locate(import: &Wanted, input: &Input) -> Result<Vec<String>, String> {
    let exact = resolve(&import.from, &import.location);
    let is_there = |file: &String| input.siblings(file).iter().any(|sibling| sibling.path == *file);
    if input.saved_set.is_none() || exact.as_ref().is_ok_and(is_there) {
        return exact.map(|file| vec![file]);
    }
    let siblings = input.siblings(&import.from);
    let name = import.location.rsplit('/').next().unwrap_or_default();
    let is_named = |path: &str| path.rsplit('/').next() == Some(name);
    let declaring: Vec<_> = siblings
        .iter()
        .filter(|sibling| sibling.namespace.as_ref() == Some(&import.namespace) && sibling.path != import.from)
        .collect();
    let named = declaring.iter().find(|sibling| is_named(&sibling.path));
    // Unrelated services often share a toolkit's default namespace, so one that is whole in itself is not taken in.
    let fitting = declaring.iter().filter(|sibling| match import.is_schema {
        true => stem_and_extension(&sibling.path).1 != "wsdl",
        false => stem_and_extension(&sibling.path).1 != "xsd" && !declares_service(&sibling.path, input),
    });
    let files: Vec<_> = named
        .map_or_else(|| fitting.collect(), |named| vec![named])
        .iter()
        .map(|sibling| sibling.path.clone())
        .collect();
    match exact {
        _ if !files.is_empty() || declaring.iter().any(|sibling| sibling.path == input.path) => Ok(files),
        Err(reason) if !import.location.contains(':') => Err(reason),
        _ => {
            Err(format!("no file saved beside it declares the namespace {}, and nothing is fetched", import.namespace))
        }
    }
}

fn declares_service(file: &str, input: &Input) -> bool {
    let text = input.saved_text(file).unwrap_or_default();
    parse(&text).is_ok_and(|document| children(document.root_element(), "service").next().is_some())
}
