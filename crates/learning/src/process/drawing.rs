//! The process model as a graph to draw. Actions are named after services, never after anything a user typed.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use signpost_catalog::{Catalog, Slot};
use utoipa::ToSchema;

use super::ProcessModel;

const EXAMPLES_KEPT: usize = 12;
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
        for (action, examples) in self.examples.iter().enumerate() {
            let events = self.transitions.iter().map(|row| row[action]).sum::<f32>().round() as u32;
            drawing.nodes.push(ActionNode { id: id(action), label: label(catalog, examples), events });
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

pub(super) fn commonest(counts: FxHashMap<Slot, u32>) -> Vec<Slot> {
    counts
        .into_iter()
        .map(|(slot, count)| (Reverse(count), slot))
        .k_smallest(EXAMPLES_KEPT)
        .map(|(_, slot)| slot)
        .collect()
}

fn id(action: usize) -> String {
    format!("action-{}", action + 1)
}

fn label(catalog: &Catalog, examples: &[Slot]) -> String {
    let services = examples.iter().filter_map(|slot| catalog.get(*slot)).map(|entry| &entry.service);
    let names = services
        .map(|service| service.category_paths().next().and_then(|mut steps| steps.pop()).unwrap_or(&service.name));
    names.unique().take(NAMES_PER_LABEL).join(", ")
}
