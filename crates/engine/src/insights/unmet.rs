//! Grouping the goals that the catalog could not meet.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;
use signpost_language::embedding::Vector;
use signpost_language::words;
use signpost_search::Match;
use utoipa::ToSchema;

use crate::dialogs::Summary;

/// Rewordings of a goal lie above this cosine, and goals that only share a field below it.
const SAME_MEANING: f32 = 0.6;
/// The share of their terms that two goals must have in common, when there is no model.
const SAME_WORDS: f32 = 0.5;
/// Keeps the work linear: once there are this many groups, a rare goal can only join one.
const MOST_GROUPS: usize = 500;
const MOST_REPORTED: usize = 50;
const MOST_WORDINGS: usize = 5;

/// Something that people asked for in vain.
#[derive(Debug, Serialize, ToSchema)]
pub struct UnmetGoal {
    /// The commonest wording.
    #[schema(example = "groom my alpaca")]
    pub goal: String,
    pub dialogs: usize,
    /// How many of those dialogs showed weak matches, of which none was chosen. The rest showed nothing.
    pub weak: usize,
    /// A few other wordings.
    pub wordings: Vec<String>,
}

struct Meaning<'a> {
    terms: BTreeSet<String>,
    vector: Option<&'a Vector>,
}

impl Meaning<'_> {
    fn is_like(&self, other: &Self) -> bool {
        if let Some((own, others)) = self.vector.zip(other.vector) {
            return own.similarity(others) >= SAME_MEANING;
        }
        let shared = self.terms.intersection(&other.terms).count();
        shared as f32 >= SAME_WORDS * (self.terms.len() + other.terms.len() - shared) as f32
    }
}

/// Takes wordings from the commonest down. Each joins the first group whose leader it is like, or leads a new one.
pub(super) fn group<'a>(dialogs: impl Iterator<Item = &'a Summary>) -> Vec<UnmetGoal> {
    let unmet = dialogs.filter(|dialog| dialog.fit != Match::Good && dialog.chosen.is_none());
    let wordings = unmet.into_group_map_by(|dialog| dialog.goal.trim().to_lowercase());
    let mut groups: Vec<(Meaning, UnmetGoal)> = Vec::new();
    for alike in wordings.values().sorted_by_key(|alike| (Reverse(alike.len()), &alike[0].goal)) {
        let (goal, dialogs) = (alike[0].goal.clone(), alike.len());
        let weak = alike.iter().filter(|dialog| dialog.fit == Match::Weak).count();
        let meaning = Meaning { terms: words::terms(&goal).into_iter().collect(), vector: alike[0].vector.as_ref() };
        if let Some((_, group)) = groups.iter_mut().find(|(leader, _)| leader.is_like(&meaning)) {
            group.dialogs += dialogs;
            group.weak += weak;
            if group.wordings.len() < MOST_WORDINGS {
                group.wordings.push(goal);
            }
        } else if groups.len() < MOST_GROUPS {
            groups.push((meaning, UnmetGoal { goal, dialogs, weak, wordings: Vec::new() }));
        }
    }
    groups
        .into_iter()
        .map(|(_, group)| group)
        .sorted_by_key(|group| Reverse(group.dialogs))
        .take(MOST_REPORTED)
        .collect()
}
