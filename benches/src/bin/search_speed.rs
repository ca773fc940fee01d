//! Times search in process on an imported catalog, and prints the figures as JSON.

use std::hint::black_box;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::{Value, json};
use signpost_catalog::{Groups, Slot};
use signpost_engine::finding::SearchRequest;
use signpost_engine::{Caller, Engine, Progress, Settings};
use signpost_language::concepts::ConceptGraph;
use signpost_language::goal::Goal;
use signpost_search::{Interpreter, Ranking};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TOP: usize = 10;
const RECALL_GOALS: usize = 100;

#[derive(Parser)]
struct Options {
    /// A data folder that `signpost import` has filled
    data: PathBuf,
    /// JSON with the lists `warm_up`, `keyword`, `hybrid` and `long`
    goals: PathBuf,
    /// Where to write each service's vector as little-endian floats, for a peer to search
    vectors: PathBuf,
}

#[derive(serde::Deserialize)]
struct Goals {
    warm_up: Vec<String>,
    keyword: Vec<String>,
    hybrid: Vec<String>,
    long: Vec<String>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let goals: Goals = serde_json::from_slice(&std::fs::read(options.goals)?)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let engine = runtime.block_on(Engine::open(Settings { data: options.data, ..Settings::load(None)? }))?;
    runtime.block_on(engine.load(&Progress::default()))?;
    runtime.block_on(engine.finish_indexing(&Progress::default()))?;
    let snapshot = engine.snapshot();
    let (index, catalog, scope) = (&*snapshot.index, &*snapshot.catalog, &snapshot.visible(&Groups::All));
    let embedder = engine.embedder().context("the model is not loaded")?;
    let plain = |text: &str| Goal { text: text.to_owned(), ..Goal::default() };

    // The same work as a search library does: analyse the text and find the best ten.
    let by_keywords = Interpreter { index, scope, embedder: None, concepts: Some(ConceptGraph::built_in()) };
    let keyword_search = |text: &str| {
        black_box(index.rank(catalog, &by_keywords.query(&plain(text)), scope, TOP).candidates());
        Ok(())
    };
    // The whole use case, from parsing the goal to explaining the results.
    let default_search = |text: &str| {
        let request = SearchRequest { goal: text.to_owned(), ..SearchRequest::default() };
        black_box(runtime.block_on(engine.search(request, &Caller::operator()))?);
        Ok(())
    };
    time(&goals.warm_up, keyword_search)?;
    let keyword = time(&goals.keyword, keyword_search)?;
    let (hybrid, long) = (time(&goals.hybrid, default_search)?, time(&goals.long, default_search)?);

    let (with_vectors, all) = (Interpreter { embedder: Some(embedder), ..by_keywords }, Vec::from_iter(scope.slots()));
    let top = |ranking: Ranking| -> Vec<Slot> { ranking.candidates().iter().take(TOP).map(|each| each.slot).collect() };
    let (mut kept, mut wanted) = (0, 0);
    for query in goals.hybrid.iter().take(RECALL_GOALS).map(|text| with_vectors.query(&plain(text))) {
        let (found, exact) =
            (top(index.rank(catalog, &query, scope, TOP)), top(index.rank_slots(catalog, &query, scope, &all)));
        kept += exact.iter().filter(|slot| found.contains(slot)).count();
        wanted += exact.len();
    }

    let mut file = std::io::BufWriter::new(std::fs::File::create(options.vectors)?);
    for vector in all.iter().filter_map(|slot| index.vectors(*slot).first()) {
        file.write_all(vector.values().map(f32::to_le_bytes).as_flattened())?;
    }
    file.flush()?;
    println!("{}", json!({"keyword": keyword, "hybrid": hybrid, "long": long, "recall": kept as f64 / wanted as f64}));
    Ok(())
}

/// The wall and CPU milliseconds of one search.
fn time(goals: &[String], search: impl Fn(&str) -> Result<()>) -> Result<Value> {
    ensure!(!goals.is_empty(), "a list of goals is empty");
    let (started, cpu) = (Instant::now(), cpu_seconds()?);
    goals.iter().try_for_each(|goal| search(goal))?;
    let each = |seconds: f64| seconds * 1000.0 / goals.len() as f64;
    Ok(json!({"wall_ms": each(started.elapsed().as_secs_f64()), "cpu_ms": each(cpu_seconds()? - cpu)}))
}

/// The user and system time of this process, which Linux reports in hundredths of a second.
fn cpu_seconds() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/stat")?;
    let (_, fields) = status.rsplit_once(") ").context("/proc/self/stat has no fields")?;
    fields.split(' ').skip(11).take(2).map(|ticks| Ok(ticks.parse::<f64>()? / 100.0)).sum()
}
