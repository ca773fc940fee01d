//! Times Baum-Welch. Prints each case as a line of JSON, with its data and starting model, so that
//! `benches/peers/task_model.py` can give hmmlearn the same work.

use std::time::Instant;

use anyhow::Context;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use signpost_learning::profile::hmm::{Hmm, Smoothing};

const STEPS: usize = 50;
const RUNS: usize = 3;
const RESOURCES_PER_TASK: usize = 40;
/// Tasks, sittings, and activities in each sitting.
const CASES: [(usize, usize, usize); 4] = [(5, 40, 40), (5, 400, 40), (5, 1, 20_000), (12, 1, 20_000)];

pub fn run() -> anyhow::Result<()> {
    for (tasks, sittings, length) in CASES {
        let mut chance = StdRng::seed_from_u64(1);
        let sequences: Vec<Vec<u32>> = (0..sittings).map(|_| sitting(tasks, length, &mut chance)).collect();
        let sequences: Vec<&[u32]> = sequences.iter().map(Vec::as_slice).collect();
        let first = random_model(tasks, &mut chance);
        let train = |_| {
            let (started, mut model) = (Instant::now(), first.clone());
            for _ in 0..STEPS {
                model.improve(&sequences, &Smoothing::default());
            }
            (started.elapsed(), model)
        };
        let (took, model) = (0..RUNS).map(train).min_by_key(|(took, _)| *took).context("nothing ran")?;
        let likelihood: f64 = sequences.iter().map(|sequence| model.log_likelihood(sequence)).sum();
        let started = Instant::now();
        let chosen = Hmm::fit(&sequences, tasks * RESOURCES_PER_TASK).states();
        let cycle = json!({"tasks": chosen, "seconds": started.elapsed().as_secs_f64()});
        let seconds = took.as_secs_f64();
        println!(
            "{}",
            json!({"sequences": sequences, "first": first, "steps": STEPS, "seconds": seconds, "likelihood": likelihood, "cycle": cycle})
        );
    }
    Ok(())
}

/// A user who changes task at one step in ten, and favours the first resources of each task.
fn sitting(tasks: usize, length: usize, chance: &mut StdRng) -> Vec<u32> {
    let mut task = chance.random_range(0..tasks);
    let step = |_| {
        if chance.random_bool(0.1) {
            task = chance.random_range(0..tasks);
        }
        (task * RESOURCES_PER_TASK) as u32 + (chance.random::<f64>().powi(2) * RESOURCES_PER_TASK as f64) as u32
    };
    (0..length).map(step).collect()
}

fn random_model(tasks: usize, chance: &mut StdRng) -> Hmm {
    let mut emission: Vec<f64> = (0..tasks * tasks * RESOURCES_PER_TASK).map(|_| chance.random()).collect();
    for task in 0..tasks {
        let total: f64 = emission.iter().skip(task).step_by(tasks).sum();
        emission.iter_mut().skip(task).step_by(tasks).for_each(|share| *share /= total);
    }
    let even = 1.0 / tasks as f64;
    let transition = (0..tasks * tasks).map(|at| (even + f64::from(at / tasks == at % tasks)) / 2.0).collect();
    Hmm { start: vec![even; tasks], transition, emission }
}
