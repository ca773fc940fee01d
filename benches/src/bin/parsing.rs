//! Times goal parsing on one thread, and spaCy's `en_core_web_sm` on the same goals if a Python that has it is named.

use std::hint::black_box;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use jiff::ZonedDateTime;
use signpost_language::goal;

const RUNS: usize = 5;
const PEER: &str = include_str!("../../peers/parsing.py");

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Options {
    /// A text file with one goal a line
    goals: PathBuf,
    /// A Python with conda-forge's spacy, spacy-model-en_core_web_sm and click
    #[arg(long)]
    python: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let text = std::fs::read_to_string(&options.goals)?;
    let (goals, now) = (text.lines().collect::<Vec<_>>(), ZonedDateTime::now());
    let rate = |_| {
        let started = Instant::now();
        goals.iter().for_each(|text| drop(black_box(goal::parse(text, &now))));
        goals.len() as f64 / started.elapsed().as_secs_f64()
    };
    let own = (0..RUNS).map(rate).fold(0.0, f64::max);
    println!("{:28} {own:>8.0} goals a second", "Signpost");
    if let Some(python) = &options.python {
        for (name, peer) in peer_rates(python, &options.goals)? {
            println!("{name:28} {peer:>8.0} goals a second; Signpost is {:.0} times as fast", own / peer);
        }
    }
    Ok(())
}

fn peer_rates(python: &Path, goals: &Path) -> Result<Vec<(String, f64)>> {
    let mut peer = Command::new(python);
    let output =
        peer.args(["-c", PEER]).arg(goals).env("OMP_NUM_THREADS", "1").output().context("cannot run Python")?;
    std::io::stderr().write_all(&output.stderr)?;
    ensure!(output.status.success(), "spaCy failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}
