//! Measuring search on an operator's labelled goals.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use signpost_learning::ranking::{Lists, Metric};

use crate::finding::{Match, SearchRequest};
use crate::{Caller, Engine, Error, Progress, Result};

const RESULTS_JUDGED: usize = 10;

/// A goal, and the services that serve it.
#[derive(Debug, Deserialize)]
pub struct LabelledGoal {
    goal: String,
    relevant: Relevant,
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "`relevant` must be a list of service ids, or an object that gives each id a whole grade"
)]
enum Relevant {
    Ids(Vec<String>),
    Graded(BTreeMap<String, u8>),
}

/// How well search answers labelled goals.
#[derive(Debug, Serialize)]
pub struct SearchQuality {
    goals: usize,
    #[serde(rename = "NDCG@10")]
    ndcg: f64,
    #[serde(rename = "P@1")]
    first: f64,
    #[serde(rename = "R@10")]
    recall: f64,
    #[serde(rename = "called good")]
    called_good: f64,
    /// How many labels name a service that the catalog lacks.
    #[serde(rename = "unknown ids")]
    unknown_ids: usize,
}

impl Engine {
    /// Searches for each goal as an operator would, and measures the first results against its labels.
    pub async fn evaluate_search(&self, goals: Vec<LabelledGoal>, progress: &Progress) -> Result<SearchQuality> {
        progress.begin("Searching", goals.len() as u64);
        let (mut lists, mut good, mut unknown_ids) = (Lists::new([].into()), 0, 0);
        let mut scores = Vec::new();
        for (number, LabelledGoal { goal, relevant }) in (1..).zip(goals) {
            let mut grades = match relevant {
                Relevant::Ids(ids) => ids.into_iter().map(|id| (id, 1)).collect(),
                Relevant::Graded(grades) => grades,
            };
            unknown_ids += grades.keys().filter(|id| self.snapshot().catalog.find(id).is_none()).count();
            let request = SearchRequest { goal, limit: Some(RESULTS_JUDGED), ..SearchRequest::default() };
            let reply = self.search(request, &Caller::operator()).await;
            let reply = reply.map_err(|error| Error::Invalid(format!("goal {number}: {error}")))?;
            good += usize::from(reply.fit == Match::Good);
            let mut list: Vec<u8> = reply.services.iter().map(|found| grades.remove(&found.id).unwrap_or(0)).collect();
            // The services that were not found rank below the last place that is judged.
            list.resize(RESULTS_JUDGED, 0);
            list.extend(grades.into_values());
            scores.extend((0..list.len()).map(|rank| -(rank as f32)));
            lists.push(list.into_iter().map(|grade| ([], grade)));
            progress.advance(1);
        }
        let [ndcg, first, recall] =
            [Metric::Ndcg(RESULTS_JUDGED), Metric::Precision(1), Metric::Recall(RESULTS_JUDGED)]
                .map(|metric| metric.mean(&lists, &scores));
        let called_good = good as f64 / lists.len().max(1) as f64;
        Ok(SearchQuality { goals: lists.len(), ndcg, first, recall, called_good, unknown_ids })
    }
}
