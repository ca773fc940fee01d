//! The action model: the steps that a process is made of, found from events with no labels.

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::events::{Sparse, dot};

/// A little under one, so that rounding cannot seed a second centre on the same event.
const SAME_EVENT: f32 = 0.999;
const CLUSTERING_ROUNDS: usize = 12;
/// The independent model keeps this many of the commonest terms, and drops the infrequent ones.
const MOST_INDEPENDENT: usize = 200;

/// What counts as an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Actions {
    /// An event is the one action whose centre is nearest.
    Clusters(Vec<Vec<f32>>),
    /// Each of this many terms is an action, and an event takes part in all that it holds.
    Independent(usize),
}

impl Actions {
    pub fn independent(terms: usize) -> Self {
        Self::Independent(terms.min(MOST_INDEPENDENT))
    }

    /// Spherical k-means, seeded by k-means++. It finds fewer clusters when there are too few distinct events.
    pub fn clusters(events: &[Sparse], terms: usize, most: usize) -> Self {
        let mut random = StdRng::seed_from_u64(0);
        let mut centres = Vec::new();
        let mut distances: Vec<_> = events.iter().map(|event| (event, f32::from(!event.is_empty()))).collect();
        while centres.len() < most
            && let Ok((seed, _)) = distances.choose_weighted(&mut random, |(_, distance)| *distance)
        {
            let centre = centre_of([*seed], terms);
            for (event, distance) in &mut distances {
                *distance = distance.min(SAME_EVENT - dot(event, &centre)).max(0.0);
            }
            centres.push(centre);
        }
        for _ in 0..CLUSTERING_ROUNDS {
            let mut members = vec![Vec::new(); centres.len()];
            for event in events {
                if let Some(nearest) = centres.iter().map(|centre| dot(event, centre)).position_max_by(f32::total_cmp) {
                    members[nearest].push(event);
                }
            }
            centres = members.into_iter().filter(|of| !of.is_empty()).map(|of| centre_of(of, terms)).collect();
        }
        Self::Clusters(centres)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Clusters(centres) => centres.len(),
            Self::Independent(terms) => *terms,
        }
    }

    /// How strongly a vector points to each action. It is linear, so the loadings of a sum are the sum of loadings.
    pub fn loadings(&self, vector: &Sparse) -> Sparse {
        match self {
            Self::Clusters(centres) => centres.iter().map(|centre| dot(vector, centre)).enumerate().collect(),
            Self::Independent(terms) => vector.iter().copied().filter(|(term, _)| term < terms).collect(),
        }
    }

    /// The actions of an event with these loadings, taken with those of the earlier events. The weights sum to one.
    pub fn of(&self, own: &Sparse, earlier: &Sparse) -> Sparse {
        match self {
            Self::Clusters(_) => {
                let joint = own.iter().map(|(action, own)| own + earlier.get(*action).map_or(0.0, |(_, more)| *more));
                joint.position_max_by(f32::total_cmp).map(|action| (action, 1.0)).into_iter().collect()
            }
            Self::Independent(_) => {
                let total: f32 = own.iter().chain(earlier).map(|(_, weight)| weight).sum();
                own.iter().chain(earlier).map(|(action, weight)| (*action, weight / total)).collect()
            }
        }
    }
}

fn centre_of<'a>(events: impl IntoIterator<Item = &'a Sparse>, terms: usize) -> Vec<f32> {
    let mut centre = vec![0.0; terms];
    events.into_iter().flatten().for_each(|(term, value)| centre[*term] += value);
    let length = centre.iter().map(|value: &f32| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
    centre.iter().map(|value| value / length).collect()
}
