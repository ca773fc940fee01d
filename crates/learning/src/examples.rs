//! The lists that a ranker learns from, and those that it is judged by.

use std::sync::Arc;

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::TooLittleData;
use crate::features::{Row, as_list, built_in_ranker, feature_names};
use crate::graph::Vertex;
use crate::ranking::{Lists, Ranker};
use crate::replay::Moment;

pub(crate) const FEWEST_TO_LEARN_FROM: usize = 10;
pub(crate) const FEWEST_TO_JUDGE_BY: usize = 2;
/// A long list keeps its wanted rows, this many of the likeliest others, and a sample of the rest.
const LIKELIEST_ROWS: usize = 16;
const SAMPLED_ROWS: usize = 12;

/// Lists from the earlier events, to train on, and from the later ones, to judge by.
pub struct Examples {
    pub earlier: Lists,
    pub later: Lists,
    /// How many of the earlier lists are turns of real dialogs.
    pub dialog_turns: usize,
    /// Whose each later list is.
    pub(crate) users: Vec<Arc<str>>,
    /// The question of each later row. Lists of services have none.
    pub(crate) vertices: Vec<Vertex>,
    /// How many later events gave no list of services, because the one used was not a candidate.
    pub(crate) missed: usize,
    /// Says which rows of a long list are the likeliest.
    likelihood: Ranker,
}

impl Examples {
    pub(crate) fn new() -> Self {
        let (earlier, later) = (Lists::new(feature_names()), Lists::new(feature_names()));
        Self {
            earlier,
            later,
            dialog_turns: 0,
            users: Vec::new(),
            vertices: Vec::new(),
            missed: 0,
            likelihood: built_in_ranker(),
        }
    }

    /// Refuses lists that are too few to train a ranker on.
    pub fn enough(self) -> Result<Self, TooLittleData> {
        match (self.earlier.len(), self.later.len()) {
            (FEWEST_TO_LEARN_FROM.., FEWEST_TO_JUDGE_BY..) => Ok(self),
            (earlier, later) => Err(TooLittleData::Choices { earlier, later }),
        }
    }

    /// Adds a list, unless it has nothing to tell apart. Returns the positions of the rows kept in a later list.
    pub(crate) fn add(&mut self, &Moment { used, is_later, .. }: &Moment, rows: &[Row], wanted: &[bool]) -> Vec<usize> {
        let (right, mut wrong): (Vec<usize>, Vec<usize>) = (0..rows.len()).partition(|at| wanted[*at]);
        if right.is_empty() || wrong.is_empty() {
            return Vec::new();
        }
        let mut kept = right.into_iter().map(|at| (at, 1.0)).collect_vec();
        if wrong.len() > LIKELIEST_ROWS + SAMPLED_ROWS {
            let scores = self.likelihood.scores(&as_list(rows));
            wrong.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
            let rest = wrong.split_off(LIKELIEST_ROWS);
            let mut random = StdRng::seed_from_u64(used.pick.second() as u64 ^ rows.len() as u64);
            kept.extend(
                rest.sample(&mut random, SAMPLED_ROWS).map(|at| (*at, rest.len() as f32 / SAMPLED_ROWS as f32)),
            );
        }
        kept.extend(wrong.into_iter().map(|at| (at, 1.0)));
        let sample = kept.iter().map(|(at, stands_for)| (&rows[*at], u8::from(wanted[*at]), *stands_for));
        if !is_later {
            self.earlier.push_sample(sample);
            return Vec::new();
        }
        self.later.push_sample(sample);
        self.users.push(used.user.clone());
        kept.into_iter().map(|(at, _)| at).collect()
    }
}
