//! A `dot` graph, for drawing.

use itertools::Itertools;

use crate::Ontology;

pub(super) fn write(goal: &str, graph: &Ontology) -> String {
    let nodes = graph.topics().map(|(index, topic)| {
        let label = match topic.sources.len() {
            0 | 1 => quoted(&topic.label),
            sites => quoted(&format!("{} ({sites} sites)", topic.label)),
        };
        format!("    t{index} [label={label}];\n")
    });
    let links =
        graph.topics().flat_map(|(parent, _)| graph.children(parent).sorted().map(move |child| (parent, child)));
    let edges = links.map(|(parent, child)| format!("    t{parent} -> t{child};\n"));
    let roots = graph.roots().map(|root| format!("    goal -> t{root};\n"));
    let body = nodes.chain(roots).chain(edges).join("");
    let style = "    rankdir=LR;\n    node [shape=box, style=rounded];\n";
    format!("digraph ontology {{\n{style}    goal [label={}, style=bold];\n{body}}}\n", quoted(goal))
}

/// In a label `dot` reads both backslash escapes and HTML entities.
fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
    )
}
