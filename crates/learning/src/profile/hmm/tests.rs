//! The number of states is found, and the recursions agree with sums over every path and never underflow.

use itertools::Itertools;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

/// Stays with one of `tasks` for a while, each having five symbols of its own.
fn simulate(tasks: u32, length: usize, seed: u64) -> Vec<u32> {
    let (mut chance, mut task) = (StdRng::seed_from_u64(seed), 0);
    let step = |_| {
        if chance.random_bool(0.1) {
            task = chance.random_range(0..tasks);
        }
        task * 5 + chance.random_range(0..5)
    };
    (0..length).map(step).collect()
}

#[test]
fn the_number_of_states_comes_from_the_data() {
    for (tasks, seed) in (1..=5).cartesian_product(0..3) {
        let model = Hmm::fit(&[&simulate(tasks, 900, seed)], tasks as usize * 5);
        assert_eq!(model.states(), tasks as usize, "seed {seed}");
    }
}

#[test]
fn likelihood_and_posteriors_equal_the_sum_over_every_path() {
    let model = Hmm::fit(&[&simulate(3, 300, 1)], 15);
    let (sequence, states) = ([0, 7, 8, 14, 2], model.states());
    let chance = |path: &Vec<usize>| {
        let moves: f64 = path.windows(2).map(|pair| model.transition[pair[0] * states + pair[1]]).product();
        let emitted: f64 =
            path.iter().zip(sequence).map(|(state, symbol)| model.emission[symbol as usize * states + state]).product();
        model.start[path[0]] * moves * emitted
    };
    let paths = sequence.iter().map(|_| 0..states).multi_cartesian_product().collect_vec();
    let total: f64 = paths.iter().map(chance).sum();
    assert!((model.log_likelihood(&sequence) - total.ln()).abs() < 1e-9);
    for (at, posterior) in model.posteriors(&sequence).into_iter().enumerate() {
        let through: f64 = paths.iter().filter(|path| path[at / states] == at % states).map(chance).sum();
        assert!((posterior - through / total).abs() < 1e-9);
    }
}

#[test]
fn each_step_raises_the_likelihood_of_a_sequence_far_too_long_for_unscaled_sums() {
    let sequence = simulate(3, 50_000, 2);
    let mut model = Hmm::seeded(&[&sequence], 3, &Smoothing::of(&[&sequence], 15), 0);
    let likelihoods = (0..10).map(|_| model.improve(&[&sequence], &Smoothing::default())).collect_vec();
    assert!(likelihoods.iter().all(|likelihood| likelihood.is_finite()));
    assert!(likelihoods.windows(2).all(|pair| pair[1] >= pair[0] - 1e-6), "{likelihoods:?}");
}

#[test]
fn one_observation_gives_one_state() {
    assert_eq!(Hmm::fit(&[&[0]], 1).next_state(&[0]), [1.0]);
}
