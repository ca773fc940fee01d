//! The ontology as operators browse it, one level at a time.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use signpost_ontology::{Field, Ontology, Origin, Topic, TopicIndex, label_key};
use utoipa::{IntoParams, ToSchema};

use super::WHOLE_ONTOLOGY;
use super::edits::find;
use crate::{Engine, Result, limits};

const DEFAULT_PAGE: usize = 100;
const LARGEST_PAGE: usize = 1_000;

/// Which topics to list. With neither `parent` nor `q`, the top level.
#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct TopicQuery {
    /// The id of the topic whose children to list.
    pub parent: Option<String>,
    /// Text to look for in labels and synonyms, at any level.
    pub q: Option<String>,
    /// The id of one goal's ontology, to see its topics as it arranges them.
    pub ontology: Option<String>,
    pub offset: Option<usize>,
    #[param(minimum = 1, maximum = 1000)]
    pub limit: Option<usize>,
}

/// A page of topics.
#[derive(Debug, Serialize, ToSchema)]
pub struct TopicPage {
    pub total: usize,
    pub topics: Vec<TopicView>,
}

/// A topic as an operator sees it.
#[derive(Debug, Serialize, ToSchema)]
pub struct TopicView {
    pub id: String,
    pub label: String,
    pub question: String,
    pub origin: Origin,
    pub synonyms: Vec<String>,
    /// The sites that have it.
    pub sources: Vec<String>,
    /// The goals whose ontologies have it.
    pub goals: Vec<String>,
    pub fields: Vec<Field>,
    /// How many services it leads to. With none it is never asked.
    pub services: usize,
    /// How many topics are directly below it.
    pub children: usize,
    pub edited: bool,
}

impl Engine {
    /// One level of the ontology, or the topics that match a text.
    pub async fn list_topics(&self, query: TopicQuery) -> Result<TopicPage> {
        let limit = limits::count("limit", query.limit, DEFAULT_PAGE, LARGEST_PAGE)?;
        self.refresh_snapshot().await?;
        self.compute(move |engine| {
            let (whole, knowledge) = (engine.snapshot().ontology.clone(), engine.mining.knowledge());
            let goal = query.ontology.as_deref().filter(|id| *id != WHOLE_ONTOLOGY).map(|id| engine.curated_goal(id));
            let goal = goal.transpose()?.map(|goal| (goal.goal, Ontology::new(goal.draft)));
            let shown = goal.as_ref().map_or(&*whole, |(_, own)| own);
            // A goal's topic is shown as the topic of the whole that it joined, since that is the one asked and edited.
            let live = |index| {
                let topic = shown.topic(index);
                let joined = goal.as_ref().and_then(|(goal, _)| counterpart(&whole, topic, goal));
                joined.map_or(topic, |joined| whole.topic(joined))
            };
            let mut listed: Vec<TopicIndex> = match (&query.parent, &query.q) {
                (Some(parent), _) => {
                    let by_live_id = shown.topics().map(|(index, _)| index).find(|index| live(*index).id == *parent);
                    shown.children(by_live_id.map_or_else(|| find(shown, parent), Ok)?).collect()
                }
                (None, Some(_)) => shown.topics().map(|(index, _)| index).collect(),
                (None, None) => shown.roots().collect(),
            };
            if let Some(text) = query.q.as_ref().map(|text| text.trim().to_lowercase()) {
                listed.retain(|index| live(*index).wordings().any(|wording| wording.to_lowercase().contains(&text)));
            }
            match goal {
                Some(_) => listed.sort(),
                None => listed.sort_by_cached_key(|index| {
                    (live(*index).origin != Origin::Category, Reverse(live(*index).slots().count()), *index)
                }),
            }
            let view = |index: &TopicIndex| {
                let topic = live(*index);
                TopicView::new(
                    topic,
                    shown.children(*index).count(),
                    knowledge.edited.iter().flatten().any(|id| *id == topic.id),
                )
            };
            let topics = listed.iter().skip(query.offset.unwrap_or(0)).take(limit).map(view).collect();
            Ok(TopicPage { total: listed.len(), topics })
        })
        .await
    }
}

/// The topic of the whole ontology that one of a goal's topics joined.
pub(super) fn counterpart(whole: &Ontology, topic: &Topic, goal: &str) -> Option<TopicIndex> {
    let mut alike = topic.wordings().flat_map(|wording| whole.with_key(&label_key(wording))).copied();
    alike.find(|index| whole.topic(*index).goals.iter().any(|listed| listed == goal)).or_else(|| whole.find(&topic.id))
}

impl TopicView {
    fn new(topic: &Topic, children: usize, edited: bool) -> Self {
        let services = topic.slots().count();
        let Topic { id, label, question, origin, synonyms, sources, goals, fields, .. } = topic.clone();
        Self { id, label, question, origin, synonyms, sources, goals, fields, services, children, edited }
    }
}
