//! Tables of measures as aligned text.

use itertools::Itertools;
use serde_json::Value;

/// A table shows this many rows. JSON has them all.
const MOST_ROWS: usize = 40;

/// A list of objects as aligned columns, or one object as a line for each field.
pub fn lay_out(table: &Value) -> String {
    let lines: Vec<Vec<String>> = match table {
        Value::Object(fields) => fields.iter().map(|(name, value)| vec![name.clone(), cell(value)]).collect(),
        _ => {
            let rows = table.as_array().into_iter().flatten().filter_map(Value::as_object);
            let header = rows.clone().take(1).map(|row| row.keys().cloned().collect());
            header.chain(rows.map(|row| row.values().map(cell).collect())).collect()
        }
    };
    let shown = &lines[..lines.len().min(1 + MOST_ROWS)];
    let width = |column: usize| shown.iter().filter_map(|line| line.get(column)).map(|cell| cell.chars().count()).max();
    let aligned = shown.iter().map(|line| {
        let cells = line.iter().enumerate().map(|(column, cell)| format!("  {cell:0$}", width(column).unwrap_or(0)));
        cells.collect::<String>().trim_end().to_owned()
    });
    aligned.chain(left_out(lines.len() - shown.len()).map(|note| format!("  {note}"))).join("\n")
}

fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => format!("{:.3}", number.as_f64().unwrap_or_default()),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => {
            items.iter().take(MOST_ROWS).map(cell).chain(left_out(items.len().saturating_sub(MOST_ROWS))).join(", ")
        }
        other => other.to_string(),
    }
}

fn left_out(count: usize) -> Option<String> {
    (count > 0).then(|| format!("and {count} more, which --json lists"))
}
