//! The features that questions and services are ranked by.
//!
//! A flag such as "it is morning" is the same for every candidate, so no weighted sum could use it. Here each context
//! feature is the candidate's share of the picks made in that context. A share backs off to the user's overall share
//! and then to everyone's. A candidate is a set of services: a topic's members, or one service alone.

mod habits;
mod kinship;
mod names;
mod quality;
mod resemblance;

use signpost_catalog::Slot;

pub(crate) use self::habits::add_habits;
pub(crate) use self::kinship::add_kinship;
pub use self::names::{FEATURES, FeatureName, feature_names};
pub(crate) use self::names::{Feature, Row};
pub(crate) use self::quality::quality_of_service;
use crate::history::{Crowd, Setting};
use crate::ranking::{Lists, Ranker};

/// How many picks a share's prior is worth, for one user's shares and for everyone's.
pub(crate) const OWN_SMOOTHING: f32 = 3.0;
const CROWD_SMOOTHING: f32 = 10.0;

/// The feature that each of [`crate::history::Past::settings`] gives.
const CROWD_FEATURES: [Feature; 8] = [
    Feature::ServiceUsage,
    Feature::CrowdDaypart,
    Feature::CrowdHour,
    Feature::CrowdCity,
    Feature::CrowdPlace,
    Feature::CrowdDevice,
    Feature::CrowdAfterArea,
    Feature::CrowdAfterService,
];

/// Sets each candidate's share of everyone's picks in each setting. `holders` gives the positions of the candidates
/// that hold a service, and the rows' belief mass is the prior.
pub(crate) fn add_crowd<I: Iterator<Item = usize>>(
    rows: &mut [Row],
    crowd: &Crowd,
    settings: [Option<Setting>; CROWD_FEATURES.len()],
    holders: impl Fn(Slot) -> I,
) {
    let mut counts = vec![0_u32; rows.len()];
    for (feature, setting) in CROWD_FEATURES.into_iter().zip(settings) {
        let mut total = 0;
        counts.fill(0);
        for slot in crowd.sample(setting) {
            total += u32::from(holders(slot).map(|at| counts[at] += 1).count() > 0);
        }
        let prior = if feature == Feature::ServiceUsage { Feature::BeliefMass } else { Feature::ServiceUsage };
        for (row, count) in rows.iter_mut().zip(&counts) {
            row[feature] = share(*count as f32, total as f32, row[prior], CROWD_SMOOTHING);
        }
    }
}

/// A share that starts at `prior`, which is worth `smoothing` observations.
pub(crate) fn share(count: f32, total: f32, prior: f32, smoothing: f32) -> f32 {
    (count + smoothing * prior) / (total + smoothing)
}

/// A yes or no whose logarithm is one or zero.
fn flag(holds: bool) -> f32 {
    if holds { std::f32::consts::E } else { 1.0 }
}

/// The ranker that serves before any training: information gain, then the user's habits, then everyone's.
pub fn built_in_ranker() -> Ranker {
    let weights = [
        (Feature::InformationGain, 1.0),
        (Feature::Habit, 2.0),
        (Feature::ServiceUsage, 0.05),
        (Feature::CrowdDaypart, 0.1),
        (Feature::CrowdHour, 0.05),
        (Feature::CrowdPlace, 0.05),
        (Feature::CrowdDevice, 0.05),
        (Feature::CrowdCity, 0.05),
        (Feature::CrowdAfterService, 0.2),
    ];
    Ranker::fixed(weights.map(|(feature, weight)| (feature.name(), weight)))
}

/// The rows as one ungraded list.
pub(crate) fn as_list(rows: &[Row]) -> Lists {
    let mut lists = Lists::new(feature_names());
    lists.push(rows.iter().map(|row| (row, 0)));
    lists
}
