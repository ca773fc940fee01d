//! What the person has said so far, and which questions that settles.

use rustc_hash::FxHashSet;
use signpost_catalog::Slot;
use signpost_language::words;
use signpost_ontology::{Fit, Ontology, Origin, TopicIndex};

use crate::named_topics;

/// The chance of a yes from someone whose service has each fit. None is 0 or 1, so a wrong answer can be outweighed.
const YES_IF_DECLARED: f32 = 0.87;
const YES_IF_STATED: f32 = 0.83;
const YES_IF_AKIN: f32 = 0.65;
const YES_IF_IMPLIED: f32 = 0.12;
const YES_IF_UNRELATED: f32 = 0.03;
/// People rarely confirm a topic by mistake when they brought it up themselves.
const VOLUNTEERED_IF_UNRELATED: f32 = 0.0001;

/// Stems that share a beginning this long count as one word, such as those of "finance" and "financial".
const SHARED_ROOT: usize = 5;

/// What was said to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Yes,
    /// A yes to a question that was offered because of the person's own words.
    Volunteered,
    No,
    Skip,
    /// Another topic on the same screen was taken. That is no refusal, since people take one of those that fit, so the
    /// question stays open.
    PassedOver,
}

impl Reply {
    /// Whether it is a yes of either kind.
    pub fn accepts(self) -> bool {
        matches!(self, Self::Yes | Self::Volunteered)
    }

    /// How many times likelier this reply is from someone who wants a member with `fit` than a non-member.
    pub fn odds(self, fit: Fit) -> f32 {
        let yes = chance_of_yes(Some(fit));
        match self {
            Self::Yes => yes / YES_IF_UNRELATED,
            Self::Volunteered => yes.powi(3) / VOLUNTEERED_IF_UNRELATED,
            Self::No => (1.0 - yes) / (1.0 - YES_IF_UNRELATED),
            Self::Skip => 1.0,
            Self::PassedOver => (1.0 + YES_IF_UNRELATED) / (1.0 + yes),
        }
    }
}

pub(crate) fn chance_of_yes(fit: Option<Fit>) -> f32 {
    match fit {
        Some(Fit::Declared) => YES_IF_DECLARED,
        Some(Fit::Stated) => YES_IF_STATED,
        Some(Fit::Akin) => YES_IF_AKIN,
        Some(Fit::Implied) => YES_IF_IMPLIED,
        None => YES_IF_UNRELATED,
    }
}

/// Everything that a person has said in one dialog, in terms of one ontology.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub(crate) replies: Vec<(TopicIndex, Reply)>,
    pub(crate) rejected: Vec<Slot>,
    /// The stems of what they want.
    wanted: FxHashSet<String>,
    /// The stems of each thing that they do not want.
    refused: Vec<String>,
    settled: FxHashSet<TopicIndex>,
}

impl Answers {
    /// Notes the person's own words, so that no question repeats them.
    pub fn say(&mut self, ontology: &Ontology, text: &str) {
        self.wanted.extend(words::terms(text).into_iter().chain(words::terms(&text.to_lowercase())));
        named_topics(ontology, text).iter().for_each(|named| self.want(ontology, named.topic));
    }

    /// Notes something that the goal rules out, so that no kind of it is offered.
    pub fn exclude(&mut self, text: &str) {
        self.refused.push(signpost_ontology::label_key(text));
    }

    /// Notes the reply to a question. It replaces an earlier reply to the same one.
    pub fn reply(&mut self, ontology: &Ontology, topic: TopicIndex, reply: Reply) {
        self.replies.retain(|(earlier, _)| *earlier != topic);
        self.replies.push((topic, reply));
        if reply != Reply::PassedOver {
            self.settled.extend(ontology.with_key(ontology.key(topic)).iter().chain([&topic]));
        }
        match reply {
            Reply::Yes | Reply::Volunteered => self.want(ontology, topic),
            Reply::No => {
                self.refused.push(ontology.key(topic).to_owned());
                self.settle_kin(topic, &|parent| {
                    ontology.children(parent).filter(|child| is_kind(ontology, *child)).collect()
                });
            }
            Reply::Skip | Reply::PassedOver => {}
        }
    }

    /// Notes services that are not the wanted one.
    pub fn reject(&mut self, slots: impl IntoIterator<Item = Slot>) {
        self.rejected.extend(slots);
    }

    /// Whether a topic has had a yes.
    pub fn accepts(&self, topic: TopicIndex) -> bool {
        self.replies.iter().any(|(answered, reply)| *answered == topic && reply.accepts())
    }

    /// Whether asking about a topic would repeat the goal or an answer, or follow from one.
    pub fn settles(&self, ontology: &Ontology, topic: TopicIndex) -> bool {
        let stems = || ontology.key(topic).split(' ');
        let is_wanted = |stem: &str| self.wanted.iter().any(|wanted| same_root(wanted, stem));
        let is_part = |refused: &String| refused.split(' ').all(|part| stems().any(|stem| same_root(stem, part)));
        self.settled.contains(&topic) || stems().all(is_wanted) || self.refused.iter().any(is_part)
    }

    fn want(&mut self, ontology: &Ontology, topic: TopicIndex) {
        self.wanted.extend(ontology.key(topic).split(' ').map(str::to_owned));
        self.settled.insert(topic);
        self.settle_kin(topic, &|child| ontology.parents(child).filter(|_| is_kind(ontology, child)).collect());
    }

    fn settle_kin(&mut self, topic: TopicIndex, next: &dyn Fn(TopicIndex) -> Vec<TopicIndex>) {
        let (mut seen, mut waiting) = (FxHashSet::default(), next(topic));
        while let Some(kin) = waiting.pop() {
            if seen.insert(kin) {
                waiting.extend(next(kin));
            }
        }
        self.settled.extend(seen);
    }
}

/// Whether a topic is a kind of its parents. One mined from the catalog only tends to occur with them.
fn is_kind(ontology: &Ontology, topic: TopicIndex) -> bool {
    ontology.topic(topic).origin != Origin::Catalog
}

pub(crate) fn same_root(left: &str, right: &str) -> bool {
    let (short, long) = if left.len() <= right.len() { (left, right) } else { (right, left) };
    long.strip_prefix(short)
        .is_some_and(|ending| short.len() >= SHARED_ROOT || ending.is_empty() || short.len() > 3 && ending == "al")
}
