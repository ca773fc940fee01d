//! The services that are chosen within one mission.

use std::collections::BTreeMap;

use itertools::Itertools;
use signpost_catalog::Slot;

use super::FEWEST_USERS;
use super::graph::{MOST_SUGGESTIONS, best, tally};
use super::log::Step;

/// For each service, those that most users chose in the same mission.
pub(super) fn companions(missions: &[Vec<Step>]) -> BTreeMap<Slot, Vec<Slot>> {
    let pairs = missions.iter().flat_map(|mission| {
        let services = mission.iter().filter_map(|step| step.service).sorted_unstable().dedup();
        services.array_combinations::<2>().map(|pair| (mission[0].user, pair))
    });
    let shared = tally(pairs).into_iter().filter(|(_, tally)| tally.users >= FEWEST_USERS);
    let both_ways = shared
        .flat_map(|([left, right], tally)| [(left, (right, tally.users as f32)), (right, (left, tally.users as f32))]);
    let ranked = |others: Vec<(Slot, f32)>| {
        best(others.into_iter(), MOST_SUGGESTIONS).into_iter().map(|(other, _)| other).collect()
    };
    both_ways.into_group_map().into_iter().map(|(service, others)| (service, ranked(others))).collect()
}
