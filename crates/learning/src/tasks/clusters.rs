//! Merging the goals of many users into tasks: k-means from the commonest intents, joining centres that meet.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use signpost_language::embedding::{DIMENSIONS, Vector};

use super::{FEWEST_USERS, Frame};

/// A goal further than this from every centre belongs to no task.
const LEAST_SIMILARITY: f32 = 0.35;
/// Centres this alike are one task.
const SAME_TASK: f32 = 0.9;
/// An intent with this share of all goals starts a task of its own.
const COMMON_SHARE: f32 = 0.001;
/// A rarer intent does so only if it is less like every other task than this.
const DISTINCT: f32 = 0.5;
const MOST_TASKS: usize = 1_000;
/// The centres are fitted on a sample of this many wordings, which keeps training linear.
const MOST_FITTED: usize = 30_000;
const ROUNDS: usize = 6;

/// One way of putting a goal.
pub(super) struct Wording {
    pub vector: Vector,
    pub frame: Frame,
    /// The object as it was typed, singular or plural.
    pub object: String,
    /// Who typed it, each once.
    pub users: Vec<u32>,
}

/// The centre of each task.
pub(super) fn centres(wordings: &[Wording]) -> Vec<Vector> {
    let stride = wordings.len().div_ceil(MOST_FITTED).max(1);
    let sample = wordings.iter().enumerate().filter(|(at, wording)| at % stride == 0 || wording.users.len() >= stride);
    let sample = sample.map(|(_, wording)| wording).collect_vec();
    let mut centres = seeds(&sample);
    for _ in 0..ROUNDS {
        let nearest: Vec<_> = sample.par_iter().map(|wording| nearest(&centres, &wording.vector)).collect();
        let mut groups = vec![Vec::new(); centres.len()];
        nearest
            .into_iter()
            .zip(&sample)
            .for_each(|(centre, wording)| centre.into_iter().for_each(|at| groups[at].push(*wording)));
        centres = joined(groups);
    }
    centres
}

/// The position of the centre that a vector belongs to, if it is near enough to any.
pub(super) fn nearest<'a>(centres: impl IntoIterator<Item = &'a Vector>, vector: &Vector) -> Option<usize> {
    closest(centres, vector, LEAST_SIMILARITY)
}

fn closest<'a>(centres: impl IntoIterator<Item = &'a Vector>, vector: &Vector, least: f32) -> Option<usize> {
    let similarities = centres.into_iter().map(|centre| centre.similarity(vector)).enumerate();
    similarities
        .filter(|(_, similarity)| *similarity >= least)
        .max_by(|left, right| left.1.total_cmp(&right.1))
        .map(|(at, _)| at)
}

/// Starting from intents keeps "a hotel in Rome" and "a car in Rome" apart, which their vectors alone would not.
fn seeds(sample: &[&Wording]) -> Vec<Vector> {
    let common = COMMON_SHARE * weight(sample) as f32;
    let by_frame = sample.iter().copied().into_group_map_by(|wording| &wording.frame);
    let mut seeds = Vec::new();
    for (_, group) in by_frame.iter().sorted_by_cached_key(|(frame, group)| (Reverse(weight(group)), **frame)) {
        if weight(group) < FEWEST_USERS as usize || seeds.len() == MOST_TASKS {
            break;
        }
        let centre = centre(group);
        if weight(group) as f32 >= common || closest(&seeds, &centre, DISTINCT).is_none() {
            seeds.push(centre);
        }
    }
    seeds
}

/// The centres of the groups, after each has joined any larger one that means the same.
fn joined(mut groups: Vec<Vec<&Wording>>) -> Vec<Vector> {
    groups.retain(|group| !group.is_empty());
    groups.sort_by_cached_key(|group| Reverse(weight(group)));
    let (mut centres, mut kept) = (Vec::new(), Vec::<Vec<&Wording>>::new());
    for group in groups {
        let centre = centre(&group);
        match closest(&centres, &centre, SAME_TASK) {
            Some(at) => kept[at].extend(group),
            None => {
                centres.push(centre);
                kept.push(group);
            }
        }
    }
    kept.iter().map(|group| centre(group)).collect()
}

fn weight(group: &[&Wording]) -> usize {
    group.iter().map(|wording| wording.users.len()).sum()
}

/// Each user counts once for each wording, however often they typed it.
pub(super) fn centre(group: &[&Wording]) -> Vector {
    let mut sum = [0.0; DIMENSIONS];
    for wording in group {
        sum.iter_mut()
            .zip(wording.vector.values())
            .for_each(|(total, value)| *total += value * wording.users.len() as f32);
    }
    Vector::from_values(&sum)
}
