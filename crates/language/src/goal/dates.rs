//! Days and ranges of days, counted from the user's today.

use std::sync::LazyLock;

use jiff::Span;
use jiff::civil::{Date, Weekday, date};

use super::Dates;
use super::grammar::is_noun;
use super::numbers::{integer, number, ordinal};
use super::tokens::Cursor;

/// January first, in lower case.
static MONTHS: LazyLock<[String; 12]> = LazyLock::new(|| names("%B", |at| date(2024, at + 1, 1)));
/// Monday first, as the year 2024 began.
static WEEKDAYS: LazyLock<[String; 7]> = LazyLock::new(|| names("%A", |at| date(2024, 1, at + 1)));
const NAMED_DAYS: &[(&[&str], i64)] = &[
    (&["today", "tonight", "later today"], 0),
    (&["tomorrow", "tmrw", "tomorrow's"], 1),
    (&["the day after tomorrow", "day after tomorrow"], 2),
    (&["yesterday"], -1),
];
const HOLIDAYS: &[(&[&str], (i8, i8))] = &[
    (&["christmas eve"], (12, 24)),
    (&["christmas day", "christmas"], (12, 25)),
    (&["new year's eve", "new years eve"], (12, 31)),
    (&["new year's day", "new years day"], (1, 1)),
    (&["valentine's day", "valentines day"], (2, 14)),
    (&["halloween"], (10, 31)),
];
/// How many periods ahead each word points.
const SHIFTS: &[(&[&str], i64)] = &[(&["this coming", "this", "coming"], 0), (&["next"], 1), (&["last"], -1)];
const RANGE_JOINS: &[&str] = &["to", "until", "till", "through", "thru", "-", "–"];
/// The prepositions that make a lone month, holiday or "3/5" a date.
const DATE_CUES: &[&str] = &["on", "in", "for", "from", "by", "until", "to", "during", "over", "before", "after"];
const RETURNING: &[&str] = &["return", "returning", "returns", "back", "out", "checkout", "check-out"];
/// A 29 February comes within this many years.
const YEARS_SEARCHED: i16 = 8;

/// A day or a range, such as "next Friday", "March 3-7", "this weekend" or "in six weeks". A return comes after
/// the `previous` day that the goal named.
pub fn dates(start: Cursor, today: Date, previous: Option<Date>) -> Option<(Dates, Cursor)> {
    let earliest =
        previous.filter(|_| start.back().is(RETURNING) || start.back().back().is(RETURNING)).unwrap_or(today);
    range(start, today)
        .or_else(|| day(start, today, earliest).map(|(date, end)| (Dates { date, until: None }, end)))
        .or_else(|| period(start, today))
}

fn range(start: Cursor, today: Date) -> Option<(Dates, Cursor)> {
    let first = start.skip(&["from", "between"]);
    let joins = if start.is(&["between"]) { &["and"] } else { RANGE_JOINS };
    // In "the 3rd to the 7th of March" the first day takes its month from the second.
    let shared_month = || {
        let (number, end) = day_number(first.skip(&["the"]))?;
        let (until, end) = day_and_month(end.after(joins)?.skip(&["the"]), today)?;
        Some((until.with().day(number).build().ok()?, until, end))
    };
    let in_full = || {
        let (date, end) = day(first, today, today)?;
        let second = end.after(joins)?;
        let bare_day = || {
            let (number, end) = day_number(second).filter(|(_, end)| !is_noun(*end))?;
            Some((next_day_of_month(number, date)?, end))
        };
        let (until, end) = day(second, today, date).or_else(bare_day)?;
        Some((date, until, end))
    };
    let (date, until, end) = shared_month().filter(|(date, until, _)| date < until).or_else(in_full)?;
    (date < until).then_some((Dates { date, until: Some(until) }, end))
}

/// One day. A day that leaves something out, such as "Friday" or "the 5th", is the first such day from `earliest`.
fn day(start: Cursor, today: Date, earliest: Date) -> Option<(Date, Cursor)> {
    if let Some((days, end)) = start.choose(NAMED_DAYS) {
        return Some((plus_days(today, days)?, end));
    }
    if let Some((date, end)) = weekday(start, today, earliest) {
        return calendar_day(end.skip(&[","]), earliest).or(Some((date, end)));
    }
    calendar_day(start, earliest).or_else(|| numeric(start, earliest)).or_else(|| offset(start, today)).or_else(|| {
        let ((month, number), end) =
            start.choose(HOLIDAYS).filter(|(_, end)| start.back().is(DATE_CUES) && !is_noun(*end))?;
        Some((next_day_of_year(month, number, earliest)?, end))
    })
}

fn weekday(start: Cursor, today: Date, earliest: Date) -> Option<(Date, Cursor)> {
    let (shift, name) = start.choose(SHIFTS).unwrap_or((0, start));
    let number = WEEKDAYS
        .iter()
        .position(|day| name.word() == day || name.is(&["tues", "thurs", "fri"]) && day.starts_with(name.word()))?;
    let wanted = Weekday::from_monday_zero_offset(number as i8).ok()?;
    let named_week =
        name.next().skip(&["of", ","]).choose(SHIFTS).and_then(|(weeks, unit)| Some((weeks, unit.after(&["week"])?)));
    match (named_week, shift) {
        _ if start.back().is(&["black", "cyber", "good"]) => None,
        (Some((weeks, end)), _) => Some((plus_days(monday(today, weeks)?, number as i64)?, end)),
        (None, 0) => Some((plus_days(earliest, earliest.weekday().until(wanted).into())?, name.next())),
        (None, 1) => Some((plus_days(monday(today, 1)?, number as i64)?, name.next())),
        (None, _) => Some((today.nth_weekday(-1, wanted).ok()?, name.next())),
    }
}

fn calendar_day(start: Cursor, earliest: Date) -> Option<(Date, Cursor)> {
    if let Some((month, after)) = month(start) {
        let (number, end) = day_number(after.skip(&["the"]))?;
        return with_year(month, number, end, earliest);
    }
    let cursor = start.skip(&["the"]);
    day_and_month(cursor, earliest).or_else(|| {
        // "The 5th" is a day, but "the 5th floor" and "the first" are not.
        let in_digits = cursor.word().parse::<i8>().is_ok();
        let stands_alone =
            |end: &Cursor| in_digits && (start.is(&["the"]) || start.back().is(DATE_CUES)) && !is_noun(*end);
        let (number, end) = ordinal(cursor).filter(|(_, end)| stands_alone(end))?;
        Some((next_day_of_month(number.try_into().ok()?, earliest)?, end))
    })
}

fn day_and_month(start: Cursor, earliest: Date) -> Option<(Date, Cursor)> {
    let (number, end) = day_number(start)?;
    let cursor = end.skip(&["of"]);
    if let Some((month, end)) = month(cursor).filter(|_| start.word() != "one") {
        return with_year(month, number, end, earliest);
    }
    let (months, unit) = cursor.choose(SHIFTS).filter(|_| ordinal(start).is_some())?;
    Some((plus_months(earliest.first_of_month(), months)?.with().day(number).build().ok()?, unit.after(&["month"])?))
}

fn with_year(month: i8, number: i8, end: Cursor, earliest: Date) -> Option<(Date, Cursor)> {
    match year(end.skip(&[","])) {
        Some((year, end)) => Some((Date::new(year, month, number).ok()?, end)),
        None => Some((next_day_of_year(month, number, earliest)?, end)),
    }
}

/// 2027-03-05, 3/5/2027 with the month first unless it cannot be, or 5.3.2027 with the day first.
fn numeric(start: Cursor, earliest: Date) -> Option<(Date, Cursor)> {
    let separator = start.word().chars().find(|letter| "-/.".contains(*letter))?;
    let parts: Vec<i16> = start.word().split(separator).map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let month_and_day = |first: i16, second: i16| {
        let (month, day) = if separator == '.' || first > 12 { (second, first) } else { (first, second) };
        i8::try_from(month).ok().zip(i8::try_from(day).ok())
    };
    let date = match parts[..] {
        [year, month, day] if year > 999 => Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?,
        [first, second, year] if year > 999 || separator == '/' => {
            let (month, day) = month_and_day(first, second)?;
            Date::new(if year < 100 { 2000 + year } else { year }, month, day).ok()?
        }
        [first, second]
            if separator == '/' && start.back().is(DATE_CUES) && !is_noun(start.next()) && start.word() != "24/7" =>
        {
            let (month, day) = month_and_day(first, second)?;
            next_day_of_year(month, day, earliest)?
        }
        _ => return None,
    };
    Some((date, start.next()))
}

/// "In six weeks", "ten days from now" or "a year ago".
fn offset(start: Cursor, today: Date) -> Option<(Date, Cursor)> {
    let units: &[(&[&str], (f64, f64))] = &[
        (&["day", "days"], (1.0, 0.0)),
        (&["week", "weeks"], (7.0, 0.0)),
        (&["month", "months"], (0.0, 1.0)),
        (&["year", "years"], (0.0, 12.0)),
    ];
    let (count, (days, months), end) = distance(start, units)?;
    Some((plus_days(plus_months(today, (count * months) as i64)?, (count * days) as i64)?, end))
}

/// A signed count of one of `units` from now, and that unit's meaning.
pub fn distance<'a, Unit: Copy>(start: Cursor<'a>, units: &[(&[&str], Unit)]) -> Option<(f64, Unit, Cursor<'a>)> {
    let and_a_half =
        |count: f64, end: Cursor<'a>| end.after(&["and a half"]).map_or((count, end), |end| (count + 0.5, end));
    let cursor = start.skip(&["in"]);
    let (count, end) = number(cursor).or_else(|| cursor.choose(&[(&["half an"], 0.5), (&["a", "an"], 1.0)]))?;
    let (count, end) = and_a_half(count, end);
    let (unit, end) = end.choose(units)?;
    let (count, end) = and_a_half(count, end);
    let direction = end.choose(&[(&["from now", "from today"], 1.0), (&["ago"], -1.0)]);
    let (sign, end) = direction.or(start.is(&["in"]).then_some((1.0, end)))?;
    Some((sign * count, unit, end))
}

/// "This weekend", "next month", "in June" or "March 2028".
fn period(start: Cursor, today: Date) -> Option<(Dates, Cursor)> {
    let shifted = start
        .choose(SHIFTS)
        .or_else(|| start.after(&["the"]).filter(|unit| unit.is(&["weekend"])).map(|unit| (0, unit)));
    let (shift, unit) = shifted.unwrap_or((0, start));
    let whole_month = |first: Date| (first, first.last_of_month());
    let ((first, last), end) = match unit.word() {
        "week" if shifted.is_some() => ((monday(today, shift)?, plus_days(monday(today, shift)?, 6)?), unit.next()),
        "weekend" if shifted.is_some() => {
            ((plus_days(monday(today, shift)?, 5)?, plus_days(monday(today, shift)?, 6)?), unit.next())
        }
        "month" if shifted.is_some() => (whole_month(plus_months(today.first_of_month(), shift)?), unit.next()),
        "year" if shifted.is_some() => {
            let first = plus_months(today.first_of_year(), 12 * shift)?;
            ((first, first.last_of_year()), unit.next())
        }
        _ => {
            let (month, end) = month(unit)?;
            let is_cued =
                shifted.is_some() && unit.word() != "may" || start.back().is(&["in", "during", "for", "until"]);
            let earliest = plus_months(today.first_of_month(), if shift < 0 { -12 } else { shift })?;
            let (first, end) = with_year(month, 1, end, earliest).filter(|_| is_cued || year(end).is_some())?;
            (whole_month(first), end)
        }
    };
    let date = if (first..=last).contains(&today) { today } else { first };
    Some((Dates { date, until: Some(last).filter(|last| *last > date) }, end))
}

fn month(cursor: Cursor) -> Option<(i8, Cursor)> {
    let word = cursor.word();
    let position = MONTHS
        .iter()
        .position(|month| *month == word || (word.len() == 3 || word == "sept") && month.starts_with(word))?;
    let after_dot =
        cursor.next().after(&["."]).filter(|after| MONTHS[position] != word && day_number(*after).is_some());
    Some((position as i8 + 1, after_dot.unwrap_or(cursor.next())))
}

fn day_number(cursor: Cursor) -> Option<(i8, Cursor)> {
    let (number, end) = ordinal(cursor).or_else(|| integer(cursor, 1..=31))?;
    (1..=31).contains(&number).then_some((number as i8, end))
}

fn year(cursor: Cursor) -> Option<(i16, Cursor)> {
    integer(cursor, 1900..=2199)
}

fn monday(today: Date, weeks_ahead: i64) -> Option<Date> {
    plus_days(today, 7 * weeks_ahead - i64::from(today.weekday().to_monday_zero_offset()))
}

fn next_day_of_month(number: i8, earliest: Date) -> Option<Date> {
    let in_month = |ahead| plus_months(earliest.first_of_month(), ahead)?.with().day(number).build().ok();
    (0..=2).filter_map(in_month).find(|date| *date >= earliest)
}

fn next_day_of_year(month: i8, number: i8, earliest: Date) -> Option<Date> {
    (0..=YEARS_SEARCHED)
        .filter_map(|ahead| Date::new(earliest.year() + ahead, month, number).ok())
        .find(|date| *date >= earliest)
}

pub fn plus_days(date: Date, days: i64) -> Option<Date> {
    date.checked_add(Span::new().try_days(days).ok()?).ok()
}

fn plus_months(date: Date, months: i64) -> Option<Date> {
    date.checked_add(Span::new().try_months(months).ok()?).ok()
}

/// Whether the token is the full name of a month or a weekday.
pub fn is_calendar_word(cursor: Cursor) -> bool {
    MONTHS.iter().chain(&*WEEKDAYS).any(|name| name == cursor.word())
}

fn names<const COUNT: usize>(format: &str, example: fn(i8) -> Date) -> [String; COUNT] {
    std::array::from_fn(|at| example(at as i8).strftime(format).to_string().to_lowercase())
}
