//! Ordering questions, in a dialog and as suggestions.

use serde::{Deserialize, Serialize};
use signpost_catalog::{Scope, Slot};
use signpost_ontology::{Ontology, Topic, TopicIndex};

use crate::Asking;
use crate::features::{Feature, OWN_SMOOTHING, Row, add_crowd, add_habits, as_list, quality_of_service, share};
use crate::graph::Vertex;
use crate::history::Past;
use crate::numbers::leaders;
use crate::ranking::Ranker;

/// How many of a topic's services its quality of service is taken from.
const QUALITY_SAMPLE: usize = 8;

/// What a dialog's belief says about a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// The expected information gain, in bits.
    pub gain: f32,
    /// The belief that the answer is yes.
    pub mass: f32,
    /// The mean search score of the topic's services, in nats.
    pub score: f32,
}

/// A question that could be asked.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    pub topic: &'a Topic,
    pub facts: Facts,
}

/// The turns of a dialog that led to a choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    pub turns: Vec<Exchange>,
}

/// The questions of one turn and the answers to them, by topic id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub offered: Vec<(String, Facts)>,
    pub yes: Vec<String>,
    pub no: Vec<String>,
}

impl Trail {
    /// The topics that the user said yes to, in order.
    pub fn accepted(&self) -> impl Iterator<Item = &str> {
        self.turns.iter().flat_map(|turn| &turn.yes).map(String::as_str)
    }
}

/// A set of questions with their features.
pub struct Questions<'a> {
    topics: Vec<&'a Topic>,
    pub(crate) rows: Vec<Row>,
    /// Whether the user has picked a service under any of them.
    pub familiar: bool,
}

impl<'a> Questions<'a> {
    /// The children of a topic, or the top-level topics, leaving out those that lead to no service within reach.
    pub fn below(asking: &Asking<'a>, parent: Option<TopicIndex>) -> Self {
        Self::describe(asking, &asking.past(), parent, &children(asking.ontology, asking.scope, parent), false)
    }

    /// The questions that a dialog found necessary. `after` is the topic that the user last said yes to.
    pub fn in_dialog(asking: &Asking<'a>, after: Option<TopicIndex>, candidates: &[Candidate<'a>]) -> Self {
        Self::describe(asking, &asking.past(), after, candidates, true)
    }

    /// Their positions, best first. Ties go by id, so the order given does not matter.
    pub fn order(&self, ranker: &Ranker) -> Vec<usize> {
        let scores = ranker.scores(&as_list(&self.rows));
        let keys = self.topics.iter().enumerate().map(|(at, topic)| (&topic.id, at));
        leaders(keys.zip(scores), self.topics.len()).map(|(_, at)| at).collect()
    }

    /// The topic at a position.
    pub fn topic(&self, at: usize) -> &'a Topic {
        self.topics[at]
    }

    pub(crate) fn describe(
        asking: &Asking<'a>,
        past: &Past,
        after: Option<TopicIndex>,
        candidates: &[Candidate<'a>],
        in_dialog: bool,
    ) -> Self {
        let topics: Vec<_> = candidates.iter().map(|candidate| candidate.topic).collect();
        let best_score = candidates.iter().map(|candidate| candidate.facts.score).fold(f32::MIN, f32::max);
        let mut rows = vec![Row::default(); candidates.len()];
        let mut places = vec![None; asking.ontology.len()];
        for (at, (row, Candidate { topic, facts })) in rows.iter_mut().zip(candidates).enumerate() {
            row[Feature::InformationGain] = facts.gain.max(0.0);
            row[Feature::BeliefMass] = facts.mass.max(0.0);
            row[Feature::FunctionalScore] = (facts.score - best_score).exp().max(0.0);
            row[Feature::QualityOfService] = quality(asking, topic);
            if let Some(index) = asking.ontology.find(&topic.id) {
                places[index as usize] = Some((at as u32, topic.belonging()));
            }
        }
        let holders = |slot: Slot| {
            let topics = if asking.scope.allows(slot) { asking.ontology.topics_of(slot) } else { &[] };
            topics.iter().filter_map(|(topic, fit)| {
                places[*topic as usize].filter(|(_, least)| fit >= least).map(|(at, _)| at as usize)
            })
        };
        let mut settings = past.settings();
        // A dialog has the user's own words to go on, so other people's hours and places do not move it.
        if in_dialog {
            settings[1..].fill(None);
        }
        add_crowd(&mut rows, &asking.history.crowd, settings, holders);
        let prior = if in_dialog { Feature::BeliefMass } else { Feature::ServiceUsage };
        let familiar = add_habits(&mut rows, past, prior, holders);

        let from = after.map_or(Vertex::START, |topic| Vertex::of(&asking.ontology.topic(topic).id));
        let own = past.passes_from(from);
        let vertices: Vec<_> = topics.iter().map(|topic| Vertex::of(&topic.id)).collect();
        let passes = vertices.iter().map(|to| asking.history.graph.passes_between(from, *to));
        set_edges(&mut rows, Feature::CrowdEdge, Feature::ServiceUsage, passes);
        let passes = vertices.iter().map(|to| own.get(to).copied().unwrap_or(0));
        set_edges(&mut rows, Feature::Edge, Feature::VertexPasses, passes);
        Self { topics, rows, familiar }
    }
}

/// Outside a dialog the belief is even over the services, so a topic's mass is its share of them.
pub(crate) fn children<'a>(ontology: &'a Ontology, scope: &Scope, parent: Option<TopicIndex>) -> Vec<Candidate<'a>> {
    let topics = parent.map_or_else(|| ontology.top_level(), |parent| ontology.children(parent).collect());
    let size = |topic: TopicIndex| ontology.topic(topic).slots().filter(|slot| scope.allows(*slot)).count();
    let sizes: Vec<_> = topics.into_iter().map(|topic| (topic, size(topic))).filter(|(_, size)| *size > 0).collect();
    let total: usize = sizes.iter().map(|(_, size)| size).sum();
    let facts = |size: usize| Facts { mass: size as f32 / total as f32, ..Facts::default() };
    sizes.into_iter().map(|(topic, size)| Candidate { topic: ontology.topic(topic), facts: facts(size) }).collect()
}

fn set_edges(rows: &mut [Row], feature: Feature, prior: Feature, passes: impl Iterator<Item = u32> + Clone) {
    let total = passes.clone().sum::<u32>() as f32;
    for (row, passes) in rows.iter_mut().zip(passes) {
        row[feature] = share(passes as f32, total, row[prior], OWN_SMOOTHING);
    }
}

fn quality(asking: &Asking, topic: &Topic) -> f32 {
    let entries = topic.slots().filter(|slot| asking.scope.allows(*slot)).filter_map(|slot| asking.catalog.get(slot));
    let scores: Vec<f32> = entries.take(QUALITY_SAMPLE).map(|entry| quality_of_service(&entry.service)).collect();
    scores.iter().sum::<f32>() / scores.len().max(1) as f32
}
