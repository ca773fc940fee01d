//! The goals' ontologies and the edits in memory, and laying them over the catalog's topics.

use std::sync::Arc;

use arc_swap::ArcSwap;
use jiff::Timestamp;
use signpost_catalog::Catalog;
use signpost_ontology::Draft;
use signpost_ontology::curation::{Edits, GoalOntology, link_services};
use signpost_store::{Document, DocumentChange};

use super::ontologies::Stored;
use super::selection::Phrasing;
use super::{edits, ontologies};
use crate::{Engine, Result};

#[derive(Default)]
pub(crate) struct State(ArcSwap<Knowledge>);

impl State {
    pub(super) fn knowledge(&self) -> Arc<Knowledge> {
        self.0.load_full()
    }
}

/// What the newest ontology was curated with.
#[derive(Default)]
pub(super) struct Knowledge {
    /// By id.
    pub goals: Vec<Arc<KnownGoal>>,
    pub edits: Edits,
    /// For each edit, the id that its topic has now, if it still exists.
    pub edited: Vec<Option<String>>,
    /// The catalog that the goals' topics are linked to.
    catalog: Arc<Catalog>,
}

/// A goal's ontology, ready for use.
#[derive(Clone)]
pub(super) struct KnownGoal {
    pub id: String,
    pub ontology: GoalOntology,
    pub phrasings: Vec<Phrasing>,
    pub sites: Vec<String>,
    pub updated: Timestamp,
    revision: i64,
}

impl KnownGoal {
    fn read(engine: &Engine, document: &Document) -> Result<Self> {
        let stored: Stored = document.json()?;
        let ontology = stored.ontology()?;
        Ok(Self {
            id: document.key.clone(),
            phrasings: Phrasing::all(engine, &ontology),
            ontology,
            sites: stored.sites.into_iter().map(|site| site.name).collect(),
            updated: stored.updated,
            revision: document.revision,
        })
    }
}

/// Whether these changes call for curating the ontology again.
pub(crate) fn affects(documents: &[DocumentChange]) -> bool {
    documents.iter().any(|change| [ontologies::KIND, edits::KIND].contains(&change.kind.as_str()))
}

/// The catalog's topics with every goal's topics joined to them, and then the operators' edits applied.
pub(crate) async fn curate(engine: &Engine, mut draft: Draft, catalog: &Arc<Catalog>) -> Result<Draft> {
    let documents = engine.store.documents(ontologies::KIND).await?;
    let (edits, catalog) = (edits::load(engine).await?, catalog.clone());
    let curated = engine.in_background(move |engine| {
        let before = engine.mining.knowledge();
        let (mut kept, mut fresh) = (Vec::new(), Vec::new());
        for document in &documents {
            match before.goals.iter().find(|known| known.revision == document.revision) {
                Some(known) => kept.push(KnownGoal::clone(known)),
                None => fresh.push(KnownGoal::read(engine, document)?),
            }
        }
        for (goals, linked) in [(&mut kept, &*before.catalog), (&mut fresh, &Catalog::default())] {
            link_services(&mut goals.iter_mut().map(|known| &mut known.ontology).collect::<Vec<_>>(), linked, &catalog);
        }
        let mut goals: Vec<_> = kept.into_iter().chain(fresh).map(Arc::new).collect();
        goals.sort_by(|first, second| first.id.cmp(&second.id));
        GoalOntology::join_all(goals.iter().map(|known| &known.ontology), &mut draft);
        let edited = edits.apply(&mut draft);
        engine.mining.0.store(Arc::new(Knowledge { goals, edits, edited, catalog }));
        Ok(draft)
    });
    curated.await
}
