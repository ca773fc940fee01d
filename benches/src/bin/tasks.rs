//! Times training the task model, and a suggestion, as the log grows. With `--baskets` it scores "used together".
//!
//! The log is synthetic, and its vectors come from hashed stems, so that embedding is not what is timed.

use std::collections::HashMap;
use std::fs::File;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use flate2::read::GzDecoder;
use jiff::tz::Offset;
use jiff::{Timestamp, ZonedDateTime};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde::Deserialize;
use signpost_catalog::{Catalog, Event, LocalTime, Slot};
use signpost_language::goal;
use signpost_learning::tasks::{Meaning, TaskLog, TaskModel, TaskSet};

const VERBS: [&str; 5] = ["book", "buy", "rent", "find", "order"];
const THINGS: &str = "hotel flight car table ticket taxi bicycle boat guide cake laptop sofa tent camera piano ladder \
    tractor wig kayak drone cabin crib suit dress projector van printer bouquet pizza massage";
const STEPS_PER_MISSION: usize = 4;
const EVENTS_PER_USER: usize = 20;
const SUGGESTIONS_TIMED: u32 = 20_000;
/// One basket in this many is tested, and the others are learned from.
const HELD_OUT: usize = 5;

#[derive(Parser)]
struct Options {
    /// The number of events. Run each size by itself, so that the peak memory is its own
    #[arg(default_value_t = 10_000)]
    events: usize,
    /// Gzipped JSON Lines of {"id", "services": [id]}, each a set of services that were used together
    #[arg(long)]
    baskets: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    match options.baskets {
        Some(baskets) => score_baskets(&baskets),
        None => time(options.events),
    }
}

fn event(user: usize, second: usize, goal: Option<String>) -> Result<Event> {
    let time = LocalTime::new(Timestamp::from_second(second as i64)?, Offset::UTC);
    Ok(Event { user: user.to_string(), time: Some(time), goal, ..Event::default() })
}

fn train(log: &TaskLog) -> Result<TaskModel> {
    Ok(TaskSet::find(log, &Catalog::default(), Meaning(None))?.train(None).model)
}

fn time(events: usize) -> Result<()> {
    let things: Vec<_> = THINGS.split(' ').collect();
    let (mut log, mut chance, mut thing) = (TaskLog::default(), SmallRng::seed_from_u64(1), 0);
    for at in 0..events {
        thing = (thing + chance.random_range(1..4)) % things.len();
        // The budget makes about half of all goals distinct, at any size.
        let budget = chance.random_range(0..events / things.len());
        let goal = format!("{} a {} under ${budget}", VERBS[thing % VERBS.len()], things[thing]);
        let second = at % EVENTS_PER_USER / STEPS_PER_MISSION * 86_400 + at % STEPS_PER_MISSION * 300;
        log.push(&event(at / EVENTS_PER_USER, second, Some(goal))?, Some(thing as Slot), None);
    }
    let started = Instant::now();
    let model = train(&log)?;
    let training = started.elapsed();

    let (now, started) = (ZonedDateTime::now(), Instant::now());
    for thing in things.iter().cycle().take(SUGGESTIONS_TIMED as usize) {
        black_box(model.after_goal(&goal::parse(&format!("I need a {thing}"), &now), Meaning(None)));
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
    let (tasks, suggestion) = (model.draw().nodes.len(), started.elapsed() / SUGGESTIONS_TIMED);
    println!(
        "{events} events, {tasks} tasks: training {training:.2?}, a suggestion {suggestion:.1?}, peak memory {peak}"
    );
    Ok(())
}

/// Each service of a held-out basket suggests others, which are right if the basket has them.
fn score_baskets(path: &Path) -> Result<()> {
    #[derive(Deserialize)]
    struct Basket {
        services: Vec<String>,
    }
    let (mut slots, mut uses) = (HashMap::new(), HashMap::<Slot, u32>::new());
    let (mut log, mut tested) = (TaskLog::default(), Vec::new());
    for (user, basket) in
        serde_json::Deserializer::from_reader(GzDecoder::new(File::open(path)?)).into_iter::<Basket>().enumerate()
    {
        let slot = |id| {
            let next = slots.len() as Slot;
            *slots.entry(id).or_insert(next)
        };
        let basket: Vec<Slot> = basket?.services.into_iter().map(slot).collect();
        if user % HELD_OUT == 0 {
            tested.push(basket);
            continue;
        }
        for service in basket {
            *uses.entry(service).or_default() += 1;
            log.push(&event(user, 0, None)?, Some(service), None);
        }
    }
    let (model, mut popular) = (train(&log)?, uses.keys().copied().collect::<Vec<_>>());
    popular.sort_by_key(|service| (std::cmp::Reverse(uses[service]), *service));

    let asked: Vec<(Slot, &Vec<Slot>)> =
        tested.iter().flat_map(|basket| basket.iter().map(move |service| (*service, basket))).collect();
    let covered: Vec<_> = asked.iter().filter(|(service, _)| !model.companions(*service).is_empty()).collect();
    println!("Of {} services in held-out baskets, {} have companions. On those:", asked.len(), covered.len());
    for shown in [1, 5] {
        let (mut together, mut by_popularity, mut suggested) = (0, 0, 0);
        for (service, basket) in &covered {
            let companions = model.companions(*service);
            let count = companions.len().min(shown);
            together += companions[..count].iter().filter(|other| basket.contains(other)).count();
            by_popularity += popular
                .iter()
                .filter(|other| *other != service)
                .take(count)
                .filter(|other| basket.contains(other))
                .count();
            suggested += count;
        }
        let [together, by_popularity] = [together, by_popularity].map(|right| right as f64 / suggested as f64);
        println!("precision@{shown}: used together {together:.3}, popularity {by_popularity:.3}");
    }
    Ok(())
}
