//! `signpost ontology`.

use std::path::PathBuf;

use anyhow::Context as _;
use itertools::Itertools;
use serde_json::json;
use signpost_engine::mining::{OntologySummary, TopicEdit, TopicPage, TopicQuery, WHOLE_ONTOLOGY};
use signpost_ontology::curation::TopicChange;
use signpost_ontology::formats::OntologyFormat;

use crate::{Context, progress};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the goals that have an ontology
    List,
    /// Print one goal's ontology, or every topic
    Export {
        /// A goal, or its id
        #[arg(default_value = WHOLE_ONTOLOGY)]
        ontology: String,
        #[arg(long, value_enum, default_value = "text")]
        format: FormatName,
    },
    /// Store a file in the editable format, in place of its goal's ontology
    Import { file: PathBuf },
    /// Remove a goal's ontology
    Remove {
        /// A goal, or its id
        ontology: String,
    },
    /// List the top-level topics, with their ids
    Topics {
        /// List this topic's children instead
        parent: Option<String>,
        /// Look for this text in every topic
        #[arg(long, value_name = "TEXT")]
        find: Option<String>,
        /// Keep to one goal's ontology
        #[arg(long)]
        ontology: Option<String>,
    },
    /// Give a topic another label
    Rename { topic: String, label: String },
    /// Word a topic's question yourself
    Reword { topic: String, question: String },
    /// Never ask about a topic
    Hide { topic: String },
    /// Put a topic below another, or with no parent at the top
    Move { topic: String, parent: Option<String> },
    /// Fold a topic into another
    Merge { topic: String, into: String },
    /// List the edits
    Edits,
    /// Undo every edit to a topic
    Undo { topic: String },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    /// An outline that can be edited and imported
    Text,
    /// SKOS
    Turtle,
    /// A graph for `dot`
    Graphviz,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let engine = context.open().await?;
    progress::show(async |progress| engine.load_catalog(progress).await).await?;
    let edit = async |topic: String, change| context.print(&engine.edit_topic(&topic, change).await?, describe_edit);
    let unchanged = TopicChange::default();
    match args.action {
        Action::List => {
            context.print(&engine.list_ontologies().await?, |all| all.iter().map(describe_ontology).join("\n"))
        }
        Action::Export { ontology, format } => {
            let format = match format {
                FormatName::Text => OntologyFormat::Text,
                FormatName::Turtle => OntologyFormat::Turtle,
                FormatName::Graphviz => OntologyFormat::Graphviz,
            };
            context.print(&engine.export_ontology(ontology, format).await?, String::clone)
        }
        Action::Import { file } => {
            let imported = async { anyhow::Ok(engine.import_ontology(std::fs::read(&file)?).await?) };
            context
                .print(&imported.await.with_context(|| format!("cannot import {}", file.display()))?, describe_ontology)
        }
        Action::Remove { ontology } => {
            engine.remove_ontology(&ontology).await?;
            context.print(&json!({ "removed": ontology }), |_| format!("Removed {ontology}."))
        }
        Action::Topics { parent, find, ontology } => {
            let query = TopicQuery { parent, q: find, ontology, ..TopicQuery::default() };
            context.print(&engine.list_topics(query).await?, describe_topics)
        }
        Action::Rename { topic, label } => edit(topic, TopicChange { label: Some(label), ..unchanged }).await,
        Action::Reword { topic, question } => edit(topic, TopicChange { question: Some(question), ..unchanged }).await,
        Action::Hide { topic } => edit(topic, TopicChange { hidden: Some(true), ..unchanged }).await,
        Action::Move { topic, parent } => {
            edit(topic, TopicChange { parent: Some(parent.unwrap_or_default()), ..unchanged }).await
        }
        Action::Merge { topic, into } => edit(topic, TopicChange { merge_into: Some(into), ..unchanged }).await,
        Action::Edits => context.print(&engine.list_edits().await?, |edits| edits.iter().map(describe_edit).join("\n")),
        Action::Undo { topic } => {
            engine.undo_edit(&topic).await?;
            context.print(&json!({ "undone": topic }), |_| format!("Undid the edits to {topic}."))
        }
    }
}

fn describe_ontology(ontology: &OntologySummary) -> String {
    let OntologySummary { id, topics, linked, sites, .. } = ontology;
    format!("{id:32}  {topics} topics, {linked} of them leading to services, {} sites", sites.len())
}

fn describe_topics(page: &TopicPage) -> String {
    let lines = page.topics.iter().map(|topic| {
        format!("{:40}  {:28}  {} services, {} topics below", topic.id, topic.label, topic.services, topic.children)
    });
    let rest = (page.total > page.topics.len()).then(|| format!("… of {}; narrow them with --find.", page.total));
    lines.chain(rest).join("\n")
}

fn describe_edit(edit: &TopicEdit) -> String {
    let changes = [
        edit.label.as_ref().map(|label| format!("renamed to {label:?}")),
        edit.question.as_ref().map(|question| format!("asked as {question:?}")),
        edit.parent
            .as_ref()
            .map(|id| if id.is_empty() { "moved to the top".to_owned() } else { format!("moved below {id}") }),
        edit.merge_into.as_ref().map(|id| format!("merged into {id}")),
        edit.hidden.then(|| "hidden".to_owned()),
        (!edit.applies).then(|| "but no such topic exists now".to_owned()),
    ];
    format!("{} ({}): {}", edit.topic, edit.was, changes.into_iter().flatten().join(", "))
}
