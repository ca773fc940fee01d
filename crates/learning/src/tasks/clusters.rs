//! Grouping the goals of many users: k-means from the commonest intents, joining centres that meet.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use signpost_language::embedding::{DIMENSIONS, Vector};

use super::FEWEST_USERS;
use super::wordings::Wording;

/// A goal less like every centre than this belongs to no cluster.
pub(super) const LEAST_SIMILARITY: f32 = 0.35;
/// Centres this alike are one cluster.
const SAME_CLUSTER: f32 = 0.9;
/// An intent with this share of all goals starts a cluster of its own.
const COMMON_SHARE: f32 = 0.001;
/// A rarer intent does so only if it is less like every other cluster than this.
const DISTINCT: f32 = 0.5;
const MOST_CLUSTERS: usize = 1_000;
const ROUNDS: usize = 6;

/// A wording, and where it lies in the space that is being clustered.
#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    pub wording: &'a Wording,
    pub vector: &'a Vector,
}

/// The clusters, largest first. A point that is near none is left out.
pub(super) fn clusters<'a>(points: &[Point<'a>]) -> Vec<Vec<Point<'a>>> {
    let mut clusters = seeds(points);
    for _ in 0..ROUNDS {
        let centres = clusters.iter().map(|cluster| centre(cluster)).collect_vec();
        let homes: Vec<_> = points.par_iter().map(|point| nearest(&centres, point.vector, LEAST_SIMILARITY)).collect();
        clusters.iter_mut().for_each(Vec::clear);
        for (point, home) in points.iter().zip(homes) {
            if let Some(home) = home {
                clusters[home].push(*point);
            }
        }
        clusters = joined(clusters);
    }
    clusters
}

/// The position of the centre that is most like a vector, if it is at least `least` like it.
pub(super) fn nearest(centres: &[Vector], vector: &Vector, least: f32) -> Option<usize> {
    let similarities = centres.iter().map(|centre| centre.similarity(vector)).enumerate();
    let (at, similarity) = similarities.max_by(|left, right| left.1.total_cmp(&right.1))?;
    (similarity >= least).then_some(at)
}

/// Starting from intents keeps "a hotel in Rome" and "a car in Rome" apart, which their vectors alone would not.
fn seeds<'a>(points: &[Point<'a>]) -> Vec<Vec<Point<'a>>> {
    let common = COMMON_SHARE * weight(points) as f32;
    let by_frame = points.iter().copied().into_group_map_by(|point| &point.wording.frame);
    let (mut centres, mut seeds) = (Vec::new(), Vec::new());
    for (_, group) in by_frame.into_iter().sorted_by_cached_key(|(frame, group)| (Reverse(weight(group)), *frame)) {
        if weight(&group) < FEWEST_USERS || seeds.len() == MOST_CLUSTERS {
            break;
        }
        let centre = centre(&group);
        if weight(&group) as f32 >= common || nearest(&centres, &centre, DISTINCT).is_none() {
            centres.push(centre);
            seeds.push(group);
        }
    }
    seeds
}

/// The clusters, after each has joined any larger one that means the same.
fn joined(mut clusters: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    clusters.retain(|cluster| !cluster.is_empty());
    clusters.sort_by_cached_key(|cluster| Reverse(weight(cluster)));
    let (mut centres, mut kept) = (Vec::new(), Vec::<Vec<Point>>::new());
    for cluster in clusters {
        let centre = centre(&cluster);
        match nearest(&centres, &centre, SAME_CLUSTER) {
            Some(at) => kept[at].extend(cluster),
            None => {
                centres.push(centre);
                kept.push(cluster);
            }
        }
    }
    kept
}

/// Each user counts once for each wording, however often they typed it.
pub(super) fn weight(points: &[Point]) -> usize {
    points.iter().map(|point| point.wording.users.len()).sum()
}

/// The mean direction of some points, by their weights.
pub(super) fn centre(points: &[Point]) -> Vector {
    let mut sum = [0.0; DIMENSIONS];
    for Point { wording, vector } in points {
        sum.iter_mut().zip(vector.values()).for_each(|(total, value)| *total += value * wording.users.len() as f32);
    }
    Vector::from_values(&sum)
}
