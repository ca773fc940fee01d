//! Dates and times as people and spreadsheets spell them. What could mean two days is never guessed.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use regex::Regex;

use crate::LocalTime;

const SECONDS_DIGITS: usize = 10;
const MILLISECONDS_DIGITS: usize = 13;

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([0-9]{1,4}|[A-Za-z]{3,9})([-/. ]+)([0-9]{1,2}|[A-Za-z]{3,9})[-/., ]+([0-9]{1,4})(.*)$")
        .expect("valid")
});
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^[T, ]+([0-9]{1,2})(:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?)\s*([ap]m)?\s*(Z|UTC|GMT|[+-][0-9:]+)?$")
        .expect("valid")
});

/// Whether a column writes 01/02 with the day or the month first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
}

impl DayOrder {
    /// The order that the first telling cell shows.
    pub fn of<'a>(mut cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        cells.find_map(|cell| match [Self::DayFirst, Self::MonthFirst].map(|order| date_in(cell, order).is_some()) {
            [true, false] => Some(Self::DayFirst),
            [false, true] => Some(Self::MonthFirst),
            _ => None,
        })
    }
}

/// The date at the start of `text`, and what follows it.
fn date_in(text: &str, order: DayOrder) -> Option<(Date, &str)> {
    let (_, [first, separator, second, third, rest]) = DATE.captures(text)?.extract();
    // Dates that are written with dots never have the month first.
    let is_day_first = month_named(second).is_some() || separator == "." || order == DayOrder::DayFirst;
    let (year, month, day) = if first.len() == 4 && first.parse::<i16>().is_ok() {
        (first, second, third)
    } else if is_day_first && month_named(first).is_none() {
        (third, second, first)
    } else {
        (third, first, second)
    };
    let month = month_named(month).or(month.parse().ok())?;
    Some((Date::new(year.parse().ok().filter(|_| year.len() == 4)?, month, day.parse().ok()?).ok()?, rest))
}

/// The number of a month, from its English name or its usual short form.
fn month_named(name: &str) -> Option<i8> {
    let name = if name.eq_ignore_ascii_case("sept") { "sep" } else { name };
    ["%B", "%b"].into_iter().find_map(|format| strtime::parse(format, name).ok()?.month())
}

/// The same in a column whose order may be unknown, where a date that could be two days is an error.
fn date(text: &str, order: Option<DayOrder>) -> Option<Result<(Date, &str), String>> {
    let [day_first, month_first] = [DayOrder::DayFirst, DayOrder::MonthFirst].map(|order| date_in(text, order));
    Some(match (order, day_first.zip(month_first)) {
        (Some(order), _) => Ok(date_in(text, order)?),
        (None, Some((one, other))) if one != other => {
            Err(format!("{text:?} could have the day or the month first; write it as year-month-day"))
        }
        (None, _) => Ok(day_first.or(month_first)?),
    })
}

/// A cell that holds a date and nothing else, as year-month-day.
pub(super) fn iso_date(cell: &str, order: Option<DayOrder>) -> Option<Result<String, String>> {
    date(cell, order)?.map(|(date, rest)| rest.is_empty().then(|| date.to_string())).transpose()
}

/// The time in a row's date and time cells, in any common spelling. One that has no offset, or is in UTC, is put in
/// `zone`. Either cell may hold all of it, and a date may stand beside a whole time that does not need it.
pub fn local_time(cells: &[&str], order: Option<DayOrder>, zone: Option<&TimeZone>) -> Result<LocalTime, String> {
    whole_time(cells.last().unwrap_or(&""), order, zone).or_else(|_| whole_time(&cells.join(" "), order, zone))
}

fn whole_time(text: &str, order: Option<DayOrder>, zone: Option<&TimeZone>) -> Result<LocalTime, String> {
    let unreadable = || format!("{text:?} is not a time, such as 2027-03-05T08:30:00-05:00");
    let needed_zone = || {
        zone.ok_or_else(|| format!("{text:?} does not say its offset from UTC; add one, or name the log's time zone"))
    };
    let in_zone = |instant: Timestamp, zone: &TimeZone| LocalTime::new(instant, zone.to_offset(instant));
    let instant = match (text.trim().len(), text.trim().parse()) {
        (SECONDS_DIGITS, Ok(seconds)) => Timestamp::from_second(seconds).ok(),
        (MILLISECONDS_DIGITS, Ok(milliseconds)) => Timestamp::from_millisecond(milliseconds).ok(),
        _ => None,
    };
    if let Some(instant) = instant {
        return Ok(in_zone(instant, needed_zone()?));
    }
    let (date, rest) = date(text.trim(), order).ok_or_else(unreadable)??;
    let clock = CLOCK.captures(if rest.is_empty() { " 0:00" } else { rest }).ok_or_else(unreadable)?;
    let part = |group| clock.get(group).map(|part| part.as_str().to_uppercase());
    let hour: u8 = clock[1].parse().map_err(|_| unreadable())?;
    let hour = part(3).map_or(hour, |half| hour % 12 + if half == "PM" { 12 } else { 0 });
    let civil = format!("{date}T{hour:02}{}", &clock[2]);
    match part(4) {
        Some(offset) if offset.starts_with(['+', '-']) => format!("{civil}{offset}").parse().map_err(|_| unreadable()),
        Some(_) => Ok(in_zone(format!("{civil}Z").parse().map_err(|_| unreadable())?, zone.unwrap_or(&TimeZone::UTC))),
        None => {
            let (civil, zone): (DateTime, _) = (civil.parse().map_err(|_| unreadable())?, needed_zone()?);
            Ok(in_zone(zone.to_timestamp(civil).map_err(|_| unreadable())?, zone))
        }
    }
}
