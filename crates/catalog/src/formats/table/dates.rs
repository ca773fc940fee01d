//! Dates and times as people and spreadsheets spell them. What could mean two days is never guessed.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use regex::Regex;

use crate::LocalTime;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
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
    let month_named = |name: &str| {
        (1..)
            .zip(MONTHS)
            .find(|(_, month)| name.len() >= 3 && month.starts_with(&name.to_lowercase()))
            .map(|(number, _)| number)
    };
    let (year, month, day) = match () {
        () if first.len() == 4 && first.parse::<i16>().is_ok() => (first, second, third),
        () if month_named(first).is_some() => (third, first, second),
        () if month_named(second).is_some() || separator == "." || order == DayOrder::DayFirst => {
            (third, second, first)
        }
        () => (third, first, second),
    };
    let month = month_named(month).or(month.parse().ok())?;
    Some((Date::new(year.parse().ok().filter(|_| year.len() == 4)?, month, day.parse().ok()?).ok()?, rest))
}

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

/// A time in any common spelling. One that has no offset, or is in UTC, is put in `zone`.
pub fn ordered_time(text: &str, order: Option<DayOrder>, zone: Option<&TimeZone>) -> Result<LocalTime, String> {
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
