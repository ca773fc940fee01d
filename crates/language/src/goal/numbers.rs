//! Numbers in digits or in words.

use super::tokens::Cursor;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: [&str; 20] = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
    "twentieth",
];
const SCALES: &[(&[&str], f64)] = &[(&["million"], 1e6), (&["thousand"], 1e3), (&["dozen"], 12.0)];
/// Longer runs of digits are identifiers, and lose precision as numbers.
const MOST_DIGITS: usize = 15;

fn position(words: &[&str], cursor: Cursor) -> Option<usize> {
    words.iter().position(|word| *word == cursor.word())
}

/// A number such as "1,650", "2.5k", "a dozen" or "three hundred and seventy".
pub fn number(cursor: Cursor) -> Option<(f64, Cursor)> {
    if let Some(value) = digits(cursor.word()) {
        let next = cursor.next();
        let thousands = next.after(&["k"]).filter(|_| next.is_attached()).map(|end| (1e3, end));
        let (scale, end) = thousands.or_else(|| next.choose(SCALES)).unwrap_or((1.0, next));
        return Some((value * scale, end));
    }
    if let Some(end) = cursor.after(&["a couple of"]) {
        return Some((2.0, end));
    }
    let (count, end) = below_thousand(cursor)
        .or_else(|| cursor.after(&["a"]).filter(|next| next.choose(SCALES).is_some()).map(|next| (1.0, next)))?;
    let Some((scale, end)) = end.choose(SCALES) else { return Some((count, end)) };
    let (rest, end) = below_thousand(end.skip(&["and"])).unwrap_or((0.0, end));
    Some((count * scale + rest, end))
}

/// A whole number within `range`.
pub fn integer(cursor: Cursor<'_>, range: std::ops::RangeInclusive<i16>) -> Option<(i16, Cursor<'_>)> {
    let (value, end) = number(cursor)?;
    (value.fract() == 0.0 && range.contains(&(value as i16))).then_some((value as i16, end))
}

/// An ordinal up to the nineties, such as "5th" or "twenty-first".
pub fn ordinal(cursor: Cursor) -> Option<(i16, Cursor)> {
    if let Ok(value) = cursor.word().parse() {
        return Some((value, cursor.next().after(&["st", "nd", "rd", "th"])?));
    }
    if cursor.is(&["thirtieth"]) {
        return Some((30, cursor.next()));
    }
    let (tens, cursor) = position(&TENS, cursor).map_or((0, cursor), |at| (20 + 10 * at, cursor.next().skip(&["-"])));
    Some(((tens + 1 + position(&ORDINALS, cursor)?) as i16, cursor.next()))
}

/// A last comma before one or two digits is a decimal comma, as in "9,99". Other commas group thousands.
fn digits(word: &str) -> Option<f64> {
    if !word.starts_with(|first: char| first.is_ascii_digit()) || word.len() > MOST_DIGITS {
        return None;
    }
    match word.rsplit_once(',') {
        Some((whole, cents)) if cents.len() < 3 => format!("{}.{cents}", whole.replace('.', "")).parse().ok(),
        _ => word.replace(',', "").parse().ok(),
    }
}

fn below_thousand(cursor: Cursor) -> Option<(f64, Cursor)> {
    let (count, end) = cursor.after(&["a hundred"]).map(|end| (1.0, end.back())).or_else(|| below_hundred(cursor))?;
    let Some(end) = end.after(&["hundred"]) else { return Some((count, end)) };
    let (rest, end) = below_hundred(end.skip(&["and"])).unwrap_or((0.0, end));
    Some((count * 100.0 + rest, end))
}

fn below_hundred(cursor: Cursor) -> Option<(f64, Cursor)> {
    let Some(tens) = position(&TENS, cursor) else { return Some((position(&SMALL, cursor)? as f64, cursor.next())) };
    let after = cursor.next().skip(&["-"]);
    let (units, end) = position(&SMALL[..10], after).map_or((0, cursor.next()), |units| (units, after.next()));
    Some(((20 + 10 * tens + units) as f64, end))
}
