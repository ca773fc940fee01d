//! Which topics a text names outright.

use std::sync::LazyLock;

use signpost_language::words;
use signpost_ontology::{Ontology, Origin, TopicIndex};

const LONGEST_NAME: usize = 6;
const BROAD_SHARE: f32 = 0.3;

/// Words that frame a request and say nothing about what is wanted.
static FRAMING: LazyLock<Vec<String>> = LazyLock::new(|| {
    words::terms(
        "want need wish like looking find get give show help suggest recommend use try something anything thing \
         stuff kind sort good best service api related regarding",
    )
});

/// A topic that a text names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Named {
    pub topic: TopicIndex,
    /// How much of the text it accounts for: 1 for "I need a hotel", little for a word in a long sentence.
    pub share: f32,
}

impl Named {
    /// Whether the text says little but this topic, so that any of the topic's services may be meant.
    pub fn is_broad(&self) -> bool {
        self.share >= BROAD_SHARE
    }
}

/// The topics whose label or synonym stands in `text`. The longest name wins, and a category before its namesakes.
pub fn named_topics(ontology: &Ontology, text: &str) -> Vec<Named> {
    let terms = words::terms(&text.to_lowercase());
    let telling = |terms: &[String]| terms.iter().filter(|term| !FRAMING.contains(term)).count() as f32;
    let (whole, mut named, mut rest) = (telling(&terms), Vec::new(), terms.as_slice());
    while !rest.is_empty() {
        let mut names = (1..=rest.len().min(LONGEST_NAME)).rev().map(|length| &rest[..length]);
        let name = names.find(|name| telling(name) > 0.0 && !ontology.with_key(&name.join(" ")).is_empty());
        if let Some(name) = name {
            let topics = preferring_categories(ontology, ontology.with_key(&name.join(" ")));
            named.extend(topics.into_iter().map(|topic| Named { topic, share: telling(name) / whole }));
        }
        rest = &rest[name.map_or(1, <[String]>::len)..];
    }
    named
}

fn preferring_categories(ontology: &Ontology, namesakes: &[TopicIndex]) -> Vec<TopicIndex> {
    let (categories, others): (Vec<_>, _) =
        namesakes.iter().partition(|topic| ontology.topic(**topic).origin == Origin::Category);
    if categories.is_empty() { others } else { categories }
}
