//! Which goals' ontologies a person's goal calls for.

use itertools::Itertools;
use signpost_language::embedding::Vector;
use signpost_language::words;
use signpost_ontology::curation::GoalOntology;

use crate::Engine;

/// Set low, because a wrong ontology costs little: its topics are asked only if they split the services in question.
const LEAST_SIMILARITY: f32 = 0.38;
/// Without the model, more than this share of a phrasing's words must be in the goal.
const LEAST_OVERLAP: f32 = 0.6;
/// A goal can span two ontologies, but a runner-up that is further behind than this does not count.
const MARGIN: f32 = 0.08;
const MOST_SELECTED: usize = 3;
/// How many of the best supported topics also stand for the goal, so that "buy a dress" finds "buy clothes".
const TELLING_TOPICS: usize = 12;

/// One way of stating an ontology's goal.
#[derive(Clone)]
pub(super) struct Phrasing {
    terms: Vec<String>,
    vector: Option<Vector>,
}

impl Phrasing {
    pub fn all(engine: &Engine, ontology: &GoalOntology) -> Vec<Self> {
        let topics = ontology.draft.topics.values().take(TELLING_TOPICS).map(|topic| &topic.label).join(", ");
        let summary = format!("{}: {topics}", ontology.goal);
        let phrasing = |text: &String| Self {
            terms: words::terms(text),
            vector: engine.embedder().map(|model| model.embed(text)),
        };
        [&ontology.goal, &summary].into_iter().chain(&ontology.phrasings).map(phrasing).collect()
    }

    /// How well a goal matches, if it does: by meaning, or by holding this phrasing's words.
    fn fit(&self, terms: &[String], vector: Option<&Vector>) -> Option<f32> {
        let shared =
            self.terms.iter().filter(|term| terms.contains(term)).count() as f32 / self.terms.len().max(1) as f32;
        match self.vector.as_ref().zip(vector) {
            Some((own, other)) => {
                Some(own.similarity(other)).filter(|cosine| *cosine >= LEAST_SIMILARITY || shared == 1.0)
            }
            None => Some(shared).filter(|shared| *shared > LEAST_OVERLAP),
        }
    }
}

/// The goals, as topics list them, whose ontologies suit a person's goal.
pub(crate) fn goals_for(engine: &Engine, goal: &str, vector: Option<&Vector>) -> Vec<String> {
    let knowledge = engine.mining.knowledge();
    if knowledge.goals.is_empty() {
        return Vec::new();
    }
    let terms = words::terms(goal);
    let fits = knowledge.goals.iter().filter_map(|known| {
        let best = known.phrasings.iter().filter_map(|phrasing| phrasing.fit(&terms, vector)).max_by(f32::total_cmp)?;
        Some((best, &known.ontology.goal))
    });
    let fits = fits.sorted_by(|first, second| second.0.total_cmp(&first.0)).take(MOST_SELECTED).collect_vec();
    fits.iter().filter(|(fit, _)| *fit >= fits[0].0 - MARGIN).map(|(_, goal)| (*goal).clone()).collect()
}
