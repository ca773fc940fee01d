//! From ranked slots to the results that a caller sees.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use signpost_catalog::{Entry, Operation, Slot};
use signpost_search::Ranking;
use utoipa::ToSchema;

use super::Inquiry;
use crate::Engine;
use crate::constraints::{ReadyRequest, ready_request};

const OPERATIONS_SHOWN: usize = 3;
const COPIES_SHOWN: usize = 20;
/// Longer descriptions are cut to about this many bytes. The service's own route has them whole.
const DESCRIPTION_BYTES: usize = 400;

/// A service that fits a goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Found {
    pub id: String,
    pub name: String,
    /// The natural logarithm of how likely it is to be the one wanted, up to a constant. Compare within one reply only.
    pub score: f32,
    /// The start of its description.
    pub description: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub categories: Vec<String>,
    /// Why it matched, in plain sentences.
    pub why: Vec<String>,
    /// The operations that fit the goal, best first.
    pub operations: Vec<FoundOperation>,
    /// The best operation with the goal's details filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<ReadyRequest>,
    /// The ids of its other versions and copies, which are not listed as results.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<String>,
}

/// An operation that fits a goal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FoundOperation {
    pub name: String,
    /// The start of its description.
    pub description: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl Engine {
    /// One page of `order`. The copies of an API make one result: the leading copy, at the place of the best.
    pub(crate) fn present(
        &self,
        inquiry: &Inquiry,
        ranking: &Ranking,
        order: impl Iterator<Item = (Slot, f32)>,
        offset: usize,
        limit: usize,
    ) -> Vec<Found> {
        let mut shown = FxHashSet::default();
        let leads = order.filter_map(|(slot, score)| {
            let lead = inquiry.snapshot.catalog.copies(slot, inquiry.scope).next()?;
            shown.insert(lead.slot).then_some((lead, slot, score))
        });
        leads.skip(offset).take(limit).map(|(lead, best, score)| found(inquiry, ranking, lead, best, score)).collect()
    }
}

/// The reasons are those of the `best` copy, which earned the place.
fn found(inquiry: &Inquiry, ranking: &Ranking, lead: &Arc<Entry>, best: Slot, score: f32) -> Found {
    let service = &lead.service;
    let positions = ranking.best_operations(lead.slot, OPERATIONS_SHOWN);
    let copies = inquiry.snapshot.catalog.copies(lead.slot, inquiry.scope).skip(1).take(COPIES_SHOWN);
    Found {
        id: service.id.clone(),
        name: service.name.clone(),
        score,
        description: shortened(&service.description, DESCRIPTION_BYTES),
        url: service.url.clone(),
        provider: service.provider.clone(),
        kind: service.kind.clone(),
        version: service.version.clone(),
        categories: service.categories.clone(),
        why: ranking.why(best),
        operations: positions.iter().map(|position| FoundOperation::of(&service.operations[*position])).collect(),
        request: positions
            .first()
            .and_then(|best| ready_request(inquiry.goal, inquiry.context, service, &service.operations[*best])),
        copies: copies.map(|copy| copy.service.id.clone()).collect(),
    }
}

impl FoundOperation {
    fn of(operation: &Operation) -> Self {
        Self {
            name: operation.name.clone(),
            description: shortened(&operation.description, DESCRIPTION_BYTES),
            method: operation.method.clone(),
            path: operation.path.clone(),
        }
    }
}

/// A text cut at a word to about this many bytes, with an ellipsis if anything is left out.
pub fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(bytes)];
    [start.rsplit_once(' ').map_or(start, |(words, _)| words), "…"].concat()
}
