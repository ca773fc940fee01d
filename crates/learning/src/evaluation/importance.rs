//! Which groups of features a ranker depends on.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::FIRST;
use crate::Examples;
use crate::features::FEATURES;
use crate::ranking::{Lists, Metric, Ranker};

const GROUPS_PER_USER: usize = 5;
/// With fewer held-out lists than this, a user's importances would be noise.
const FEWEST_LISTS_PER_USER: usize = 10;

/// How much P@1 falls without a group of features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Importance {
    #[schema(example = "Time")]
    pub group: String,
    /// The category that the group is in. A row for a whole category names it in both.
    pub category: String,
    /// P@1 without the group.
    pub without: f64,
    pub importance: f64,
}

/// The groups that matter most for one user: a column of the paper's Table IV.
#[derive(Debug, Serialize)]
pub struct UserImportance {
    pub user: String,
    pub lists: usize,
    pub groups: Vec<&'static str>,
}

/// A group of features, or with `name == category` a whole category.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Group {
    name: &'static str,
    category: &'static str,
}

impl Group {
    fn each() -> impl Iterator<Item = Self> {
        FEATURES.iter().map(|feature| Self { name: feature.group, category: feature.category }).unique()
    }

    fn remove_from(self, lists: &Lists) -> Lists {
        lists.without(&FEATURES.iter().positions(|of| [of.group, of.category].contains(&self.name)).collect_vec())
    }

    fn importance(self, with: f64, without: f64) -> Importance {
        Importance {
            group: self.name.to_owned(),
            category: self.category.to_owned(),
            without,
            importance: with - without,
        }
    }
}

/// How much a trained ranker leans on each group, found by hiding the group from it. It needs no retraining.
pub fn reliance(ranker: &Ranker, lists: &Lists) -> Vec<Importance> {
    let with = ranker.measure(lists, FIRST);
    let rows = Group::each().map(|group| group.importance(with, ranker.measure(&group.remove_from(lists), FIRST)));
    rows.sorted_by(|a, b| b.importance.total_cmp(&a.importance)).collect()
}

/// The paper's Tables V and IV: retrains without each category and each group, and measures for all and for each user.
pub fn importance(examples: &Examples, metric: Metric) -> (Vec<Importance>, Vec<UserImportance>) {
    let hits = |training: &Lists| {
        FIRST.each(&examples.later, &Ranker::adarank_with_blend(training, metric).scores(&examples.later))
    };
    let mean = |hits: &[f64]| hits.iter().sum::<f64>() / hits.len() as f64;
    let with = mean(&hits(&examples.earlier));
    let whole = |group: Group| [Group { name: group.category, ..group }, group];
    let groups = Group::each().flat_map(whole).unique().collect_vec();
    let trials: Vec<_> =
        groups.into_par_iter().map(|group| (group, hits(&group.remove_from(&examples.earlier)))).collect();

    let overall = trials.iter().map(|(group, hits)| group.importance(with, mean(hits)));
    let overall = overall.sorted_by(|a, b| {
        let place = |row: &Importance| (row.category.clone(), row.group != row.category);
        place(a).cmp(&place(b)).then(b.importance.total_cmp(&a.importance))
    });
    (overall.collect(), by_user(examples, &trials))
}

/// Each trial holds a group, and the hit on each later list of the ranker that was trained without it.
fn by_user(examples: &Examples, trials: &[(Group, Vec<f64>)]) -> Vec<UserImportance> {
    let mut lists_of: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    examples.users.iter().enumerate().for_each(|(list, user)| lists_of.entry(user).or_default().push(list));
    let column = |(user, lists): (&str, Vec<usize>)| {
        let groups = trials.iter().filter(|(group, _)| group.name != group.category);
        let without = groups.map(|(group, hits)| (group.name, lists.iter().map(|list| hits[*list]).sum::<f64>()));
        let groups = without.sorted_by(|a, b| a.1.total_cmp(&b.1)).take(GROUPS_PER_USER).map(|(name, _)| name);
        UserImportance { user: user.to_owned(), lists: lists.len(), groups: groups.collect() }
    };
    let columns = lists_of.into_iter().filter(|(_, lists)| lists.len() >= FEWEST_LISTS_PER_USER).map(column);
    columns.sorted_by_key(|user| std::cmp::Reverse(user.lists)).collect()
}
