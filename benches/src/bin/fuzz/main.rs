//! Feeds each parser mutations of its seeds, and stops at the first panic or hang.
//!
//! `cargo run --release -p signpost-benches --bin fuzz -- --seconds 600`

mod dialog;
mod imports;
mod language;
mod letor;
mod mining;
mod mutation;
mod personal;

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::bail;
use clap::Parser;
use rand::SeedableRng;
use rand::rngs::SmallRng;

/// A parser and some inputs that it accepts.
pub struct Target {
    pub name: &'static str,
    pub seeds: &'static [&'static [u8]],
    pub run: fn(&[u8]),
}

const TARGETS: &[&[Target]] =
    &[dialog::TARGETS, language::TARGETS, letor::TARGETS, imports::TARGETS, mining::TARGETS, personal::TARGETS];

/// Inputs are at most a megabyte, so one that takes this long has hung.
const HANG: Duration = Duration::from_secs(20);
/// The stack of the threads that the server parses on.
const STACK_BYTES: usize = 2 << 20;

#[derive(Parser)]
struct Options {
    /// Only the targets whose names contain one of these
    names: Vec<String>,
    /// How long to run each target
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Where each target leaves its slowest input, or one that fails
    #[arg(long, default_value = "target/fuzz-inputs")]
    keep: PathBuf,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    std::fs::create_dir_all(&options.keep)?;
    let wanted =
        |target: &&Target| options.names.is_empty() || options.names.iter().any(|name| target.name.contains(name));
    for target in TARGETS.iter().copied().flatten().filter(wanted) {
        let (inputs, slowest) = fuzz(target, &options)?;
        println!("{:24} {inputs:>10} inputs in {} s, slowest {slowest:.1?}", target.name, options.seconds);
    }
    Ok(())
}

fn fuzz(target: &'static Target, options: &Options) -> anyhow::Result<(u64, Duration)> {
    let ((ask, asked), (answer, answered)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        asked.iter().try_for_each(|input| {
            (target.run)(&input);
            answer.send(())
        })
    })?;
    let (mut random, started) = (SmallRng::seed_from_u64(options.seed), Instant::now());
    let (mut inputs, mut slowest) = (0, Duration::ZERO);
    let kept = options.keep.join(target.name);
    while started.elapsed().as_secs() < options.seconds {
        let (input, began) = (mutation::mutated(target.seeds, &mut random), Instant::now());
        ask.send(input.clone())?;
        if let Err(error) = answered.recv_timeout(HANG) {
            std::fs::write(&kept, input)?;
            let fault = if error == mpsc::RecvTimeoutError::Timeout { "hung" } else { "panicked" };
            bail!("{} {fault} on input {inputs}, which is in {}", target.name, kept.display());
        }
        inputs += 1;
        if began.elapsed() > slowest {
            slowest = began.elapsed();
            std::fs::write(&kept, input)?;
        }
    }
    Ok((inputs, slowest))
}
