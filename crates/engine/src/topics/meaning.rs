//! Finding topics by what a text means.

use arc_swap::ArcSwap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_language::embedding::Vector;
use signpost_ontology::{Ontology, TopicIndex};

use crate::{Engine, Progress, Result};

/// A label must be this similar to a text to be close to it, and this near the closest.
const CLOSE: f32 = 0.55;
const NEAR_CLOSEST: f32 = 0.2;
/// A topic that a text names outright has this similarity, and more as it accounts for more of the text.
const NAMED: f32 = 0.7;

const LABELS_PER_STEP: usize = 512;

/// The vector of each topic's label.
#[derive(Default)]
pub(super) struct Vectors(ArcSwap<FxHashMap<String, Vector>>);

/// Gives the current topics their vectors. Only new labels cost anything.
pub(crate) async fn embed(engine: &Engine, progress: &Progress) -> Result<()> {
    let (snapshot, known) = (engine.snapshot(), engine.topics.vectors.0.load_full());
    let labels = || snapshot.ontology.topics().map(|(_, topic)| &topic.label);
    let new: Vec<String> = labels().filter(|label| !known.contains_key(*label)).unique().cloned().collect();
    if new.is_empty() || engine.embedder().is_none() {
        return Ok(());
    }
    progress.begin("Embedding topics", new.len() as u64);
    let kept = labels().filter_map(|label| known.get_key_value(label));
    let mut vectors: FxHashMap<_, _> = kept.map(|(label, vector)| (label.clone(), vector.clone())).collect();
    for step in new.chunks(LABELS_PER_STEP) {
        vectors.extend(step.iter().cloned().zip(engine.embed_texts(step.to_vec()).await?));
        progress.advance(step.len() as u64);
    }
    engine.topics.vectors.0.store(vectors.into());
    Ok(())
}

/// The `eligible` topics that are close in meaning to one of the texts or named in it, closest first.
pub(crate) fn close_to(
    engine: &Engine,
    ontology: &Ontology,
    texts: &[&str],
    eligible: impl Fn(TopicIndex) -> bool,
) -> Vec<TopicIndex> {
    let vectors = engine.topics.vectors.0.load();
    let wanted = texts.iter().filter_map(|text| Some(engine.embedder()?.embed(text))).collect_vec();
    let similarity = |label: &String| {
        let vector = vectors.get(label)?;
        wanted.iter().map(|wanted| wanted.similarity(vector)).reduce(f32::max)
    };
    let similar = ontology.topics().filter_map(|(index, topic)| Some((index, similarity(&topic.label)?)));
    let named = texts.iter().flat_map(|text| signpost_dialog::named_topics(ontology, text));
    let named = named.map(|named| (named.topic, NAMED + (1.0 - NAMED) * named.share));
    let close = named.chain(similar).filter(|(index, similarity)| *similarity >= CLOSE && eligible(*index));
    let close = close.sorted_by(|a, b| b.1.total_cmp(&a.1)).unique_by(|(index, _)| ontology.key(*index)).collect_vec();
    let least = close.first().map_or(0.0, |(_, closest)| closest.min(NAMED + NEAR_CLOSEST / 2.0) - NEAR_CLOSEST);
    close.into_iter().filter(|(_, similarity)| *similarity >= least).map(|(index, _)| index).collect()
}
