//! The finished ontology: a directed acyclic graph of topics, indexed by id, wording and service.

use itertools::Itertools;
use petgraph::Direction;
use petgraph::algo::{DfsSpace, has_path_connecting};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use signpost_catalog::{Service, Slot};

use crate::vague::{is_catch_all, says_nothing};
use crate::{Draft, Fit, Origin, Topic, label_key, mined};

/// A topic's position in one [`Ontology`], dense from zero. It changes with the ontology, so store the id instead.
pub type TopicIndex = u32;

/// An immutable graph of topics, with edges from the broader to the narrower.
#[derive(Debug, Default)]
pub struct Ontology {
    graph: DiGraph<Topic, ()>,
    by_id: FxHashMap<String, TopicIndex>,
    by_wording: FxHashMap<String, Vec<TopicIndex>>,
    /// The [`label_key`] of each topic's label.
    keys: Vec<String>,
    askable: Vec<bool>,
    sizes: Vec<usize>,
    /// Each service's topics, one service after another. `starts` says where each begins.
    memberships: Vec<(TopicIndex, Fit)>,
    starts: Vec<usize>,
}

impl Ontology {
    /// Indexes a draft. Of the links that form a cycle, the last is dropped.
    pub fn new(draft: Draft) -> Self {
        let mut ontology = Self::default();
        for (index, topic) in (0..).zip(draft.topics.into_values()) {
            ontology.by_id.insert(topic.id.clone(), index);
            for key in topic.wordings().map(label_key).filter(|key| !key.is_empty()).unique() {
                ontology.by_wording.entry(key).or_default().push(index);
            }
            ontology.keys.push(label_key(&topic.label));
            ontology.sizes.push(topic.members.iter().filter(|member| member.fit >= Fit::Stated).count());
            ontology.graph.add_node(topic);
        }
        let mut space = DfsSpace::new(&ontology.graph);
        for (parent, child) in &draft.links {
            let node = |id| ontology.by_id.get(id).copied().map(NodeIndex::from);
            if let (Some(parent), Some(child)) = (node(parent), node(child))
                && !has_path_connecting(&ontology.graph, child, parent, Some(&mut space))
            {
                ontology.graph.add_edge(parent, child, ());
            }
        }
        let is_askable = |(index, topic): (TopicIndex, &Topic)| {
            let is_root = ontology.parents(index).next().is_none();
            topic.origin != Origin::Category || !says_nothing(&topic.label) || !is_root && !is_catch_all(&topic.label)
        };
        ontology.askable = ontology.topics().map(is_askable).collect();
        ontology.index_memberships();
        ontology
    }

    fn index_memberships(&mut self) {
        let last = self.graph.node_weights().filter_map(|topic| topic.members.last()).map(|member| member.slot).max();
        let mut ends = vec![0; last.map_or(0, |slot| slot as usize + 2)];
        for member in self.graph.node_weights().flat_map(|topic| topic.members.iter()) {
            ends[member.slot as usize] += 1;
        }
        let mut total = 0;
        for end in &mut ends {
            total += *end;
            *end = total;
        }
        // Filling each service's run from the back leaves `ends` holding the starts.
        self.memberships = vec![(0, Fit::Implied); total];
        for node in self.graph.node_indices().rev() {
            for member in self.graph[node].members.iter() {
                ends[member.slot as usize] -= 1;
                self.memberships[ends[member.slot as usize]] = (node.index() as TopicIndex, member.fit);
            }
        }
        self.starts = ends;
    }

    /// How many topics there are.
    pub fn len(&self) -> usize {
        self.graph.node_count()
    }

    /// Roughly the share of the catalog that states a topic or is filed under it.
    pub fn breadth(&self, index: TopicIndex) -> f32 {
        self.sizes[index as usize] as f32 / self.starts.len().max(1) as f32
    }

    /// Whether there are no topics.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The topic at an index that this ontology gave.
    pub fn topic(&self, index: TopicIndex) -> &Topic {
        &self.graph[NodeIndex::from(index)]
    }

    /// Every topic, in index order.
    pub fn topics(&self) -> impl Iterator<Item = (TopicIndex, &Topic)> {
        (0..).zip(self.graph.node_weights())
    }

    /// The topic with this id. An id made from what is now only a synonym still finds its topic.
    pub fn find(&self, id: &str) -> Option<TopicIndex> {
        self.by_id.get(id).or_else(|| self.with_key(&label_key(id)).first()).copied()
    }

    /// The topics whose label or a synonym has this [`label_key`].
    pub fn with_key(&self, key: &str) -> &[TopicIndex] {
        self.by_wording.get(key).map_or(&[], Vec::as_slice)
    }

    /// The [`label_key`] of a topic's label: its stems, separated by spaces.
    pub fn key(&self, index: TopicIndex) -> &str {
        &self.keys[index as usize]
    }

    /// Whether a person could answer the topic's question. Nobody prefers "Other", or "Tools" of no particular trade.
    pub fn is_askable(&self, index: TopicIndex) -> bool {
        self.askable[index as usize]
    }

    /// The topics directly below one.
    pub fn children(&self, index: TopicIndex) -> impl Iterator<Item = TopicIndex> {
        self.neighbours(index, Direction::Outgoing)
    }

    /// The topics directly above one.
    pub fn parents(&self, index: TopicIndex) -> impl Iterator<Item = TopicIndex> {
        self.neighbours(index, Direction::Incoming)
    }

    fn neighbours(&self, index: TopicIndex, direction: Direction) -> impl Iterator<Item = TopicIndex> {
        self.graph.neighbors_directed(index.into(), direction).map(|node| node.index() as TopicIndex)
    }

    /// Every topic that has no parent.
    pub fn roots(&self) -> impl Iterator<Item = TopicIndex> {
        self.graph.externals(Direction::Incoming).map(|node| node.index() as TopicIndex)
    }

    /// The catalog's top-level categories, or the other roots if it declares none.
    pub fn top_level(&self) -> Vec<TopicIndex> {
        let roots = self.roots().filter(|root| self.topic(*root).origin != Origin::Site);
        let (declared, others): (Vec<_>, _) = roots.partition(|root| self.topic(*root).origin == Origin::Category);
        if declared.is_empty() { others } else { declared }
    }

    /// The topics that a service is about, in index order.
    pub fn topics_of(&self, slot: Slot) -> &[(TopicIndex, Fit)] {
        match self.starts.get(slot as usize..slot as usize + 2) {
            Some(&[start, end]) => &self.memberships[start..end],
            _ => &[],
        }
    }

    /// The topics on the way down to a service, broadest first: its first declared category, or else its broadest
    /// topic and then the broadest child at each step.
    pub fn path_to(&self, slot: Slot, service: &Service) -> Vec<TopicIndex> {
        let declared = service.category_paths().next().map(|steps| mined::category_ids(&steps)).unwrap_or_default();
        let mut path: Vec<_> = declared.iter().filter_map(|id| self.by_id.get(id).copied()).collect();
        if path.is_empty() {
            let stated = || self.topics_of(slot).iter().filter(|(_, fit)| *fit >= Fit::Stated).map(|(index, _)| *index);
            let below = |above: Option<TopicIndex>| {
                let follows = |index: &TopicIndex| above.is_none_or(|above| self.parents(*index).contains(&above));
                stated().filter(follows).max_by_key(|index| self.sizes[*index as usize])
            };
            path.extend(std::iter::successors(below(None), |above| below(Some(*above))));
        }
        path
    }
}
