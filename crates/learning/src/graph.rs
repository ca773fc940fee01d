//! The Logical Graph: questions as vertices, and the transitions between them as edges that remember their contexts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use signpost_ontology::Ontology;
use utoipa::ToSchema;
use xxhash_rust::xxh3::xxh3_64;

use crate::history::{CIRCUMSTANCES, Pick};

const DAMPING: f64 = 0.85;
const PAGE_RANK_ROUNDS: usize = 50;
const START_ID: &str = "start";

/// A question, known by a hash of its topic's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Vertex(u64);

impl Vertex {
    /// Where every path begins.
    pub const START: Self = Self(0);

    pub fn of(topic: &str) -> Self {
        Self(xxh3_64(topic.as_bytes()))
    }
}

#[derive(Clone, Copy, Default)]
struct Transition {
    passes: u32,
    circumstances: [u32; CIRCUMSTANCES.len()],
}

/// The paths that users took through the questions. It has no cycle.
#[derive(Default)]
pub struct LogicalGraph {
    transitions: DiGraphMap<Vertex, Transition, FxBuildHasher>,
    passes: FxHashMap<Vertex, u32>,
}

impl LogicalGraph {
    /// Counts a pick's path. A transition that would close a cycle is left out, though its vertex is still passed.
    pub(crate) fn add(&mut self, pick: &Pick) {
        let mut from = self.transitions.add_node(Vertex::START);
        *self.passes.entry(from).or_default() += 1;
        for &to in pick.path.iter() {
            *self.passes.entry(to).or_default() += 1;
            if !self.transitions.contains_edge(from, to) {
                self.transitions.add_node(to);
                if !has_path_connecting(&self.transitions, to, from, None) {
                    self.transitions.add_edge(from, to, Transition::default());
                }
            }
            if let Some(transition) = self.transitions.edge_weight_mut(from, to) {
                transition.passes += 1;
                for (count, holds) in transition.circumstances.iter_mut().zip(pick.situation.circumstances()) {
                    *count += u32::from(holds);
                }
            }
            from = to;
        }
    }

    /// How often one question led to another.
    pub(crate) fn passes_between(&self, from: Vertex, to: Vertex) -> u32 {
        self.transitions.edge_weight(from, to).map_or(0, |transition| transition.passes)
    }

    /// PageRank, with each transition weighted by its passes.
    pub(crate) fn page_rank(&self) -> FxHashMap<Vertex, f64> {
        let evenly = |rank: f64| self.transitions.nodes().map(|vertex| (vertex, rank)).collect::<FxHashMap<_, _>>();
        let mut leaving = evenly(0.0);
        for (from, _, transition) in self.transitions.all_edges() {
            *leaving.entry(from).or_default() += f64::from(transition.passes);
        }
        (0..PAGE_RANK_ROUNDS).fold(evenly(1.0), |ranks, _| {
            let mut next = evenly(1.0 - DAMPING);
            for (from, to, transition) in self.transitions.all_edges() {
                *next.entry(to).or_default() += DAMPING * ranks[&from] * f64::from(transition.passes) / leaving[&from];
            }
            next
        })
    }

    /// The `most` busiest vertices whose topics still exist, and the transitions among them.
    pub fn draw(&self, ontology: &Ontology, most: usize) -> LogicalGraphDrawing {
        let topics =
            ontology.topics().map(|(_, topic)| (Vertex::of(&topic.id), topic.id.as_str(), topic.label.as_str()));
        let mut shown: Vec<_> = std::iter::once((Vertex::START, START_ID, "Start"))
            .chain(topics)
            .filter_map(|(vertex, id, label)| {
                let passes = *self.passes.get(&vertex)?;
                Some((vertex, QuestionNode { id: id.to_owned(), label: label.to_owned(), passes }))
            })
            .collect();
        shown.sort_by_key(|(_, node)| Reverse(node.passes));
        shown.truncate(most);
        let ids: FxHashMap<_, _> = shown.iter().map(|(vertex, node)| (*vertex, &node.id)).collect();
        let edges = self.transitions.all_edges().filter_map(|(from, to, transition)| {
            let counts = CIRCUMSTANCES.into_iter().zip(transition.circumstances).filter(|(_, count)| *count > 0);
            let (from, to) = ((*ids.get(&from)?).clone(), (*ids.get(&to)?).clone());
            Some(QuestionEdge { from, to, passes: transition.passes, contexts: counts.collect() })
        });
        LogicalGraphDrawing { edges: edges.collect(), nodes: shown.into_iter().map(|(_, node)| node).collect() }
    }
}

/// A Logical Graph, ready to draw. Paths begin at the node `start`.
#[derive(Debug, Serialize, ToSchema)]
pub struct LogicalGraphDrawing {
    pub nodes: Vec<QuestionNode>,
    pub edges: Vec<QuestionEdge>,
}

/// A question, and how often users passed it.
#[derive(Debug, Serialize, ToSchema)]
pub struct QuestionNode {
    pub id: String,
    pub label: String,
    pub passes: u32,
}

/// A transition from one question to another.
#[derive(Debug, Serialize, ToSchema)]
pub struct QuestionEdge {
    pub from: String,
    pub to: String,
    pub passes: u32,
    /// The passes in each context, such as `morning`, `weekend`, `home` or `mobile`.
    #[schema(value_type = BTreeMap<String, u32>)]
    pub contexts: BTreeMap<&'static str, u32>,
}
