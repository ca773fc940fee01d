//! Usage logs: one event a line or a row.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::table::{DayOrder, Table, column_name, is_missing, local_time};
use super::tree::Tree;
use super::{Input, Position, Reading, records};
use crate::Event;

const TIME: &[&str] = &["time", "timestamp", "datetime", "date_time"];
/// The names that stand for each field of an event, its own first.
const FIELDS: [&[&str]; 8] = [
    &["user", "user_id", "username", "user_name"],
    &["service", "service_id"],
    &["goal", "query"],
    TIME,
    &["date"],
    &["id", "event_id"],
    &["kind"],
    &["participants"],
];
const CONTEXT: [&str; 7] = ["country", "province", "city", "place", "device", "latitude", "longitude"];

fn field(name: &str) -> Option<&'static str> {
    FIELDS.iter().find(|names| names.contains(&name)).map(|names| names[0])
}

pub(super) fn is_known_column(column: &str) -> bool {
    field(column).is_some()
}

fn describes_use(names: impl Iterator<Item = String>) -> bool {
    let names: Vec<String> = names.collect();
    let has = |wanted| names.iter().any(|name| field(name).unwrap_or(name) == wanted);
    has("user") && (has("service") || has("goal")) && !has("name")
}

pub(super) fn is_event(value: &Value) -> bool {
    !value.has("name") && describes_use(value.fields().map(|(name, _)| column_name(name)))
}

pub(super) fn is_log(table: &Table) -> bool {
    describes_use(table.columns.iter().cloned())
}

pub(super) fn read(record: Value, position: Position, input: &Input, reading: &mut Reading) {
    let fields = record.fields().flat_map(|(name, value)| match name.as_str() {
        "context" => {
            value.fields().map(|(name, value)| (format!("context_{}", column_name(name)), value.clone())).collect()
        }
        _ => vec![(column_name(name), value.clone())],
    });
    add(fields.collect(), None, position, input, reading);
}

pub(super) fn read_table(table: Table, input: &Input, reading: &mut Reading) {
    let dated = table.column(&["date"]).or(table.column(TIME));
    let order = DayOrder::of(table.rows.iter().map(|row| row.cell(dated)));
    for row in table.rows {
        let fields = table.columns.iter().zip(row.cells).filter(|(_, cell)| !is_missing(cell));
        add(fields.map(|(column, cell)| (column.clone(), cell.into())).collect(), order, row.position, input, reading);
    }
}

fn add(
    fields: Vec<(String, Value)>,
    order: Option<DayOrder>,
    position: Position,
    input: &Input,
    reading: &mut Reading,
) {
    let (mut event, mut context) = (Map::new(), Map::new());
    for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
        let bare = name.strip_prefix("context_").unwrap_or(&name);
        let number = || value.text()?.replace(',', ".").parse::<f64>().ok().map(Value::from).filter(Value::is_number);
        let text = value.text().map_or_else(|| value.clone(), Value::from);
        match field(&name) {
            Some("participants") => {
                let people = value
                    .texts()
                    .iter()
                    .flat_map(|people| people.split([';', ',', '|']))
                    .map(|person| person.trim().to_owned())
                    .collect();
                event.insert(name, people)
            }
            Some(field) => event.insert(field.to_owned(), text),
            None if matches!(bare, "latitude" | "longitude") => {
                context.insert(bare.to_owned(), number().unwrap_or(text))
            }
            None if CONTEXT.contains(&bare) || name == "context_time" => context.insert(bare.to_owned(), text),
            None => {
                reading.warn_once(&position, format!("`{name}` is not a field of an event and is ignored"));
                None
            }
        };
    }
    match self::event(event, context, order, input) {
        Ok(event) => reading.events.push((position, event)),
        Err(reason) => reading.skip(position, reason),
    }
}

fn event(
    mut event: Map<String, Value>,
    mut context: Map<String, Value>,
    order: Option<DayOrder>,
    input: &Input,
) -> Result<Event, String> {
    let time = |parts: &[Option<Value>]| {
        let texts = parts.iter().flatten().map(|part| part.text().unwrap_or_else(|| part.to_string())).collect_vec();
        let cells = texts.iter().map(String::as_str).collect_vec();
        (!cells.is_empty()).then(|| local_time(&cells, order, input.time_zone)).transpose()
    };
    let event_time = time(&[event.remove("date"), event.remove("time")])?;
    let context_time = time(&[context.remove("time").filter(|time| time.text().is_some())])?;
    event.insert("context".to_owned(), context.into());
    let mut event: Event = records::typed(event)?;
    (event.time, event.context.time) = (event_time, context_time);
    Ok(event)
}
