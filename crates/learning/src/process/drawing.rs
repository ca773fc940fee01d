//! The process model as a graph to draw. Actions are named after services, never after anything a user typed.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use signpost_catalog::{Catalog, Slot};
use utoipa::ToSchema;

use super::ProcessModel;
use crate::history::kind_name;

const NO_SERVICES: &str = "Deleted services";
const NAMES_PER_LABEL: usize = 2;
const EDGES_PER_ACTION: usize = 4;

/// The actions that events fall into, and the likeliest transitions from each.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct ProcessDrawing {
    pub nodes: Vec<ActionNode>,
    pub edges: Vec<ActionEdge>,
}

/// An action.
#[derive(Debug, Serialize, ToSchema)]
pub struct ActionNode {
    pub id: String,
    #[schema(example = "Coffee Shop, Bakery")]
    pub label: String,
    /// How many of the training events took it.
    pub events: u32,
}

/// One action following another within a run of activity.
#[derive(Debug, Serialize, ToSchema)]
pub struct ActionEdge {
    pub from: String,
    pub to: String,
    /// Laplace-smoothed.
    pub probability: f32,
    pub count: u32,
}

impl ProcessModel {
    /// The model, with actions named from the catalog as it is now.
    pub fn draw(&self, catalog: &Catalog) -> ProcessDrawing {
        let mut drawing = ProcessDrawing::default();
        for (action, label) in labels(catalog, &self.examples).into_iter().enumerate() {
            let events = self.transitions.iter().map(|row| row[action]).sum::<f32>().round() as u32;
            drawing.nodes.push(ActionNode { id: id(action), label, events });
            let edges = self.chances_after(action).zip(&self.transitions[action]).enumerate().map(
                |(to, (probability, count))| ActionEdge {
                    from: id(action),
                    to: id(to),
                    probability,
                    count: count.round() as u32,
                },
            );
            let seen = edges.filter(|edge| edge.count > 0);
            drawing.edges.extend(seen.k_largest_by_key(EDGES_PER_ACTION, |edge| edge.count));
        }
        drawing
    }
}

fn id(action: usize) -> String {
    format!("action-{}", action + 1)
}

/// The kinds of service that most often took each action. Actions that would share a label are numbered.
fn labels(catalog: &Catalog, examples: &[Vec<Slot>]) -> Vec<String> {
    let mut namesakes = FxHashMap::<String, usize>::default();
    let label = |examples: &Vec<Slot>| {
        let names = examples.iter().filter_map(|slot| catalog.get(*slot)).map(|entry| kind_name(&entry.service));
        let label = names.unique().take(NAMES_PER_LABEL).join(", ");
        let label = if label.is_empty() { NO_SERVICES.to_owned() } else { label };
        match *namesakes.entry(label.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => label,
            number => format!("{label} ({number})"),
        }
    };
    examples.iter().map(label).collect()
}

#[cfg(test)]
mod tests {
    use signpost_catalog::Service;

    use super::*;

    #[test]
    fn every_action_has_a_label_of_its_own() {
        let cafe = |id: &str| Service { id: id.into(), categories: vec!["Food > Café".into()], ..Service::default() };
        let found = labels(&Catalog::of(["corner", "station"].map(cafe)), &[vec![0], vec![1], vec![7]]);
        assert_eq!(found, ["Café", "Café (2)", "Deleted services"]);
    }
}
