//! Renaming, rewording, hiding, moving and merging topics.

use serde::Serialize;
use signpost_ontology::curation::{Edit, Edits, TopicChange};
use signpost_ontology::{Ontology, TopicIndex};
use utoipa::ToSchema;

use crate::{Engine, Error, Result, limits};

pub(super) const KIND: &str = "topic_edits";
const KEY: &str = "all";

/// All that operators have changed about one topic.
#[derive(Debug, Serialize, ToSchema)]
pub struct TopicEdit {
    pub topic: String,
    /// Its label before any edit.
    pub was: String,
    pub label: Option<String>,
    pub question: Option<String>,
    pub hidden: bool,
    pub parent: Option<String>,
    pub merge_into: Option<String>,
    /// False while no such topic is mined. The edit applies again when one is.
    pub applies: bool,
}

impl TopicEdit {
    fn new(Edit { topic, was, change }: Edit, applies: bool) -> Self {
        let TopicChange { label, question, hidden, parent, merge_into } = change;
        Self { topic, was, label, question, hidden: hidden.unwrap_or(false), parent, merge_into, applies }
    }
}

pub(super) async fn load(engine: &Engine) -> Result<Edits> {
    Ok(engine.store.json(KIND, KEY).await?.unwrap_or_default())
}

impl Engine {
    /// Every edit, oldest first.
    pub async fn list_edits(&self) -> Result<Vec<TopicEdit>> {
        self.refresh_snapshot().await?;
        let knowledge = self.mining.knowledge();
        Ok(knowledge
            .edits
            .0
            .iter()
            .zip(&knowledge.edited)
            .map(|(edit, id)| TopicEdit::new(edit.clone(), id.is_some()))
            .collect())
    }

    /// Changes a topic, for good: the change is applied again after each import and mining run.
    pub async fn edit_topic(&self, id: &str, change: TopicChange) -> Result<TopicEdit> {
        self.refresh_snapshot().await?;
        let ontology = self.snapshot().ontology.clone();
        let index = ontology.find(id);
        // A hidden or merged topic has left the ontology, and is known only by its edit.
        let earlier = self.edit_of(id).or_else(|| self.edit_of(&ontology.topic(index?).id));
        let index = index.filter(|_| earlier.as_ref().is_none_or(|edit| edit.change.merge_into.is_none()));
        let (topic, was) = match earlier {
            Some(edit) => (edit.topic, edit.was),
            None => find(&ontology, id)
                .map(|index| ontology.topic(index))
                .map(|topic| (topic.id.clone(), topic.label.clone()))?,
        };
        let change = checked(change, &ontology, index)?;
        let record = |edits: &mut Edits| {
            let earlier = edits.0.iter().position(|edit| edit.topic == topic).map(|at| edits.0.remove(at).change);
            let edit = Edit {
                topic: topic.clone(),
                was: was.clone(),
                change: earlier.unwrap_or_default().then(change.clone()),
            };
            if edit.change != TopicChange::default() {
                edits.0.push(edit.clone());
            }
            Ok::<_, Error>(edit)
        };
        let edit = self.store.edit_json(KIND, KEY, None, record).await?;
        self.refresh_snapshot().await?;
        Ok(TopicEdit::new(edit, true))
    }

    /// Undoes every change to a topic.
    pub async fn undo_edit(&self, id: &str) -> Result<()> {
        self.refresh_snapshot().await?;
        let undone = self.edit_of(id).ok_or_else(|| Error::NotFound(format!("the topic {id:?} has no edit")))?;
        let forget = |edits: &mut Edits| {
            edits.0.retain(|edit| edit.topic != undone.topic);
            Ok::<_, Error>(())
        };
        self.store.edit_json(KIND, KEY, None, forget).await?;
        self.refresh_snapshot().await
    }

    /// The edit of the topic that has or had this id.
    fn edit_of(&self, id: &str) -> Option<Edit> {
        let knowledge = self.mining.knowledge();
        let mut edits = knowledge.edits.0.iter().zip(&knowledge.edited);
        edits.find(|(edit, now)| edit.topic == id || now.as_deref() == Some(id)).map(|(edit, _)| edit.clone())
    }
}

pub(super) fn find(ontology: &Ontology, id: &str) -> Result<TopicIndex> {
    ontology.find(id).ok_or_else(|| Error::NotFound(format!("there is no topic with the id {id:?}")))
}

/// The change with its texts trimmed and its topics named by id, unless it makes no sense.
fn checked(mut change: TopicChange, ontology: &Ontology, topic: Option<TopicIndex>) -> Result<TopicChange> {
    if change == TopicChange::default() {
        return Err(Error::Invalid("give one of `label`, `question`, `hidden`, `parent` and `merge_into`".to_owned()));
    }
    for (field, text) in [("label", &mut change.label), ("question", &mut change.question)] {
        if let Some(text) = text {
            limits::check_name(field, text)?;
            *text = text.trim().to_owned();
        }
    }
    if let Some(parent) = change.parent.as_mut().filter(|parent| !parent.is_empty()) {
        let index = find(ontology, parent)?;
        if topic.is_some_and(|topic| is_within(ontology, index, topic)) {
            return Err(Error::Conflict("a topic cannot move below itself".to_owned()));
        }
        parent.clone_from(&ontology.topic(index).id);
    }
    if let Some(target) = &mut change.merge_into {
        let index = find(ontology, target)?;
        if topic == Some(index) {
            return Err(Error::Conflict("a topic cannot merge into itself".to_owned()));
        }
        target.clone_from(&ontology.topic(index).id);
    }
    Ok(change)
}

/// Whether `topic` is `ancestor` or lies below it.
fn is_within(ontology: &Ontology, topic: TopicIndex, ancestor: TopicIndex) -> bool {
    let mut above = indexmap::IndexSet::from([topic]);
    let mut next = 0;
    while let Some(index) = above.get_index(next).copied() {
        above.extend(ontology.parents(index));
        next += 1;
    }
    above.contains(&ancestor)
}
