//! SKOS in Turtle, for thesaurus and knowledge-graph tools.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::curation::GoalOntology;
use crate::{Ontology, TopicIndex};

const PREFIXES: &str =
    "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n@prefix dct: <http://purl.org/dc/terms/> .\n";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'/');

pub(super) fn write(ontology: &GoalOntology, graph: &Ontology) -> String {
    let name = |kind: &str, id: &str| format!("<urn:signpost:{kind}:{}>", utf8_percent_encode(id, ESCAPED));
    let concept = |index: TopicIndex| name("topic", &graph.topic(index).id);
    let scheme = name("ontology", &GoalOntology::id_of(&ontology.goal));
    let heading = [
        ("skos:prefLabel", vec![quoted(&ontology.goal)]),
        ("skos:altLabel", ontology.phrasings.iter().map(|phrasing| quoted(phrasing)).collect()),
        ("skos:hasTopConcept", graph.roots().map(concept).collect()),
    ];
    let concepts = graph.topics().map(|(index, topic)| {
        let fields = topic.fields.iter().map(|field| match field.choices.as_slice() {
            [] => quoted(&format!("Needs: {}", field.caption)),
            choices => quoted(&format!("Needs: {} ({})", field.caption, choices.join(", "))),
        });
        // SKOS forbids an alternative label that repeats the preferred one.
        let synonyms = topic.wordings().unique().skip(1);
        let properties = [
            ("skos:inScheme", vec![scheme.clone()]),
            ("skos:prefLabel", vec![quoted(&topic.label)]),
            ("skos:altLabel", synonyms.map(quoted).collect()),
            ("skos:broader", graph.parents(index).sorted().map(concept).collect()),
            ("skos:narrower", graph.children(index).sorted().map(concept).collect()),
            ("skos:note", vec![quoted(&topic.question)]),
            ("skos:scopeNote", fields.collect()),
            ("dct:source", topic.sources.iter().map(|source| quoted(source)).collect()),
        ];
        statement(&concept(index), "skos:Concept", &properties)
    });
    [PREFIXES.to_owned(), statement(&scheme, "skos:ConceptScheme", &heading)].into_iter().chain(concepts).join("\n")
}

fn statement(subject: &str, class: &str, properties: &[(&str, Vec<String>)]) -> String {
    let given = properties.iter().filter(|(_, values)| !values.is_empty());
    let lines = given.map(|(property, values)| format!(" ;\n    {property} {}", values.join(", "))).join("");
    format!("{subject} a {class}{lines} .\n")
}

/// A string literal. JSON's escapes are all valid in Turtle.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
