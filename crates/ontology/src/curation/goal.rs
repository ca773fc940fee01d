//! One goal's ontology, and how it joins another graph.

use petgraph::graphmap::DiGraphMap;
use signpost_language::words;

use super::{Wordings, absorb, extend_distinct};
use crate::{Draft, Fit, Member, Ontology, Origin, Topic};

/// The most topics in one goal's ontology.
pub(crate) const MOST_TOPICS: usize = 10_000;

/// How people go about one goal: the topics that sites offer for it, or that an operator wrote down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GoalOntology {
    pub goal: String,
    /// Other ways to state the goal, which help it to be recognised.
    pub phrasings: Vec<String>,
    pub draft: Draft,
}

impl GoalOntology {
    /// The id that a goal gives: `Buy clothes online!` gives `buy-clothes-online`.
    pub fn id_of(goal: &str) -> String {
        words::split(&goal.to_lowercase()).join("-")
    }

    /// Adds the goals' topics to `draft`. One that is already there under any wording is enriched and never moved.
    pub fn join_all<'a>(goals: impl IntoIterator<Item = &'a Self>, draft: &mut Draft) {
        let mut goals = goals.into_iter().peekable();
        if goals.peek().is_none() {
            return;
        }
        let wordings = Wordings::of(draft);
        for goal in goals {
            let first_new = draft.topics.len();
            let places: Vec<usize> =
                goal.draft.topics.values().map(|topic| goal.place(topic, draft, &wordings)).collect();
            let links = goal.draft.links.iter().filter_map(|(parent, child)| {
                Some((goal.draft.topics.get_index_of(parent)?, goal.draft.topics.get_index_of(child)?))
            });
            let graph: DiGraphMap<usize, ()> = links.collect();
            for (parent, child, ()) in graph.all_edges().filter(|(_, child, ())| places[*child] >= first_new) {
                let ids = [parent, child].map(|at| draft.topics[places[at]].id.clone());
                draft.links.insert(ids.into());
            }
            lead_through_children(&graph, &places, draft);
        }
    }

    /// The position in `draft` of the topic that now stands for `topic`.
    fn place(&self, topic: &Topic, draft: &mut Draft, wordings: &Wordings) -> usize {
        let known = wordings.find(&topic.label).or_else(|| draft.topics.get_index_of(&topic.id));
        let known = known.or_else(|| topic.synonyms.iter().find_map(|synonym| wordings.find(synonym)));
        let at = known.unwrap_or_else(|| draft.topics.insert_full(topic.id.clone(), topic.clone()).0);
        let joined = &mut draft.topics[at];
        absorb(joined, topic);
        extend_distinct(&mut joined.goals, std::slice::from_ref(&self.goal));
        if joined.origin != Origin::Category {
            joined.add_members(topic.members.iter().copied());
        }
        if let Some(question) = topic.own_question() {
            joined.question = question.to_owned();
        }
        at
    }
}

/// A heading such as "Ways to travel" names no service, so it leads wherever the topics below it do.
fn lead_through_children(graph: &DiGraphMap<usize, ()>, places: &[usize], draft: &mut Draft) {
    for parent in petgraph::algo::toposort(graph, None).unwrap_or_default().into_iter().rev() {
        let heading = &draft.topics[places[parent]];
        if heading.origin == Origin::Site && heading.slots().next().is_none() {
            let slots = graph.neighbors(parent).flat_map(|child| draft.topics[places[child]].slots());
            let members: Vec<_> = slots.map(|slot| Member { slot, fit: Fit::Stated }).collect();
            draft.topics[places[parent]].add_members(members);
        }
    }
}

impl Topic {
    /// The question, if somebody worded it and it is not just the one that the label gives.
    pub(crate) fn own_question(&self) -> Option<&str> {
        Some(self.question.as_str()).filter(|question| *question != Self::new(&self.label, self.origin).question)
    }
}

impl Draft {
    /// Removes and returns each link that closes a cycle with those before it.
    pub(crate) fn break_cycles(&mut self) -> Vec<(String, String)> {
        let graph = Ontology::new(self.clone());
        let kept = |(parent, child): &(String, String)| {
            graph
                .find(parent)
                .zip(graph.find(child))
                .is_some_and(|(parent, child)| graph.parents(child).any(|above| above == parent))
        };
        let (links, broken): (Vec<_>, _) = self.links.drain(..).partition(kept);
        self.links.extend(links);
        broken
    }
}
