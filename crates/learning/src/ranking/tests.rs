//! AdaRank ignores constant features and input order, stays finite, learns inverted and complementary features, and
//! binds by name. Metrics agree with a plain computation, and LETOR files survive a round trip.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

type List = Vec<(Vec<f32>, u8)>;

const METRICS: [Metric; 3] = [Metric::Precision(1), Metric::Ndcg(10), Metric::Map];

fn lists(features: &[&str], lists: impl IntoIterator<Item = List>) -> Lists {
    let mut all = Lists::new(features.iter().map(ToString::to_string).collect());
    lists.into_iter().for_each(|list| all.push(list));
    all
}

/// Lists of five random rows, in which the row with the highest `appeal` is the wanted one.
fn chosen_by(features: usize, seed: u64, appeal: impl Fn(&[f32]) -> f32) -> Vec<List> {
    let mut random = StdRng::seed_from_u64(seed);
    let mut list = |_| {
        let rows = (0..5).map(|_| (0..features).map(|_| random.random::<f32>()).collect_vec()).collect_vec();
        let best = rows.iter().map(|row| appeal(row)).position_max_by(f32::total_cmp);
        rows.into_iter().enumerate().map(|(at, row)| (row, u8::from(Some(at) == best))).collect()
    };
    (0..400).map(&mut list).collect()
}

fn weight(ranker: &Ranker, feature: &str) -> f32 {
    ranker.weights().iter().find(|weight| weight.feature == feature).map_or(0.0, |weight| weight.weight)
}

#[test]
fn a_constant_feature_earns_nothing_from_the_input_order() {
    let mut wanted_first = chosen_by(2, 1, |row| row[0] + row[1]);
    for list in &mut wanted_first {
        list.sort_by_key(|(_, grade)| std::cmp::Reverse(*grade));
        list.iter_mut().for_each(|(row, _)| row[1] = 1.0);
    }
    let reversed = wanted_first.iter().map(|list| list.iter().rev().cloned().collect()).collect_vec();
    for metric in METRICS {
        let train = |data: &[List]| Ranker::adarank(&lists(&["useful", "morning"], data.to_vec()), metric);
        assert_eq!(train(&wanted_first), train(&reversed));
        assert_eq!(weight(&train(&wanted_first), "morning"), 0.0);
        assert!(weight(&train(&wanted_first), "useful") > 0.0);
    }
}

#[test]
fn one_list_and_one_perfect_feature_give_a_finite_weight() {
    let data = lists(&["perfect"], [vec![(vec![0.0], 0), (vec![1.0], 1)]]);
    for metric in METRICS {
        for ranker in [Ranker::adarank(&data, metric), Ranker::adarank_with_blend(&data, metric)] {
            assert!(ranker.weights().iter().all(|weight| weight.weight.is_finite()));
            assert_eq!(ranker.measure(&data, metric), 1.0);
        }
    }
}

#[test]
fn a_preference_for_low_latency_is_learned() {
    let data = |seed| lists(&["latency", "noise"], chosen_by(2, seed, |row| -row[0]));
    let ranker = Ranker::adarank(&data(1), Metric::Precision(1));
    assert!(weight(&ranker, "latency") < 0.0);
    assert_eq!(ranker.measure(&data(2), Metric::Precision(1)), 1.0);
}

#[test]
fn complementary_features_both_get_weight() {
    let data = |seed| lists(&["strong", "weak", "noise"], chosen_by(3, seed, |row| 2.0 * row[0] + row[1]));
    for metric in METRICS {
        let ranker = Ranker::adarank(&data(1), metric);
        assert!(weight(&ranker, "strong") > weight(&ranker, "weak") && weight(&ranker, "weak") > 0.0, "{ranker:?}");
        assert!(ranker.measure(&data(2), Metric::Precision(1)) > 0.9);
    }
}

#[test]
fn the_blend_learns_what_no_weighted_sum_can() {
    let data = |seed| lists(&["a", "b"], chosen_by(2, seed, |row| -(row[0].ln() - row[1].ln()).abs()));
    let measure = |ranker: Ranker| ranker.measure(&data(2), Metric::Precision(1));
    let (linear, blended) =
        (measure(Ranker::adarank(&data(1), METRICS[1])), measure(Ranker::adarank_with_blend(&data(1), METRICS[1])));
    assert!(blended > linear + 0.2, "{linear} against {blended}");
}

#[test]
fn a_saved_model_binds_to_its_features_by_name() {
    let rows = chosen_by(2, 1, |row| row[0] * row[1]);
    let original = lists(&["a", "b"], rows.clone());
    let saved = postcard::to_stdvec(&Ranker::adarank_with_blend(&original, METRICS[1])).unwrap();
    let loaded: Ranker = postcard::from_bytes(&saved).unwrap();
    let rearranged =
        rows.iter().map(|list| list.iter().map(|(row, grade)| (vec![row[1], 7.0, row[0]], *grade)).collect());
    let rearranged = lists(&["b", "new", "a"], rearranged);
    assert_eq!(loaded.check(rearranged.features()), Ok(()));
    assert_eq!(loaded.scores(&rearranged), loaded.scores(&original));
    assert_eq!(loaded.check(&["a".to_owned()]), Err(UnknownFeature("b".to_owned())));
}

#[test]
fn a_sampled_row_counts_for_those_it_stands_for() {
    let mut sample = Lists::new([].into());
    sample.push_sample([([], 0, 9.0), ([], 1, 1.0)]);
    assert_eq!(Metric::Map.mean(&sample, &[2.0, 1.0]), 0.1);
}

#[test]
fn a_broken_letor_line_is_named() {
    let check = |text, expected: &str| {
        let message = letor::read(text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    };
    check("# a title\n\n1 1:0.5", "line 3: `qid:` must follow");
    check("-1 qid:1 1:0.5", "line 1: the grade \"-1\"");
    check("1 qid:1 0:0.5", "line 1: \"0:0.5\" is not a feature number");
    check("1 qid:1 1:NaN", "line 1: \"1:NaN\"");
    check("1 qid:1 99999999:1", "line 1: \"99999999:1\"");
}

#[test]
fn letor_rows_may_be_sparse_and_interleaved() {
    let read = letor::read("1 qid:a 2:0.5 # first\r\n0 qid:b 1:1\r\n0.0\tqid:a 1:2").unwrap();
    assert_eq!(read, lists(&["1", "2"], [vec![(vec![0.0, 0.5], 1), (vec![2.0, 0.0], 0)], vec![(vec![1.0, 0.0], 0)]]));
}

/// The textbook measure of grades that are in ranked order.
fn plain(metric: Metric, ranked: &[u8]) -> f64 {
    let wanted = |grades: &[u8], k: usize| grades.iter().take(k).filter(|grade| **grade > 0).count() as f64;
    let dcg = |grades: &[u8], k: usize| {
        (1..)
            .zip(grades)
            .take(k)
            .map(|(rank, &g)| (2f64.powi(g.into()) - 1.0) / f64::from(rank + 1).log2())
            .sum::<f64>()
    };
    let all = wanted(ranked, usize::MAX).max(1.0);
    match metric {
        Metric::Precision(k) => wanted(ranked, k) / k as f64,
        Metric::Recall(k) => wanted(ranked, k) / all,
        Metric::Ndcg(k) => dcg(ranked, k) / dcg(&ranked.iter().copied().sorted().rev().collect_vec(), k).max(1.0),
        Metric::Map => {
            ranked.iter().positions(|g| *g > 0).map(|at| wanted(ranked, at + 1) / (at + 1) as f64).sum::<f64>() / all
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_measure_is_the_mean_over_the_orders_of_tied_rows(rows in prop::collection::vec((0..3_u8, 0..4_u8), 1..6)) {
        let list = lists(&[], [rows.iter().map(|(_, grade)| (Vec::new(), *grade)).collect()]);
        let scores = rows.iter().map(|(score, _)| f32::from(*score)).collect_vec();
        let orders = rows.iter().permutations(rows.len()).filter(|order| order.is_sorted_by(|a, b| a.0 >= b.0));
        let orders = orders.map(|order| order.iter().map(|(_, grade)| *grade).collect_vec()).collect_vec();
        for metric in [Metric::Precision(2), Metric::Recall(2), Metric::Ndcg(3), Metric::Map] {
            let expected = orders.iter().map(|order| plain(metric, order)).sum::<f64>() / orders.len() as f64;
            prop_assert!((metric.mean(&list, &scores) - expected).abs() < 1e-9, "{}", metric);
        }
    }

    #[test]
    fn letor_files_read_back_as_written(
        data in prop::collection::vec(prop::collection::vec((prop::collection::vec(-1e9..1e9_f32, 3), 0..5_u8), 1..5), 1..5),
    ) {
        let (original, mut file) = (lists(&["1", "2", "3"], data), Vec::new());
        letor::write(&original, &mut file).unwrap();
        prop_assert_eq!(letor::read(&String::from_utf8(file).unwrap()).unwrap(), original);
    }
}
