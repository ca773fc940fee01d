//! LETOR files, as RankLib and SVMrank use them: `GRADE qid:LIST 1:VALUE 2:VALUE # comment`, one row a line.

use std::collections::HashMap;
use std::io::{self, Write};

use super::Lists;

/// The highest feature number that a file may use.
const MOST_FEATURES: usize = 2_000;
/// The most rows that one list may have.
const MOST_ROWS_PER_LIST: usize = 10_000;
const HIGHEST_GRADE: u8 = 31;

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct LetorError {
    pub line: usize,
    pub cause: String,
}

struct Row {
    grade: u8,
    values: Vec<f32>,
}

/// Reads lists whose features are named by their numbers. An absent value is zero, and a list's rows may lie apart.
pub fn read(text: &str) -> Result<Lists, LetorError> {
    let (mut groups, mut group_of) = (Vec::<Vec<Row>>::new(), HashMap::new());
    for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let at_line = |cause: String| LetorError { line, cause };
        let Some((list, row)) = read_row(text).map_err(at_line)? else { continue };
        let group = *group_of.entry(list).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[group].push(row);
        if groups[group].len() > MOST_ROWS_PER_LIST {
            return Err(at_line(format!("qid:{list} has more than {MOST_ROWS_PER_LIST} rows")));
        }
    }
    let width = groups.iter().flatten().map(|row| row.values.len()).max().unwrap_or(0);
    let mut lists = Lists::new((1..=width).map(|number| number.to_string()).collect());
    for mut rows in groups {
        rows.iter_mut().for_each(|row| row.values.resize(width, 0.0));
        lists.push(rows.into_iter().map(|row| (row.values, row.grade)));
    }
    Ok(lists)
}

fn read_row(line: &str) -> Result<Option<(&str, Row)>, String> {
    let mut fields = line.split('#').next().unwrap_or_default().split_whitespace();
    let Some(grade) = fields.next() else { return Ok(None) };
    let whole = |grade: &f32| grade.fract() == 0.0 && (0.0..=f32::from(HIGHEST_GRADE)).contains(grade);
    let Some(grade) = grade.parse().ok().filter(whole) else {
        return Err(format!("the grade {grade:?} is not a whole number from 0 to {HIGHEST_GRADE}"));
    };
    let list = fields.next().and_then(|field| field.strip_prefix("qid:")).ok_or("`qid:` must follow the grade")?;
    let mut values = Vec::new();
    for field in fields {
        let (number, value) = field.split_once(':').unwrap_or_default();
        let (Ok(number @ 1..=MOST_FEATURES), Some(value)) =
            (number.parse(), value.parse::<f32>().ok().filter(|value| value.is_finite()))
        else {
            return Err(format!("{field:?} is not a feature number from 1 to {MOST_FEATURES}, a colon and a value"));
        };
        values.resize(values.len().max(number), 0.0);
        values[number - 1] = value;
    }
    Ok(Some((list, Row { grade: grade as u8, values })))
}

/// Writes the lists, numbering them and their features from 1.
pub fn write(lists: &Lists, mut output: impl Write) -> io::Result<()> {
    for (list, span) in (1..).zip(lists.spans()) {
        for row in span {
            write!(output, "{} qid:{list}", lists.grades()[row])?;
            for (number, value) in (1..).zip(lists.row(row)) {
                write!(output, " {number}:{value}")?;
            }
            writeln!(output)?;
        }
    }
    output.flush()
}
