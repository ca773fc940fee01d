//! What an unchanged import and an edit of one service cost beside the first import, and the memory it takes.
//!
//! `cargo run --release -p signpost-benches --bin imports`. It writes a folder of synthetic OpenAPI documents. Run it
//! again with `--padding 400000` to see that memory does not follow the folder's size.

use std::path::Path;
use std::time::Instant;

use clap::Parser;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use signpost_engine::imports::Import;
use signpost_engine::{Engine, Progress, Settings};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const OPERATIONS_PER_API: usize = 50;
const EDITS: usize = 5;
const VERBS: [&str; 8] = ["list", "get", "create", "update", "delete", "search", "cancel", "approve"];
const NOUNS: &str = "invoice booking parcel flight ticket payment refund account driver vehicle route warehouse order \
    customer message contract policy claim patient course lesson sensor device report review recipe album video podcast \
    domain certificate backup cluster queue ledger loan mortgage shipment voucher survey forecast harbour permit tenant";

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 125_000)]
    operations: usize,
    /// Bytes of example, which no import keeps, to add to each file
    #[arg(long, default_value_t = 0)]
    padding: usize,
    /// Leave the embedding model out
    #[arg(long)]
    keywords_only: bool,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let scratch = tempfile::tempdir()?;
    let (files, mut settings) = (scratch.path().join("specs"), Settings::default());
    (settings.data, settings.model.enabled) = (scratch.path().join("data"), !options.keywords_only);
    std::fs::create_dir_all(&files)?;
    let write = |api: usize, edition: usize| {
        let document = document(api, edition, options.padding).to_string();
        std::fs::write(files.join(format!("{api}.json")), &document).map(|()| document.len())
    };
    let apis = options.operations.div_ceil(OPERATIONS_PER_API);
    let bytes = (0..apis).map(|api| write(api, 0)).sum::<Result<usize, _>>()?;
    println!("{} operations in {apis} files, {} MB", apis * OPERATIONS_PER_API, bytes / 1_000_000);

    let first = seconds(as_command(&settings, &files)).await?;
    println!("{:44} {first:9.3} s, peak memory {}", "first import", peak_memory());
    let report = |work: &str, seconds: f64| println!("{work:44} {seconds:9.3} s {:8.3}%", 100.0 * seconds / first);
    report("unchanged, as a command", seconds(as_command(&settings, &files)).await?);
    write(0, 1)?;
    report("one file edited, as a command", seconds(as_command(&settings, &files)).await?);

    let engine = Engine::open(settings).await?;
    engine.load_catalog(&Progress::default()).await?;
    engine.finish_indexing(&Progress::default()).await?;
    let (mut refreshes, mut edits) = (Vec::new(), Vec::new());
    for api in 0..EDITS.min(apis) {
        write(api, 2)?;
        refreshes
            .push(seconds(async { Ok(engine.import(Import::refresh("specs"), &Progress::default()).await?) }).await?);
    }
    for entry in engine.snapshot().catalog.entries().take(EDITS) {
        let mut record = json!(entry.service);
        record["description"] = format!("Edited by hand. {}", entry.service.description).into();
        edits.push(seconds(async { Ok(engine.put_service(&entry.service.id, record).await?) }).await?);
    }
    report("one file edited, refreshed by a server", median(refreshes));
    report("one service edited through a server", median(edits));
    engine.close().await;
    Ok(())
}

/// All that `signpost import` does.
async fn as_command(settings: &Settings, files: &Path) -> anyhow::Result<()> {
    let (engine, progress) = (Engine::open(settings.clone()).await?, Progress::default());
    let summary = engine.import(Import::location(&files.to_string_lossy()), &progress).await?;
    engine.finish_imports(&mut [summary], &progress).await?;
    engine.close().await;
    Ok(())
}

async fn seconds<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<f64> {
    let started = Instant::now();
    work.await?;
    Ok(started.elapsed().as_secs_f64())
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times.get(times.len() / 2).copied().unwrap_or(f64::NAN)
}

fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}

/// The same document for the same number, but for its edition.
fn document(api: usize, edition: usize, padding: usize) -> Value {
    let (mut random, nouns) = (SmallRng::seed_from_u64(api as u64), Vec::from_iter(NOUNS.split_whitespace()));
    let mut noun = || nouns.choose(&mut random).copied().unwrap_or_default();
    let mut paths = json!({});
    for (number, verb) in VERBS.iter().cycle().take(OPERATIONS_PER_API).enumerate() {
        let [thing, owner, detail, filter] = [noun(), noun(), noun(), noun()];
        let field = |name: &str| json!({"type": "string", "description": format!("The {name} of the {thing}.")});
        let schema =
            json!({"type": "object", "properties": {"id": field("id"), owner: field(owner), detail: field(detail)}});
        paths[format!("/{owner}/{thing}/{number}")] = json!({"post": {
            "operationId": format!("{verb}_{thing}_{number}"),
            "summary": format!("{verb} the {thing} of a {owner}, with its {detail}, by {filter}"),
            "parameters": [{"name": filter, "in": "query", "schema": field(filter)}],
            "requestBody": {"content": {"application/json": {"schema": schema}}},
            "responses": {"200": {"content": {"application/json": {"schema": schema}}}},
        }});
    }
    let description = format!("Manage each {} and {} of a {}. Edition {edition}.", noun(), noun(), noun());
    let info = json!({"title": format!("{} {} API {api}", noun(), noun()), "version": "1", "description": description});
    json!({"openapi": "3.0.3", "info": info, "paths": paths, "x-example": "x".repeat(padding)})
}
