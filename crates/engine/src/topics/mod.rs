//! Keeping the ontology in step with the catalog.

#[derive(Default)]
pub(crate) struct State {}

/// The ontology of the next snapshot. `previous` is missing at start-up, when `changed` holds every slot. Returning
/// the previous `Arc` when nothing relevant changed spares a swap.
pub(crate) async fn ontology(
    _engine: &crate::Engine,
    previous: Option<&crate::Snapshot>,
    _catalog: &std::sync::Arc<signpost_catalog::Catalog>,
    _catalog_revision: i64,
    _changed: &[signpost_catalog::Slot],
    _documents: &[signpost_store::DocumentChange],
) -> crate::Result<std::sync::Arc<signpost_ontology::Ontology>> {
    Ok(previous.map(|previous| previous.ontology.clone()).unwrap_or_default())
}
