//! Removing the stored vectors of texts that the catalog and the ontology no longer hold.

use itertools::Itertools;
use signpost_store::{EmbeddingKey, Write};

use crate::{Engine, Result};

/// Unused vectors may reach this share of those in use, since an edit that is undone finds them again.
const TOLERATED_SHARE: f64 = 0.25;
/// Other writes get their turn between commits.
const REMOVALS_PER_COMMIT: usize = 4_096;

impl Engine {
    /// Removes the unused vectors, if there are many. The worst that a race can do is have a text embedded twice.
    pub(crate) async fn prune_vectors(&self) -> Result<()> {
        let Some(embedder) = self.embedder().cloned() else { return Ok(()) };
        let snapshot = self.snapshot();
        let in_use = (0..).take(snapshot.catalog.slot_count()).map(|slot| snapshot.index.vectors(slot).len());
        let in_use = in_use.sum::<usize>() + snapshot.ontology.len();
        if self.store.embedding_count().await? as f64 <= in_use as f64 * (1.0 + TOLERATED_SHARE) {
            return Ok(());
        }
        // A service is stored before its vectors, so a snapshot made after the listing accounts for every key in it.
        let mut unused = self.store.embedding_keys().await?;
        self.refresh_snapshot().await?;
        let sift = move |engine: &Engine| {
            let snapshot = engine.snapshot();
            let passages = snapshot.catalog.entries().flat_map(|entry| signpost_search::passages(&entry.service));
            for text in passages.chain(snapshot.ontology.topics().map(|(_, topic)| topic.label.clone())) {
                unused.remove(&EmbeddingKey::new(embedder.identity(), &text));
            }
            Ok(unused.into_iter().collect_vec())
        };
        for keys in self.in_background(sift).await?.chunks(REMOVALS_PER_COMMIT) {
            self.store.commit(vec![Write::RemoveEmbeddings(keys.to_vec())]).await?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::{Engine, Progress, Settings};

    #[tokio::test]
    async fn only_the_vectors_of_replaced_texts_go() {
        let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
        let engine = Engine::open(Settings { data: folder.path().to_owned(), ..Settings::default() }).await.unwrap();
        engine.load(&progress).await.unwrap();
        let put = async |edition: usize| {
            let record = json!({"name": "Tides", "description": edition.to_string(), "categories": ["Sailing"]});
            engine.put_service("tides", record).await.unwrap();
            engine.embed_catalog(&progress).await.unwrap();
            engine.store.embedding_keys().await.unwrap()
        };
        let (first, second) = (put(1).await, put(2).await);
        engine.prune_vectors().await.unwrap();
        let kept = engine.store.embedding_keys().await.unwrap();
        assert_eq!((kept.len(), second.len()), (first.len(), first.len() + 1));
        assert!(second.difference(&first).all(|key| kept.contains(key)));
    }
}
