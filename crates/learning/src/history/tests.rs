//! The Logical Graph stays acyclic, and what is counted does not depend on the order in which events arrive.

use itertools::Itertools;
use jiff::Timestamp;
use jiff::tz::Offset;
use petgraph::algo::is_cyclic_directed;
use petgraph::graphmap::DiGraphMap;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use signpost_catalog::{Catalog, Event, LocalTime, Service};
use signpost_ontology::{Ontology, categories};

use super::*;
use crate::questions::{Exchange, Trail};

const TOPICS: [&str; 4] = ["hotel", "flight", "car", "train"];

fn world() -> (Catalog, Ontology) {
    let service = |topic: &str| Service { id: topic.into(), categories: vec![topic.into()], ..Service::default() };
    let catalog = Catalog::of(TOPICS.map(service));
    let ontology = Ontology::new(categories(&catalog));
    (catalog, ontology)
}

fn pick((catalog, ontology): &(Catalog, Ontology), slot: Slot, minute: i64, accepted: &[usize]) -> Pick {
    let time = Some(LocalTime::new(Timestamp::from_second(minute * 60).unwrap(), Offset::UTC));
    let yes = accepted.iter().map(|at| TOPICS[*at].to_owned()).collect();
    let trail = Trail { turns: vec![Exchange { yes, ..Exchange::default() }] };
    Pick::new(&Event { time, ..Event::default() }, slot, &trail, catalog, ontology)
}

#[test]
fn a_run_ends_at_a_long_pause_and_leaves_out_the_future() {
    let (world, mut history) = (world(), History::default());
    for (slot, minute) in [(0, 0), (1, 600), (2, 700), (3, 900)] {
        history.record("u", false, pick(&world, slot, minute, &[]));
    }
    let run_at = |minute| {
        let past = history.past(Some("u"), pick(&world, 0, minute, &[]).situation);
        past.run().iter().map(|pick| pick.slot).collect_vec()
    };
    assert_eq!([run_at(710), run_at(890), run_at(905)], [vec![1, 2], vec![], vec![3]]);
}

#[test]
fn only_a_users_latest_picks_are_kept() {
    let (world, mut history) = (world(), History::default());
    for minute in (0..=PICKS_PER_USER as i64).rev() {
        history.record("u", false, pick(&world, u32::from(minute == 0), minute, &[]));
    }
    assert_eq!(history.past(Some("u"), pick(&world, 0, 0, &[]).situation).services().collect_vec(), [0]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_logical_graph_has_no_cycle_and_counts_every_pass(
        paths in prop::collection::vec(prop::collection::vec(0..TOPICS.len(), 1..5), 1..12),
    ) {
        let (world, mut history) = (world(), History::default());
        paths.iter().for_each(|path| history.record("u", false, pick(&world, 0, 0, path)));
        let drawing = history.graph.draw(&world.1, usize::MAX);
        let graph = DiGraphMap::<&str, ()>::from_edges(drawing.edges.iter().map(|edge| (&*edge.from, &*edge.to)));
        prop_assert!(!is_cyclic_directed(&graph));
        let passes: u32 = drawing.nodes.iter().map(|node| node.passes).sum();
        prop_assert_eq!(passes as usize, paths.len() + paths.concat().len());
    }

    #[test]
    fn what_follows_what_is_counted_by_time_and_not_by_arrival(arrivals in Just(vec![0, 1, 2, 3]).prop_shuffle()) {
        let (world, mut history) = (world(), History::default());
        arrivals.iter().for_each(|slot| history.record("u", false, pick(&world, *slot, i64::from(*slot), &[])));
        let after = |slot| history.crowd.sample(Some(Setting::AfterService(slot))).collect_vec();
        prop_assert_eq!([0, 1, 2, 3].map(after), [vec![1], vec![2], vec![3], vec![]]);
    }
}
