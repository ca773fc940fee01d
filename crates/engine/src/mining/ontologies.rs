//! Storing, listing, importing and exporting the goals' ontologies.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signpost_catalog::formats::{Unreadable, text};
use signpost_ontology::curation::GoalOntology;
use signpost_ontology::formats::{self, OntologyFormat};
use signpost_ontology::sites::{self, Site};
use signpost_ontology::{Draft, Ontology};
use signpost_store::{DocumentWrite, Write};
use utoipa::ToSchema;

use super::knowledge::KnownGoal;
use crate::{Engine, Error, Result, limits};

pub(super) const KIND: &str = "goal_ontology";
/// The id that stands for every topic: the catalog's and all the goals'.
pub const WHOLE_ONTOLOGY: &str = "catalog";

const STARTER_GOALS: [&str; 12] = [
    include_str!("../../../../data/starter/goals/book-a-flight.txt"),
    include_str!("../../../../data/starter/goals/buy-clothes-online.txt"),
    include_str!("../../../../data/starter/goals/buy-electronics.txt"),
    include_str!("../../../../data/starter/goals/buy-groceries-online.txt"),
    include_str!("../../../../data/starter/goals/find-a-gift.txt"),
    include_str!("../../../../data/starter/goals/find-accommodation.txt"),
    include_str!("../../../../data/starter/goals/find-things-to-do.txt"),
    include_str!("../../../../data/starter/goals/furnish-a-home.txt"),
    include_str!("../../../../data/starter/goals/get-around-on-a-trip.txt"),
    include_str!("../../../../data/starter/goals/plan-a-vacation-on-a-budget.txt"),
    include_str!("../../../../data/starter/goals/rent-a-car.txt"),
    include_str!("../../../../data/starter/goals/shop-for-less.txt"),
];

/// What is stored for a goal. What was written and what was mined are kept apart, so that mining loses no writing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stored {
    goal: String,
    /// In the editable format.
    written: Option<String>,
    pub sites: Vec<Site>,
    pub updated: Timestamp,
}

impl Stored {
    /// The written topics, joined by those of the sites.
    pub fn ontology(&self) -> Result<GoalOntology> {
        let mined = GoalOntology { goal: self.goal.clone(), phrasings: Vec::new(), draft: sites::merge(&self.sites) };
        let Some(text) = &self.written else { return Ok(mined) };
        let mut written = formats::read_text(text).map_err(Error::internal)?;
        GoalOntology::join_all([&GoalOntology { goal: written.goal.clone(), ..mined }], &mut written.draft);
        Ok(written)
    }

    /// The id and the write for a file in the editable format.
    fn import(file: &[u8]) -> Result<(String, DocumentWrite)> {
        let invalid = |error: Unreadable| Error::Invalid(error.to_string());
        let written = text(file).map_err(invalid)?;
        let ontology = formats::read_text(&written).map_err(invalid)?;
        let (id, written) = (ontology_id(&ontology.goal)?, Some(written.into_owned()));
        let stored = Self { goal: ontology.goal, written, sites: Vec::new(), updated: Timestamp::now() };
        Ok((id.clone(), DocumentWrite::json(KIND, &id, &stored)?))
    }
}

/// The id of a goal's ontology.
pub(super) fn ontology_id(goal: &str) -> Result<String> {
    limits::check_name("goal", goal)?;
    match GoalOntology::id_of(goal) {
        id if id.is_empty() => Err(Error::Invalid("`goal` needs a letter or a digit".to_owned())),
        id if id == WHOLE_ONTOLOGY => {
            Err(Error::Invalid(format!("{id:?} names the whole ontology; choose another goal")))
        }
        id => Ok(id),
    }
}

/// One goal's ontology, in brief.
#[derive(Debug, Serialize, ToSchema)]
pub struct OntologySummary {
    #[schema(example = "buy-clothes-online")]
    pub id: String,
    pub goal: String,
    pub topics: usize,
    /// How many of its topics lead to a service, and so can be asked.
    pub linked: usize,
    pub sites: Vec<String>,
    #[schema(value_type = String, format = DateTime)]
    pub updated: Timestamp,
}

impl Engine {
    /// Every goal's ontology, by id.
    pub async fn list_ontologies(&self) -> Result<Vec<OntologySummary>> {
        self.refresh_snapshot().await?;
        self.compute(|engine| Ok(engine.mining.knowledge().goals.iter().map(|known| engine.summary(known)).collect()))
            .await
    }

    fn summary(&self, known: &KnownGoal) -> OntologySummary {
        let (whole, topics) = (self.snapshot().ontology.clone(), &known.ontology.draft.topics);
        let live = topics.values().filter_map(|topic| super::tree::counterpart(&whole, topic, &known.ontology.goal));
        OntologySummary {
            id: known.id.clone(),
            goal: known.ontology.goal.clone(),
            topics: topics.len(),
            linked: live.filter(|index| whole.topic(*index).slots().next().is_some()).count(),
            sites: known.sites.clone(),
            updated: known.updated,
        }
    }

    /// Stores a file in the editable format, in place of all that its goal had.
    pub async fn import_ontology(&self, file: Vec<u8>) -> Result<OntologySummary> {
        let (id, write) = self.compute(move |_| Stored::import(&file)).await?;
        self.store.put(write).await?;
        self.refresh_snapshot().await?;
        Ok(self.summary(&*self.known_goal(&id)?))
    }

    /// Adds the starter's goals, but for those that already have an ontology.
    pub async fn import_starter_goals(&self) -> Result<()> {
        let present = self.store.documents(KIND).await?;
        let mut writes = Vec::new();
        for text in STARTER_GOALS {
            let (id, write) = Stored::import(text.as_bytes())?;
            if present.iter().all(|document| document.key != id) {
                writes.push(Write::Document(write));
            }
        }
        if !writes.is_empty() {
            self.store.commit(writes).await?;
        }
        self.refresh_snapshot().await
    }

    /// Makes these the goal's sites. One without topics stands for what it had before. Returns the id and the sites.
    pub(super) async fn store_sites(&self, goal: &str, sites: Vec<&Site>) -> Result<(String, Vec<Site>)> {
        let id = ontology_id(goal)?;
        let replace = |stored: &mut Stored| {
            let earlier = |site: &Site| stored.sites.iter().find(|earlier| earlier.name == site.name).cloned();
            let current = sites
                .iter()
                .filter_map(|site| if site.items.is_empty() { earlier(site) } else { Some((*site).clone()) });
            (stored.sites, stored.goal, stored.updated) = (current.collect(), goal.trim().to_owned(), Timestamp::now());
            Ok::<_, Error>(stored.sites.clone())
        };
        let sites = self.store.edit_json(KIND, &id, None, replace).await?;
        self.refresh_snapshot().await?;
        Ok((id, sites))
    }

    /// One goal's ontology, or the whole, as a file. Operators' edits show in it.
    pub async fn export_ontology(&self, id: String, format: OntologyFormat) -> Result<String> {
        self.refresh_snapshot().await?;
        self.compute(move |engine| {
            let ontology = match id.as_str() {
                WHOLE_ONTOLOGY => {
                    GoalOntology { goal: id, phrasings: Vec::new(), draft: draft_of(&engine.snapshot().ontology) }
                }
                id => engine.curated_goal(id)?,
            };
            Ok(format.write(&ontology))
        })
        .await
    }

    /// Removes a goal's ontology. Edits to its topics are kept, in case it is mined again.
    pub async fn remove_ontology(&self, id: &str) -> Result<()> {
        self.refresh_snapshot().await?;
        self.store.put(DocumentWrite::delete(KIND, &self.known_goal(id)?.id)).await?;
        self.refresh_snapshot().await
    }

    pub(super) fn curated_goal(&self, id: &str) -> Result<GoalOntology> {
        let mut ontology = self.known_goal(id)?.ontology.clone();
        self.mining.knowledge().edits.apply(&mut ontology.draft);
        Ok(ontology)
    }

    /// The goal itself serves as its id.
    fn known_goal(&self, id: &str) -> Result<Arc<KnownGoal>> {
        let found = self.mining.knowledge().goals.iter().find(|known| known.id == GoalOntology::id_of(id)).cloned();
        found.ok_or_else(|| Error::NotFound(format!("there is no ontology with the id {id:?}")))
    }
}

fn draft_of(ontology: &Ontology) -> Draft {
    let mut draft = Draft::default();
    for (index, topic) in ontology.topics() {
        draft.add(topic.clone());
        ontology.children(index).for_each(|child| draft.link(&topic.id, &ontology.topic(child).id));
    }
    draft
}
