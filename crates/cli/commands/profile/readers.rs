//! Reads activity logs and documents.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value};
use signpost_catalog::formats::{self, DayOrder, Position, Row, Table};
use signpost_learning::profile::{Activity, Origin, ServiceName, keywords};
use url::Url;

use crate::commands::text_of;

const LOG_BYTES: u64 = 64 << 20;
const DOCUMENT_BYTES: u64 = 4 << 20;
/// A document is judged by its opening.
const DOCUMENT_CHARACTERS: usize = 50_000;
const DOCUMENT_EXTENSIONS: [&str; 7] = ["txt", "md", "markdown", "rst", "org", "html", "htm"];
const CLOCK_ERROR: SignedDuration = SignedDuration::from_hours(24);
const WARNINGS_SHOWN: usize = 5;

const DATE: [&str; 1] = ["date"];
const TIME: [&str; 6] = ["time", "timestamp", "datetime", "date_time", "visit_time", "last_visit_time"];
const SERVICE: [&str; 2] = ["service", "service_id"];
const RESOURCE: [&str; 5] = ["url", "path", "file", "resource", "address"];
const TEXT: [&str; 5] = ["title", "name", "text", "goal", "query"];

/// The activities in a log. Rows that cannot be read are reported and skipped, unless no row can be.
pub fn log(path: &Path) -> Result<Vec<Activity>> {
    let text = text_of(path, LOG_BYTES)?;
    let is_known = |column: &str| [&DATE[..], &TIME, &SERVICE, &RESOURCE, &TEXT].concat().contains(&column);
    let table = match text.trim_start().chars().next() {
        None => return Ok(Vec::new()),
        Some('{') => json_lines(&text, is_known),
        Some(_) => Table::from_csv(&text, is_known)?
            .context("it is neither JSON Lines nor CSV with a header such as time,url,title")?,
    };
    let dated = table.column(&DATE).or(table.column(&TIME));
    let order = DayOrder::of(table.rows.iter().map(|row| row.cell(dated)));
    let outcomes = table
        .rows
        .iter()
        .map(|row| activity(&table, row, order).map_err(|error| (row.position.clone(), error.to_string())));
    let (activities, faults): (Vec<_>, Vec<_>) = outcomes.partition_result();
    let faults =
        faults.iter().chain(&table.broken_rows).map(|(position, fault)| format!("{position}: {fault}")).collect_vec();
    if let Some(first) = faults.first() {
        ensure!(!activities.is_empty(), "{first}");
        let shown = crate::context::printable(&faults.iter().take(WARNINGS_SHOWN).join("\n  "));
        eprintln!("warning: skipped {} of the rows of {}\n  {shown}", faults.len(), path.display());
    }
    Ok(activities)
}

/// Lays JSON Lines out as a table, so that both forms of log mean the same.
fn json_lines(text: &str, is_known: fn(&str) -> bool) -> Table {
    let mut table = Table::default();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let position = Position::Line(number);
        let Ok(record) = serde_json::from_str::<Map<String, Value>>(line) else {
            table.broken_rows.push((position, "it is not a JSON object".to_owned()));
            continue;
        };
        let fields = record.into_iter().map(|(name, value)| (name.to_lowercase(), value));
        let fields = fields.filter(|(name, value)| is_known(name) && !value.is_null()).collect_vec();
        table.columns = table.columns.iter().chain(fields.iter().map(|(name, _)| name)).unique().cloned().collect();
        let cell = |column| match fields.iter().find(|(name, _)| name == column) {
            Some((_, value)) => value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned()),
            None => String::new(),
        };
        table.rows.push(Row { position, cells: table.columns.iter().map(cell).collect() });
    }
    table
}

fn activity(table: &Table, row: &Row, order: Option<DayOrder>) -> Result<Activity> {
    let cell = |names: &[&str]| names.iter().map(|name| row.cell(table.column(&[name]))).find(|cell| !cell.is_empty());
    let written = [cell(&DATE), cell(&TIME)].into_iter().flatten().collect_vec();
    ensure!(!written.is_empty(), "it has no `time`");
    let time = time(&written, order)?;
    // One row from the far future would make all real activity look long past.
    ensure!(time.duration_since(Timestamp::now()) < CLOCK_ERROR, "its time, {time}, has not come yet");
    let named = cell(&SERVICE).or(cell(&RESOURCE)).or(cell(&TEXT)).context("it has no `url`, `path` or `service`")?;
    // What follows `?` or `#` tells visits apart more than pages, and may hold secrets.
    let page = Url::parse(named)
        .ok()
        .filter(Url::has_host)
        .map(|url| url[url::Position::BeforeHost..url::Position::AfterPath].to_owned());
    let resource = page.unwrap_or_else(|| named.to_owned());
    // The earlier steps of a path tend to name the user or the site, not the subject.
    let last_step = resource.rsplit(['/', '\\']).find(|step| !step.is_empty()).unwrap_or_default();
    let subject = cell(&TEXT).unwrap_or(formats::stem_and_extension(last_step).0);
    Ok(Activity {
        time,
        origin: Origin::Log,
        words: keywords(subject.trim_start_matches("www.")),
        service: cell(&SERVICE).map(|id| ServiceName { id: id.to_owned(), name: cell(&["name"]).map(str::to_owned) }),
        resource,
    })
}

/// A time without an offset is on this machine's clock.
pub fn time(cells: &[&str], order: Option<DayOrder>) -> Result<Timestamp> {
    Ok(formats::local_time(cells, order, Some(&TimeZone::system())).map_err(|fault| anyhow!(fault))?.instant())
}

/// Whether a file is of a kind whose words can be read.
pub fn is_document(path: &Path) -> bool {
    path.extension().is_some_and(|end| DOCUMENT_EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known)))
}

/// A change to a document, as an activity.
pub fn document(path: &Path, changed: Timestamp) -> Result<Activity> {
    let words = keywords(&formats::plain(&text_of(path, DOCUMENT_BYTES)?, DOCUMENT_CHARACTERS));
    Ok(Activity { time: changed, resource: path.display().to_string(), origin: Origin::Document, words, service: None })
}
