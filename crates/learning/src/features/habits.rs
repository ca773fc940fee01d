//! Features from one user's picks: each pick counts for its candidate as far as its situation resembles the present.

use rustc_hash::{FxHashMap, FxHashSet};
use signpost_catalog::Slot;

use super::Feature::{self, *};
use super::{Row, share};
use crate::graph::Vertex;
use crate::history::{CIRCUMSTANCES, Label, Past, Pause, Pick, Situation, Sort};

/// How many picks a share's prior is worth.
const SMOOTHING: f32 = 3.0;
/// Keeps one or two picks from making a strong habit.
const HABIT_DAMPING: f32 = 0.5;
const MINUTES_PER_DAY: u16 = 24 * 60;
const SECONDS_PER_HOUR: f32 = 3600.0;

/// The shares that [`resemblance`] weighs picks for, in its order. `Morning` stands for whichever daypart it is, and
/// `Weekday` for either kind of day.
#[rustfmt::skip]
const SHARES: [Feature; 23] = [
    VertexPasses, Morning, Weekday, Country, Province, City, Place, Device, Hour, Minute, HourLately, Day, DayHour,
    Recent, Lately, ThisWeek, Today, AfterService, AfterKind, AfterArea, AfterPause, Habit, ServicePicks,
];

type Weights = [f32; SHARES.len()];

/// For each of [`CIRCUMSTANCES`], its feature and the share that fills it when it holds.
const NAMED: [(Feature, Feature); CIRCUMSTANCES.len()] = [
    (Morning, Morning),
    (Afternoon, Morning),
    (Evening, Morning),
    (Night, Morning),
    (Weekday, Weekday),
    (Weekend, Weekday),
    (Work, Place),
    (Lab, Place),
    (Home, Place),
    (Laptop, Device),
    (Mobile, Device),
    (Tablet, Device),
];

#[derive(Clone, Default)]
struct Tally {
    weights: Weights,
    passes: f32,
    path_steps: f32,
    /// The positions of the first pick and of the latest one, among those before the present.
    span: Option<(usize, usize)>,
}

/// Sets the features that come from the user's picks, and says whether any pick fell on a candidate. `holders` gives
/// the positions of the candidates that hold a service, and the feature `prior` stands in for a user with no picks.
pub(crate) fn add_habits<I: Iterator<Item = usize>>(
    rows: &mut [Row],
    past: &Past,
    prior: Feature,
    holders: impl Fn(Slot) -> I,
) -> bool {
    let (mut tallies, mut total) = (vec![Tally::default(); rows.len()], Tally::default());
    let mut seen = FxHashSet::with_capacity_and_hasher(past.picks.len(), Default::default());
    for (at, pick) in past.picks.iter().enumerate() {
        let mut holding = holders(pick.slot).peekable();
        if holding.peek().is_some() {
            let weights = resemblance(past, at, seen.insert(pick.slot));
            total.add(&weights, pick, None);
            holding.for_each(|holder| tallies[holder].add(&weights, pick, (at < past.before).then_some(at)));
        }
    }
    for (row, tally) in rows.iter_mut().zip(&tallies) {
        set_shares(row, tally, &total, prior, &past.now);
        set_recency(row, tally, past);
        row[HistoryLength] = 1.0 + total.passes;
    }
    total.passes > 0.0
}

impl Tally {
    fn add(&mut self, weights: &Weights, pick: &Pick, at: Option<usize>) {
        self.weights.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
        self.passes += 1.0;
        self.path_steps += pick.path.len().max(1) as f32;
        if let Some(at) = at {
            self.span = Some((self.span.map_or(at, |(first, _)| first), at));
        }
    }
}

/// How much the pick at `at` counts towards each of [`SHARES`].
fn resemblance(past: &Past, at: usize, is_first_of_service: bool) -> Weights {
    let (then, now) = (&past.picks[at].situation, &past.now);
    let picks_ago = past.before.abs_diff(at + 1) as f32;
    let hours_ago = hours_between(then, now);
    let clock = minutes_apart(then, now);
    let same_kind_of_day = f32::from(then.is_weekend() == now.is_weekend());
    let same_day = f32::from(then.day == now.day);
    let (same_place, same_device) =
        (f32::from(then.place.matches(now.place)), f32::from(then.device.matches(now.device)));
    let same_city = f32::from(then.city.matches(now.city));
    let [after_service, after_kind, after_area, after_pause] = same_lead(past, at);
    let habit = fade(picks_ago, 100.0)
        * (0.1 + bell(clock, 150.0))
        * (0.5 + 0.5 * same_kind_of_day)
        * (1.0 + 3.0 * same_place)
        * (1.0 + 2.0 * same_device)
        * (1.0 + 2.0 * same_city)
        * (1.0 + 5.0 * after_service * f32::from(past.is_in_run()));
    [
        1.0,
        f32::from(then.daypart() == now.daypart()),
        same_kind_of_day,
        f32::from(then.country.matches(now.country)),
        f32::from(then.province.matches(now.province)),
        same_city,
        same_place,
        same_device,
        bell(clock, 120.0),
        bell(clock, 40.0) * same_kind_of_day,
        bell(clock, 120.0) * same_kind_of_day * fade(picks_ago, 60.0),
        same_day,
        bell(clock, 180.0) * same_day,
        fade(picks_ago, 10.0),
        fade(picks_ago, 60.0),
        fade(hours_ago, 7.0 * 24.0),
        f32::from(hours_ago < 16.0),
        after_service * (0.3 + after_pause),
        after_kind,
        after_area * after_pause,
        after_pause,
        habit,
        f32::from(is_first_of_service),
    ]
}

/// Whether what led to the pick at `at` is like what leads to the present: the service, its kind, its area, the pause.
fn same_lead(past: &Past, at: usize) -> [f32; 4] {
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

fn set_shares(row: &mut Row, tally: &Tally, total: &Tally, prior: Feature, now: &Situation) {
    for ((feature, count), total) in SHARES.into_iter().zip(tally.weights).zip(total.weights) {
        row[feature] = match feature {
            VertexPasses | ServicePicks => share(count, total, row[prior], SMOOTHING),
            Habit => share(count, total, 0.0, HABIT_DAMPING),
            _ => share(count, total, row[VertexPasses], SMOOTHING),
        };
    }
    let shares = NAMED.map(|(_, source)| row[source]);
    for (((feature, _), share), holds) in NAMED.into_iter().zip(shares).zip(now.circumstances()) {
        row[feature] = if holds { share } else { 0.0 };
    }
    row[Passes] = 1.0 + tally.passes;
    row[PathLength] = (1.0 + tally.path_steps) / (1.0 + tally.passes);
}

fn set_recency(row: &mut Row, tally: &Tally, past: &Past) {
    let hours_since = |at: usize| hours_between(&past.picks[at].situation, &past.now);
    row[PauseLength] = past.before.checked_sub(1).map_or(0.0, |previous| 0.1 + hours_since(previous));
    (row[Previous], row[Overdue]) = (1.0, 1.0);
    let Some((first, latest)) = tally.span else { return };
    row[Recency] = 1.0 / (1.0 + hours_since(latest));
    row[PicksSince] = 1.0 / (past.before - latest) as f32;
    row[Previous] = flag(latest + 1 == past.before);
    let usual_wait = hours_since(first) / tally.passes;
    row[Overdue] = (1.0 + hours_since(latest)) / (1.0 + usual_wait);
}

/// Sets what a service inherits from others of its category, which speaks for one that the user has seldom picked.
pub(crate) fn add_kinship(rows: &mut [Row], sorts: &[Sort], past: &Past) {
    let mut weights: FxHashMap<(Feature, Label), f32> = FxHashMap::default();
    let (mut at_hour, mut after_area) = (0.0, 0.0);
    for (at, pick) in past.picks.iter().enumerate() {
        let near = 0.05 + bell(minutes_apart(&pick.situation, &past.now), 120.0);
        let [_, _, same_area, same_pause] = same_lead(past, at);
        let follows = 0.02 + same_area * same_pause;
        *weights.entry((KindHour, pick.sort.kind)).or_default() += near;
        *weights.entry((AreaHour, pick.sort.area)).or_default() += near;
        *weights.entry((AreaAfterArea, pick.sort.area)).or_default() += follows;
        (at_hour, after_area) = (at_hour + near, after_area + follows);
    }
    for (row, sort) in rows.iter_mut().zip(sorts) {
        let kin =
            [(KindHour, sort.kind, at_hour), (AreaHour, sort.area, at_hour), (AreaAfterArea, sort.area, after_area)];
        for (feature, label, total) in kin {
            row[feature] = share(weights.get(&(feature, label)).copied().unwrap_or(0.0), total, 0.01, SMOOTHING);
        }
        row[SameArea] = flag(past.previous().is_some_and(|previous| previous.sort.area.matches(sort.area)));
    }
}

impl Past<'_> {
    /// How often this user went from one question to each other: the edges that leave it in their own Logical Graph.
    pub(crate) fn passes_from(&self, from: Vertex) -> FxHashMap<Vertex, u32> {
        let mut passes = FxHashMap::default();
        for pick in self.picks {
            let origins = std::iter::once(&Vertex::START).chain(&*pick.path);
            if let Some((_, to)) = origins.zip(&*pick.path).find(|(origin, _)| **origin == from) {
                *passes.entry(*to).or_default() += 1;
            }
        }
        passes
    }
}

/// A yes or no whose logarithm is one or zero.
fn flag(holds: bool) -> f32 {
    if holds { std::f32::consts::E } else { 1.0 }
}

fn hours_between(then: &Situation, now: &Situation) -> f32 {
    then.second.abs_diff(now.second) as f32 / SECONDS_PER_HOUR
}

/// How far apart two times of day are, the short way round the clock.
fn minutes_apart(then: &Situation, now: &Situation) -> f32 {
    let apart = then.minute.abs_diff(now.minute);
    f32::from(apart.min(MINUTES_PER_DAY - apart))
}

/// One at no distance and a quarter at `width`, flat near zero.
fn bell(distance: f32, width: f32) -> f32 {
    fade(distance * distance, width * width)
}

/// One at no age and a quarter at `span`, with a long tail.
fn fade(age: f32, span: f32) -> f32 {
    (span / (span + age)).powi(2)
}
