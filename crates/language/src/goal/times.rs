//! Times of day and ranges of them.

use jiff::SignedDuration;
use jiff::civil::Time;

use super::Times;
use super::dates::distance;
use super::grammar::is_noun;
use super::numbers::integer;
use super::tokens::Cursor;

#[derive(Clone, Copy, PartialEq)]
enum Half {
    Morning,
    Afternoon,
    /// From the evening through the small hours.
    Night,
}

const HALVES: &[(&[&str], Half)] = &[
    (&["am", "a.m", "in the morning", "this morning"], Half::Morning),
    (&["pm", "p.m", "in the afternoon", "in the evening", "this afternoon", "this evening"], Half::Afternoon),
    (&["in the night", "at night"], Half::Night),
];
/// The first and last hour of a part of the day, and the half that it puts a clock reading in.
type Daypart = (i8, i8, Half);

const DAYPARTS: &[(&[&str], Daypart)] = &[
    (&["morning"], (6, 12, Half::Morning)),
    (&["afternoon"], (12, 17, Half::Afternoon)),
    (&["evening"], (17, 22, Half::Afternoon)),
    (&["night"], (20, 23, Half::Night)),
];
/// With no other hint, "at 7" and earlier hours mean the afternoon.
const LAST_HOUR_TAKEN_AS_AFTERNOON: i16 = 7;
/// "5 at night" and earlier hours come after midnight.
const LAST_SMALL_HOUR: i16 = 5;
const MINUTES_PER_DAY: i16 = 24 * 60;

/// A reading of a clock face, which may not say which half of the day it means.
#[derive(Clone, Copy)]
struct Clock {
    hour: i16,
    /// Negative for "quarter to".
    minutes: i16,
    half: Option<Half>,
    /// Something other than the hour's number shows that this is a time.
    is_marked: bool,
}

impl Clock {
    fn time(self, assumed: Option<Half>) -> Option<Time> {
        let usual =
            if self.hour <= LAST_HOUR_TAKEN_AS_AFTERNOON || self.hour == 12 { Half::Afternoon } else { Half::Morning };
        let hour = match self.half.or(assumed).unwrap_or(usual) {
            _ if self.hour > 12 || self.hour == 0 => self.hour,
            Half::Morning => self.hour % 12,
            Half::Night if self.hour % 12 <= LAST_SMALL_HOUR => self.hour % 12,
            Half::Afternoon | Half::Night => self.hour % 12 + 12,
        };
        let minutes = (hour * 60 + self.minutes).rem_euclid(MINUTES_PER_DAY);
        Time::new((minutes / 60) as i8, (minutes % 60) as i8, 0, 0).ok()
    }
}

/// A time such as "7:30 pm", "half past six", "between 2 and 4pm" or "in an hour". `evening` says that the goal
/// is about the evening, and `after_date` that a date ends here, as in "tomorrow morning".
pub fn times(start: Cursor, now: Time, evening: bool, after_date: bool) -> Option<(Times, Cursor)> {
    let at = |time, end| Some((Times { time, until: None }, end));
    let assumed = evening.then_some(Half::Afternoon);
    if let Some((count, seconds, end)) =
        distance(start, &[(&["minute", "minutes", "mins"], 60.0), (&["hour", "hours"], 3600.0)])
    {
        let time = now.wrapping_add(SignedDuration::from_secs((count * seconds) as i64));
        return at(Time::new(time.hour(), time.minute(), 0, 0).ok()?, end);
    }
    if let Some(((first, last, half), end)) = start.skip(&["this", "in the"]).choose(DAYPARTS) {
        if let Some((clock, end)) =
            clock(end.skip(&["at"])).filter(|(clock, after)| clock.is_marked || end.is(&["at"]) && !is_noun(*after))
        {
            return at(clock.time(Some(half))?, end);
        }
        let times = Times { time: Time::new(first, 0, 0, 0).ok()?, until: Time::new(last, 0, 0, 0).ok() };
        return (after_date || start.is(&["this", "in"]) && !is_noun(end)).then_some((times, end));
    }
    let (first, end) = clock(start.skip(&["from", "between"]))?;
    let joins: &[&str] = if start.is(&["between"]) { &["and"] } else { &["to", "until", "till", "-", "–"] };
    if let Some((last, end)) = end.after(joins).and_then(clock).filter(|(last, _)| last.is_marked) {
        let until = last.time(assumed)?;
        // The first time shares the second's half of the day, unless that would make it the later one.
        let other_half = if until.hour() < 12 { Half::Afternoon } else { Half::Morning };
        let time = first.time(last.half).filter(|time| *time < until).or_else(|| first.time(Some(other_half)))?;
        return Some((Times { time, until: Some(until) }, end));
    }
    let is_cued =
        start.back().is(&["at"]) && first.hour <= 12 && (!is_noun(end) || end.is(&["tonight", "today", "tomorrow"]));
    if first.is_marked || is_cued { at(first.time(assumed)?, end) } else { None }
}

fn clock(start: Cursor) -> Option<(Clock, Cursor)> {
    if let Some((hour, end)) = start.skip(&["12"]).choose(&[(&["noon", "midday"], 12), (&["midnight"], 0)]) {
        return Some((Clock { hour, minutes: 0, half: None, is_marked: true }, end));
    }
    let fractions: &[(&[&str], i16)] = &[
        (&["half past"], 30),
        (&["quarter past", "a quarter past", "quarter after"], 15),
        (&["quarter to", "a quarter to"], -15),
    ];
    let (mut clock, end) = match (start.word().split_once([':', '.']), start.choose(fractions)) {
        (Some((hour, rest)), _) => {
            let minutes = rest
                .split(':')
                .next()
                .filter(|minutes| minutes.len() == 2)?
                .parse()
                .ok()
                .filter(|minutes| *minutes < 60)?;
            let half = hour.starts_with('0').then_some(Half::Morning);
            let hour = hour.parse().ok().filter(|hour| *hour < 24)?;
            (Clock { hour, minutes, half, is_marked: start.word().contains(':') }, start.next())
        }
        (None, fraction) => {
            let (minutes, cursor) = fraction.unwrap_or((0, start));
            let (hour, end) = integer(cursor, 1..=23)?;
            let spoken = integer(end, 10..=59).filter(|_| cursor.is_alphabetic() && end.is_alphabetic());
            let (minutes, end) = spoken.unwrap_or((minutes, end));
            (Clock { hour, minutes, half: None, is_marked: fraction.is_some() }, end)
        }
    };
    let after_hour = end.skip(&["o'clock", "oclock", "o clock"]);
    let (half, after_half) = after_hour
        .choose(HALVES)
        .filter(|_| after_hour.after(&["am i"]).is_none() || !start.is_alphabetic())
        .map_or((None, after_hour), |(half, end)| (Some(half), end));
    clock.half = half.or(clock.half);
    clock.is_marked |= after_half.at > end.at;
    Some((clock, after_half))
}
