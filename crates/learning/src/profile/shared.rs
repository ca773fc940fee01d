//! What leaves the user's machine: a profile to store on a server, and the task that travels with a goal.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use signpost_language::words;
use utoipa::ToSchema;

use super::ServiceName;
use crate::numbers::highest;

/// The weight of task relevance against similarity to the goal, unless the user sets another.
pub const DEFAULT_ALPHA: f64 = 0.5;

pub(super) const TASK_WORDS: usize = 20;
pub(super) const TASK_SERVICES: usize = 100;
pub(super) const MOST_WORDS: usize = 100;
const LABEL_WORDS: usize = 3;
/// A task less likely than this is not revealed with a goal.
const LEAST_BELIEF: f64 = 0.02;
/// What chosen interests weigh together, where the words of the task weigh one.
const INTEREST_WEIGHT: f64 = 0.3;
/// Every activity belongs to every task by some tiny chance, so less than this share of the heaviest weight is dropped.
const NEGLIGIBLE_SHARE: f64 = 0.005;
/// A liked service counts as one that makes up this share of the task.
const LIKED_WEIGHT: f64 = 0.2;

/// A part of a profile that can be shared on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The interests that the user chose.
    Interests,
    /// The services that the user liked or disliked.
    Feedback,
    /// Each task's recurring words from dialogs and activity logs.
    Tasks,
    /// Each task's services.
    Services,
    /// Each task's recurring words from documents.
    Documents,
}

impl Part {
    /// Every part.
    pub const ALL: &[Self] = &[Self::Interests, Self::Feedback, Self::Tasks, Self::Services, Self::Documents];
}

/// What the user said outright.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stated {
    pub alpha: Option<f64>,
    pub interests: Vec<String>,
    pub feedback: Vec<Feedback>,
}

/// The user's verdict on a service.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Feedback {
    pub id: String,
    pub liked: bool,
}

/// The parts of a profile that its owner chose to share with one server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SharedProfile {
    /// The weight of task relevance against similarity to the goal. The default is 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1)]
    pub alpha: Option<f64>,
    pub interests: Vec<String>,
    pub feedback: Vec<Feedback>,
    pub tasks: Vec<Task>,
}

/// Something the user does again and again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ProfileTask)]
pub struct Task {
    /// Its leading words.
    pub label: String,
    /// How much of the user's recent activity it makes up, from 0 to 1.
    pub share: f64,
    /// Words with weights from 0 to 1. They carry the task to any catalog.
    pub words: BTreeMap<String, f64>,
    pub services: Vec<UsedService>,
}

/// A service that belongs to a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UsedService {
    pub id: String,
    /// When given, a service with this id but another name is taken to be a different one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its share of the task's activity, up to 1. Below zero, down to -1, the user dislikes it.
    #[schema(minimum = -1, maximum = 1)]
    pub weight: f64,
}

/// What the user is doing now, as estimated by `signpost profile` and sent with a goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CurrentTask {
    /// Results are ranked by `alpha` × task relevance + (1 − `alpha`) × similarity to the goal. The default is 0.5.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1)]
    pub alpha: Option<f64>,
    /// Words with weights from 0 to 1.
    pub words: BTreeMap<String, f64>,
    pub services: Vec<UsedService>,
}

impl SharedProfile {
    /// The task to assume when nothing says which is under way: all of them, by their shares.
    pub fn usual_task(&self) -> CurrentTask {
        self.current_task(&self.tasks.iter().map(|task| task.share).collect_vec())
    }

    /// Blends the tasks by the chance of each, and adds interests and feedback.
    pub fn current_task(&self, belief: &[f64]) -> CurrentTask {
        let likely = self.tasks.iter().zip(belief).filter(|(_, chance)| **chance >= LEAST_BELIEF);
        let task_words = likely
            .clone()
            .flat_map(|(task, chance)| task.words.iter().map(move |(word, weight)| (word.clone(), weight * chance)));
        let interests = self.interests.iter().flat_map(|interest| words::split(interest));
        let interests = interests.filter(|word| !words::is_stop_word(word)).collect_vec();
        let interest_words = interests.iter().map(|word| (word.clone(), INTEREST_WEIGHT / interests.len() as f64));
        let used = likely.flat_map(|(task, chance)| {
            let name = |used: &UsedService| ServiceName { id: used.id.clone(), name: used.name.clone() };
            task.services.iter().map(move |used| (name(used), used.weight * chance))
        });
        let mut services = heaviest(used, TASK_SERVICES)
            .into_iter()
            .map(|(name, weight)| UsedService::new(name, weight))
            .collect_vec();
        for Feedback { id, liked } in &self.feedback {
            let used: f64 = services.extract_if(.., |used| used.id == *id).map(|used| used.weight).sum();
            let weight = if *liked { used + LIKED_WEIGHT } else { -1.0 };
            services.push(UsedService::new(ServiceName { id: id.clone(), name: None }, weight));
        }
        CurrentTask { alpha: self.alpha, words: shares(task_words.chain(interest_words), MOST_WORDS), services }
    }
}

impl Task {
    pub(super) fn new(share: f64, words: impl Iterator<Item = (String, f64)>, services: Vec<UsedService>) -> Self {
        let words = shares(words, TASK_WORDS);
        Self { label: label(&words), share: rounded(share), words, services }
    }
}

impl UsedService {
    pub(super) fn new(ServiceName { id, name }: ServiceName, weight: f64) -> Self {
        Self { id, name, weight: rounded(weight) }
    }
}

impl CurrentTask {
    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.services.is_empty()
    }

    /// Its leading words.
    pub fn label(&self) -> String {
        label(&self.words)
    }
}

fn label(words: &BTreeMap<String, f64>) -> String {
    heaviest(words.iter().map(|(word, weight)| (word, *weight)), LABEL_WORDS).iter().map(|(word, _)| word).join(", ")
}

/// Sums the weights of equal keys and keeps the `most` heaviest, heaviest first.
pub(super) fn heaviest<K: Ord>(weights: impl IntoIterator<Item = (K, f64)>, most: usize) -> Vec<(K, f64)> {
    let mut sums = BTreeMap::new();
    weights.into_iter().for_each(|(key, weight)| *sums.entry(key).or_insert(0.0) += weight);
    let mut sorted = highest(sums, most);
    let negligible = sorted.first().map_or(0.0, |(_, weight)| weight * NEGLIGIBLE_SHARE);
    sorted.retain(|(_, weight)| *weight > negligible);
    sorted
}

fn shares(words: impl Iterator<Item = (String, f64)>, most: usize) -> BTreeMap<String, f64> {
    let words = heaviest(words, most);
    let total: f64 = words.iter().map(|(_, weight)| weight).sum();
    words.into_iter().map(|(word, weight)| (word, rounded(weight / total))).collect()
}

/// Four decimals are enough to rank by, and keep a preview readable.
fn rounded(weight: f64) -> f64 {
    (weight.clamp(-1.0, 1.0) * 1e4).round() / 1e4
}
