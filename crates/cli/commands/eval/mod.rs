//! `signpost eval`.

mod layout;

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use serde_json::{Value, json};
use signpost_engine::Progress;
use signpost_engine::dialogs::Simulation;
use signpost_engine::training::{Evaluation, LabelledGoal, Table};
use signpost_learning::features::FEATURES;
use signpost_learning::ranking::{Lists, Metric, Ranker, letor};

use self::layout::lay_out;
use super::text_of;
use crate::{Context, progress};

/// The most that a file of labels may hold, once unpacked.
const MOST_BYTES: u64 = 2 << 30;

#[derive(clap::Args)]
pub struct Args {
    /// The tables to make. The default is all of them, unless an option below names other work
    #[arg(value_enum)]
    tables: Vec<TableName>,
    /// How many services the simulated dialogs look for, spread evenly over the catalog
    #[arg(long, value_name = "COUNT", default_value_t = 1000)]
    services: usize,
    /// Let simulated dialogs ask what is likeliest to get a yes, to see what information gain adds
    #[arg(long)]
    no_information_gain: bool,
    /// Measure search on labelled goals: JSON Lines of {"goal": TEXT, "relevant": [SERVICE_ID]}
    #[arg(long, value_name = "FILE")]
    goals: Option<PathBuf>,
    /// Write the question lists as train.txt and test.txt in LETOR format, with features.txt
    #[arg(long, value_name = "FOLDER")]
    write_letor: Option<PathBuf>,
    /// Train AdaRank on one LETOR file and measure it on another
    #[arg(long, num_args = 2, value_names = ["TRAIN", "TEST"], action = clap::ArgAction::Set)]
    letor: Vec<PathBuf>,
    /// What AdaRank optimises: P@k, NDCG@k or MAP [default: the setting training.metric]
    #[arg(long)]
    metric: Option<Metric>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
enum TableName {
    /// AdaRank beside random, the Logical Graph, PageRank and user frequency
    Questions,
    /// What each group of features adds, for all users and for each
    Importance,
    /// How often the next service is suggested
    Services,
    /// Each combination of event, action and process model
    Process,
    /// Precision against coverage of next tasks
    Tasks,
    /// Simulated dialogs, with the services that nobody can reach
    Dialogs,
}

pub async fn run(mut args: Args, context: &Context) -> anyhow::Result<()> {
    if args.tables.is_empty() && args.goals.is_none() && args.write_letor.is_none() && args.letor.is_empty() {
        args.tables = TableName::value_variants().to_vec();
    }
    let metric = args.metric.unwrap_or(context.settings.training.metric);
    let goals = args.goals.as_deref().map(read_goals).transpose()?;
    let mut evaluation = Evaluation::new();
    if let [train, test] = &args.letor[..] {
        evaluation.extend(adarank_on(&read_letor(train)?, &read_letor(test)?, metric));
    }
    if !args.tables.is_empty() || goals.is_some() || args.write_letor.is_some() {
        let measure = async |progress: &Progress| on_own_data(&args, goals, metric, context, progress).await;
        evaluation.extend(progress::show(measure).await?);
    }
    context.print(&evaluation, |tables| {
        tables.iter().map(|(name, rows)| format!("{name}\n{}\n", lay_out(rows))).join("\n")
    })
}

async fn on_own_data(
    args: &Args,
    goals: Option<Vec<LabelledGoal>>,
    metric: Metric,
    context: &Context,
    progress: &Progress,
) -> anyhow::Result<Evaluation> {
    let engine = context.open().await?;
    engine.load(progress).await?;
    let from_the_log = args.tables.iter().unique().filter_map(|name| match name {
        TableName::Questions => Some(Table::Questions),
        TableName::Importance => Some(Table::Importance),
        TableName::Services => Some(Table::Services),
        TableName::Process => Some(Table::Process),
        TableName::Tasks => Some(Table::Tasks),
        TableName::Dialogs => None,
    });
    let mut evaluation = engine.evaluate(from_the_log.collect(), metric, progress).await?;
    if args.tables.contains(&TableName::Dialogs) {
        let simulation = Simulation { services: args.services, information_gain: !args.no_information_gain };
        evaluation.insert("dialogs".to_owned(), json!(engine.simulate_dialogs(simulation, progress).await?));
    }
    if let Some(goals) = goals {
        evaluation.insert("search".to_owned(), json!([engine.evaluate_search(goals, progress).await?]));
    }
    if let Some(folder) = &args.write_letor {
        let examples = engine.question_examples(progress).await?;
        let written = write_letor(folder, [("train.txt", &examples.earlier), ("test.txt", &examples.later)]);
        evaluation
            .insert("written".to_owned(), written.with_context(|| format!("cannot write to {}", folder.display()))?);
    }
    Ok(evaluation)
}

fn adarank_on(train: &Lists, test: &Lists, metric: Metric) -> Evaluation {
    let ranker = Ranker::adarank(train, metric);
    let row = |(file, lists): (&str, &Lists)| {
        let metrics = [metric, Metric::Ndcg(10), Metric::Precision(1), Metric::Map].into_iter();
        let measures = metrics.map(|metric| (metric.to_string(), json!(ranker.measure(lists, metric))));
        [("file".to_owned(), json!(file)), ("lists".to_owned(), json!(lists.len()))]
            .into_iter()
            .chain(measures)
            .collect()
    };
    let rows: [Value; 2] = [("train", train), ("test", test)].map(row);
    [("letor".to_owned(), json!(rows)), ("weights".to_owned(), json!(ranker.weights()))].into_iter().collect()
}

fn write_letor(folder: &Path, files: [(&str, &Lists); 2]) -> std::io::Result<Value> {
    std::fs::create_dir_all(folder)?;
    let names = (1..).zip(FEATURES).map(|(number, feature)| format!("{number}\t{}\t{}\n", feature.name, feature.group));
    std::fs::write(folder.join("features.txt"), names.collect::<String>())?;
    let write = |(name, lists): (&str, &Lists)| {
        letor::write(lists, BufWriter::new(File::create(folder.join(name))?))?;
        Ok(json!({"file": folder.join(name).to_string_lossy(), "lists": lists.len(), "rows": lists.row_count()}))
    };
    files.into_iter().map(write).collect()
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    text_of(path, MOST_BYTES).with_context(|| format!("cannot read {}", path.display()))
}

fn read_letor(path: &Path) -> anyhow::Result<Lists> {
    let lists = letor::read(&read_text(path)?).with_context(|| format!("{} is not a LETOR file", path.display()))?;
    ensure!(!lists.is_empty(), "{} has no rows", path.display());
    Ok(lists)
}

fn read_goals(path: &Path) -> anyhow::Result<Vec<LabelledGoal>> {
    let goals = serde_json::Deserializer::from_str(&read_text(path)?).into_iter().collect::<Result<Vec<_>, _>>();
    let goals = goals.with_context(|| format!("{} is not JSON Lines of labelled goals", path.display()))?;
    ensure!(!goals.is_empty(), "{} has no goals", path.display());
    Ok(goals)
}
