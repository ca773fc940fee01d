//! How much the situation of an earlier pick resembles the present, in each respect that has a feature.

use super::Feature::{self, *};
use crate::history::{Past, Pause, Situation};

const MINUTES_PER_DAY: u16 = 24 * 60;
const SECONDS_PER_HOUR: f32 = 3600.0;
/// Widths, in minutes, of the times of day that count as now.
const THIS_MINUTE: f32 = 40.0;
pub(super) const THIS_HOUR: f32 = 120.0;
const THIS_DAYPART: f32 = 180.0;
/// Spans, in picks, over which older ones fade.
const RECENT_PICKS: f32 = 10.0;
const LATE_PICKS: f32 = 60.0;
/// Spans in hours.
const WAKING_DAY: f32 = 16.0;
const WEEK: f32 = 7.0 * 24.0;

/// The features that [`resemblance`] weighs picks for. The first is the prior of the others. `Morning` stands for
/// whichever daypart it is, and `Weekday` for either kind of day.
#[rustfmt::skip]
pub(super) const SHARES: [Feature; 23] = [
    VertexPasses, Morning, Weekday, Country, Province, City, Place, Device, Hour, Minute, HourLately, Day, DayHour,
    Recent, Lately, ThisWeek, Today, AfterService, AfterKind, AfterArea, AfterPause, Habit, ServicePicks,
];

/// How much the pick at `at` counts towards each of [`SHARES`].
pub(super) fn resemblance(past: &Past, at: usize, is_first_of_service: bool) -> [(Feature, f32); SHARES.len()] {
    let (then, now) = (&past.picks[at].situation, &past.now);
    let picks_ago = past.before.abs_diff(at + 1) as f32;
    let hours_ago = hours_between(then, now);
    let clock = minutes_apart(then, now);
    let same_kind_of_day = f32::from(then.is_weekend() == now.is_weekend());
    let same_day = f32::from(then.day == now.day);
    let same_place = f32::from(then.place.matches(now.place));
    let same_device = f32::from(then.device.matches(now.device));
    let same_city = f32::from(then.city.matches(now.city));
    let [after_service, after_kind, after_area, after_pause] = same_lead(past, at);
    // The built-in weights lean on this mix before anything has been trained.
    let habit = fade(picks_ago, 100.0)
        * (0.1 + bell(clock, 150.0))
        * (0.5 + 0.5 * same_kind_of_day)
        * (1.0 + 3.0 * same_place)
        * (1.0 + 2.0 * same_device)
        * (1.0 + 2.0 * same_city)
        * (1.0 + 5.0 * after_service * f32::from(past.is_in_run()));
    [
        (VertexPasses, 1.0),
        (Morning, f32::from(then.daypart() == now.daypart())),
        (Weekday, same_kind_of_day),
        (Country, f32::from(then.country.matches(now.country))),
        (Province, f32::from(then.province.matches(now.province))),
        (City, same_city),
        (Place, same_place),
        (Device, same_device),
        (Hour, bell(clock, THIS_HOUR)),
        (Minute, bell(clock, THIS_MINUTE) * same_kind_of_day),
        (HourLately, bell(clock, THIS_HOUR) * same_kind_of_day * fade(picks_ago, LATE_PICKS)),
        (Day, same_day),
        (DayHour, bell(clock, THIS_DAYPART) * same_day),
        (Recent, fade(picks_ago, RECENT_PICKS)),
        (Lately, fade(picks_ago, LATE_PICKS)),
        (ThisWeek, fade(hours_ago, WEEK)),
        (Today, f32::from(hours_ago < WAKING_DAY)),
        (AfterService, after_service * (0.3 + after_pause)),
        (AfterKind, after_kind),
        (AfterArea, after_area * after_pause),
        (AfterPause, after_pause),
        (Habit, habit),
        (ServicePicks, f32::from(is_first_of_service)),
    ]
}

/// Whether what led to the pick at `at` is like what leads to the present: the service, its kind, its area, the pause.
pub(super) fn same_lead(past: &Past, at: usize) -> [f32; 4] {
    let (Some(lead), Some(previous)) = (at.checked_sub(1).map(|before| &past.picks[before]), past.previous()) else {
        return [0.0; 4];
    };
    let pause = Pause::between(&lead.situation, &past.picks[at].situation);
    [
        lead.slot == previous.slot,
        lead.sort.kind.matches(previous.sort.kind),
        lead.sort.area.matches(previous.sort.area),
        pause == Pause::between(&previous.situation, &past.now),
    ]
    .map(f32::from)
}

pub(super) fn hours_between(then: &Situation, now: &Situation) -> f32 {
    then.second.abs_diff(now.second) as f32 / SECONDS_PER_HOUR
}

/// How far apart two times of day are, the short way round the clock.
pub(super) fn minutes_apart(then: &Situation, now: &Situation) -> f32 {
    let apart = then.minute.abs_diff(now.minute);
    f32::from(apart.min(MINUTES_PER_DAY - apart))
}

/// One at no distance and a quarter at `width`, flat near zero.
pub(super) fn bell(distance: f32, width: f32) -> f32 {
    fade(distance * distance, width * width)
}

/// One at no age and a quarter at `span`, with a long tail.
fn fade(age: f32, span: f32) -> f32 {
    (span / (span + age)).powi(2)
}
