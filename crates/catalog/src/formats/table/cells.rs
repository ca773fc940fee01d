//! The type of a column, judged from all of its cells.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::dates::{self, DayOrder};
use crate::Attribute;

const MISSING: [&str; 14] =
    ["", "-", "–", "—", "?", "n/a", "na", "nan", "null", "#n/a", "#value!", "#div/0!", "#ref!", "#name?"];
/// Longer whole numbers are codes, which a float would not hold exactly.
const MOST_DIGITS: usize = 15;

static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    let money = "[$€£¥₹]|USD|EUR|GBP|CAD|AUD|CHF|JPY";
    let units = "%|ms|s|sec|min|h|hours?|days?|km|m|mi|kg|g|[KMGT]B";
    let digits = r"[0-9]+(?:[.,][0-9]+|[\s'’][0-9]{3})*(?:[eE][+-]?[0-9]+)?|[.,][0-9]+";
    let opening = format!(r"(?<open>[-−+(])?(?<before>{money})?\s?(?<minus>[-−])?");
    Regex::new(&format!(r"^{opening}(?<digits>{digits})\s?(?<after>{money}|{units})?(?<close>[-)])?$")).expect("valid")
});

/// A column's values, row by row.
pub(crate) struct Typed {
    pub values: Vec<Option<Attribute>>,
    /// The rows that deserve a warning.
    pub doubts: Vec<(usize, String)>,
}

/// Whether a cell says that there is no value.
pub(crate) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
}

/// A cell that says yes or no.
pub(crate) fn flag(cell: &str) -> Option<bool> {
    let is_any = |words: [&str; 4]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    is_any(["true", "yes", "y", "✓"]).then_some(true).or(is_any(["false", "no", "n", "✗"]).then_some(false))
}

/// A column as flags, numbers or dates if most of its cells are such, and otherwise as text.
pub(crate) fn typed_column(cells: &[&str], semicolons: bool) -> Typed {
    let present = || cells.iter().copied().filter(|cell| !is_missing(cell));
    let most = |fits: &dyn Fn(&str) -> bool| 2 * present().filter(|cell| fits(cell)).count() > present().count();
    let mut typed = Typed { values: Vec::new(), doubts: Vec::new() };
    let amounts: Vec<Amount> = present().filter_map(Amount::parse).collect();
    if most(&|cell| flag(cell).is_some()) {
        typed.fill(cells, |cell| {
            flag(cell).map(Attribute::Flag).ok_or_else(|| format!("{cell:?} is neither yes nor no"))
        });
    } else if 2 * amounts.len() > present().count()
        && !amounts.iter().any(Amount::is_code)
        && amounts.iter().filter_map(|amount| amount.unit).all_equal()
    {
        let shown = amounts.iter().find_map(Amount::decimal_mark);
        let mark = shown.unwrap_or(if semicolons { ',' } else { '.' });
        let number = |cell: &str| Amount::parse(cell)?.value(mark);
        let open_to_doubt = |cell: &&str| shown.is_none() && (cell.contains(',') || semicolons && cell.contains('.'));
        if let Some((row, value)) =
            cells.iter().positions(open_to_doubt).find_map(|row| Some((row, number(cells[row])?)))
        {
            let advice = "write it without grouping, or with other than three decimals";
            let doubt = format!("{:?} could be read two ways and was taken as {value}; {advice}", cells[row]);
            typed.doubts.push((row, doubt));
        }
        typed.fill(cells, |cell| {
            number(cell)
                .map(Attribute::Number)
                .ok_or_else(|| format!("{cell:?} is not a number like the rest of its column"))
        });
    } else {
        let order = DayOrder::of(present());
        typed.fill(cells, |cell| {
            Ok(Attribute::Text(dates::iso_date(cell, order).transpose()?.unwrap_or_else(|| cell.to_owned())))
        });
    }
    typed
}

impl Typed {
    /// A cell that does not fit is kept as text.
    fn fill(&mut self, cells: &[&str], read: impl Fn(&str) -> Result<Attribute, String>) {
        for (row, cell) in cells.iter().enumerate() {
            let as_text = |why| {
                self.doubts.push((row, format!("kept as text: {why}")));
                Attribute::Text((*cell).to_owned())
            };
            let value = (!is_missing(cell)).then(|| read(cell).unwrap_or_else(as_text));
            self.values.push(value);
        }
    }
}

struct Amount<'a> {
    negative: bool,
    digits: &'a str,
    unit: Option<&'a str>,
}

impl<'a> Amount<'a> {
    fn parse(cell: &'a str) -> Option<Self> {
        let found = AMOUNT.captures(cell)?;
        let part = |name| found.name(name).map(|part| part.as_str());
        let negative = [part("open"), part("minus"), part("close")].into_iter().flatten().any(|sign| sign != "+");
        Some(Self { negative, digits: part("digits")?, unit: part("before").or(part("after")) })
    }

    /// Whether it is such as a postal code or an account number.
    fn is_code(&self) -> bool {
        let whole = self.digits.bytes().take_while(u8::is_ascii_digit).count();
        (whole > 1 && self.digits.starts_with('0')) || whole > MOST_DIGITS
    }

    /// The decimal mark that this number proves to be in use. `1,234` and `1.234` prove neither.
    fn decimal_mark(&self) -> Option<char> {
        ['.', ','].into_iter().filter(|mark| self.value(*mark).is_some()).exactly_one().ok()
    }

    fn value(&self, mark: char) -> Option<f64> {
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((self.digits, ""));
        let groups: Vec<&str> =
            whole.split(|letter: char| !letter.is_ascii_alphanumeric() && !"+-".contains(letter)).collect();
        let (first, rest) = groups.split_first()?;
        let grouped = rest.is_empty()
            || ((1..=3).contains(&first.len()) && *first != "0" && rest.iter().all(|group| group.len() == 3));
        let plain = if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) };
        let value = plain.parse::<f64>().ok().filter(|value| grouped && value.is_finite())?;
        Some(if self.negative { -value } else { value })
    }
}
