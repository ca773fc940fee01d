//! Reports how much of a catalog top-k search reads for a user's ten best services, and checks it against a full scan.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::ensure;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use signpost_catalog::{Attribute, Catalog, Filter, Groups, Service, Slot};
use signpost_learning::preferences::top_k::{Among, Source, top_k};
use signpost_learning::preferences::{Column, Definitions, Preferences, Stretch, Table};

const COUNT: usize = 10;
const GRADED: Slot = 30;
const USERS: usize = 10;
/// Services, attributes, and the share of values that are missing.
const CASES: [(usize, usize, f64); 6] =
    [(100_000, 2, 0.0), (100_000, 3, 0.0), (100_000, 5, 0.0), (100_000, 3, 0.1), (10_000, 3, 0.0), (1_000_000, 3, 0.0)];

struct Access<'a> {
    column: &'a Column,
    random: bool,
}

impl Source for Access<'_> {
    fn block(&mut self, stretch: &Stretch, offset: usize, limit: usize) -> Result<Vec<(Option<Slot>, f64)>, String> {
        Source::block(&mut self.column, stretch, offset, limit)
    }

    fn values(&mut self, slots: &[Slot]) -> Option<Result<Vec<Option<f64>>, String>> {
        self.random.then(|| self.column.values(slots)).flatten()
    }
}

pub fn run() -> anyhow::Result<()> {
    println!("| Services | Attributes | Missing | Access | Rows read | Looked up | Time | Full scan |");
    println!("|---|---|---|---|---|---|---|---|");
    CASES.into_iter().try_for_each(|(services, attributes, missing)| measure(services, attributes, missing))
}

/// Attributes are independent and uniform. Each user grades by a weighted sum of their own.
fn measure(services: usize, attributes: usize, missing: f64) -> anyhow::Result<()> {
    let mut chance = StdRng::seed_from_u64(1);
    let catalog = Catalog::of((0..services).map(|number| {
        let value =
            |at: usize| (!chance.random_bool(missing)).then(|| (at.to_string(), Attribute::Number(chance.random())));
        Service {
            id: number.to_string(),
            attributes: (0..attributes).filter_map(value).collect(),
            ..Service::default()
        }
    }));
    let scope = catalog.scope(&Groups::All, &Filter::default());
    let table = Table::build(&catalog, &scope, &Definitions::default());
    let users: Vec<Preferences> = (0..USERS).map(|_| user(&table, &mut chance)).collect();
    for random in [true, false] {
        let (mut rows, mut lookups, mut searching, mut scanning) = (0, 0, 0.0, 0.0);
        for preferences in &users {
            let columns: Vec<_> = preferences.locals.iter().map(|local| (local, &table.0[&local.attribute])).collect();
            let sources =
                columns.iter().map(|&(local, column)| (local, Box::new(Access { column, random }) as Box<dyn Source>));
            let started = Instant::now();
            let found = top_k(sources, &|row| preferences.score(row.iter().copied()), Among::Scope(&scope), COUNT);
            searching += started.elapsed().as_secs_f64();
            (rows, lookups) = (rows + found.rows_read, lookups + found.lookups);

            let started = Instant::now();
            let score =
                |slot| preferences.score(columns.iter().map(|(local, column)| local.utility(column.value(slot))));
            let mut scores: Vec<f64> = scope.slots().map(score).collect();
            let (best, ..) = scores.select_nth_unstable_by(COUNT, |left, right| right.total_cmp(left));
            best.sort_by(|left, right| right.total_cmp(left));
            scanning += started.elapsed().as_secs_f64();
            ensure!(found.winners.iter().map(|winner| &winner.score).eq(&*best), "top-k differs from the full scan");
        }
        let all = USERS * table.0.values().map(|column| column.rows().len()).sum::<usize>();
        let [rows, lookups] = [rows, lookups].map(|count| 100.0 * count as f64 / all as f64);
        let [searching, scanning] = [searching, scanning].map(|seconds| 1e3 * seconds / USERS as f64);
        let (access, missing) = (if random { "sorted and random" } else { "sorted only" }, 100.0 * missing);
        println!(
            "| {services} | {attributes} | {missing}% | {access} | {rows:.1}% | {lookups:.1}% | {searching:.1} ms | {scanning:.1} ms |"
        );
    }
    Ok(())
}

fn user(table: &Table, chance: &mut StdRng) -> Preferences {
    let observed = table.observe(&(0..GRADED).collect::<Vec<_>>());
    let weights: Vec<f64> = observed.iter().map(|_| chance.random_range(1.0..3.0)).collect();
    let grade = |at: usize| {
        let liking: f64 =
            observed.iter().zip(&weights).map(|(one, weight)| weight * one.values[at].unwrap_or(0.5)).sum();
        1 + (7.0 * liking / weights.iter().sum::<f64>()) as u8
    };
    Preferences::learn(&observed, &(0..GRADED as usize).map(grade).collect::<Vec<_>>(), &[], &BTreeMap::new())
}
