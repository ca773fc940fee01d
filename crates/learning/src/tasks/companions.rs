//! The services that are chosen within one mission.

use std::collections::BTreeMap;

use itertools::Itertools;
use signpost_catalog::Slot;

use super::MOST_SUGGESTIONS;
use super::log::Step;
use super::tally::tally;
use crate::numbers::leaders;

/// For each service, those that most users chose in the same mission.
pub(super) fn companions(missions: &[Vec<Step>]) -> BTreeMap<Slot, Vec<Slot>> {
    let pairs = tally(missions.iter().map(|mission| (mission[0].user, mission)), |mission| {
        let services = mission.iter().filter_map(|step| step.service).sorted_unstable().dedup();
        services.array_combinations().map(|pair: [Slot; 2]| (pair, 1.0))
    });
    let both_ways = pairs
        .into_iter()
        .filter(|(_, tally)| tally.is_shared())
        .flat_map(|([left, right], tally)| [(left, (right, tally.users as f32)), (right, (left, tally.users as f32))]);
    let ranked = |(service, others)| (service, leaders(others, MOST_SUGGESTIONS).collect());
    both_ways.into_group_map().into_iter().map(ranked).collect()
}
