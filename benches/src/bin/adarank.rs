//! Times AdaRank on a LETOR file and scores it on another. `benches/ranking.py` runs it beside LightGBM.

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use signpost_learning::ranking::{Lists, Metric, Ranker, letor};

const METRIC: Metric = Metric::Ndcg(10);

#[derive(Parser)]
struct Options {
    train: PathBuf,
    test: PathBuf,
    /// The fastest of this many trainings is reported
    #[arg(long, default_value_t = 5)]
    repeats: usize,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let read = |path: &PathBuf| -> anyhow::Result<Lists> { Ok(letor::read(&std::fs::read_to_string(path)?)?) };
    let (train, test) = (read(&options.train)?, read(&options.test)?);
    let trainings = (0..options.repeats).map(|_| {
        let started = Instant::now();
        let ranker = Ranker::adarank(&train, METRIC);
        (started.elapsed(), ranker)
    });
    let Some((time, ranker)) = trainings.min_by_key(|(time, _)| *time) else { anyhow::bail!("--repeats is zero") };
    println!("{}", serde_json::json!({"seconds": time.as_secs_f64(), "scores": ranker.scores(&test)}));
    Ok(())
}
