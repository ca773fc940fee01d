//! Benchmarks of personal ranking.

mod ranking;
mod task_model;
mod top_k;

use clap::Parser;

#[derive(Parser)]
enum Benchmark {
    /// The share of rows that top-k search reads
    TopK,
    /// The time of Baum-Welch, as input for `benches/peers/task_model.py`
    TaskModel,
    /// Mean reciprocal rank at each weight of the current task, on a log of visits
    Ranking(ranking::Args),
}

fn main() -> anyhow::Result<()> {
    match Benchmark::parse() {
        Benchmark::TopK => top_k::run(),
        Benchmark::TaskModel => task_model::run(),
        Benchmark::Ranking(args) => ranking::run(&args),
    }
}
