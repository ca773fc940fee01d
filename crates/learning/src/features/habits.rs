//! Features from one user's picks: each pick counts for its candidate as far as its situation resembles the present.

use rustc_hash::FxHashSet;
use signpost_catalog::Slot;

use super::Feature::{self, *};
use super::resemblance::{SHARES, hours_between, resemblance};
use super::{OWN_SMOOTHING, Row, flag, share};
use crate::history::{CIRCUMSTANCES, Past, Pick, Situation};

/// Keeps one or two picks from making a strong habit.
const HABIT_DAMPING: f32 = 0.5;
/// Added to the pause in hours, since its logarithm is taken.
const LEAST_PAUSE: f32 = 0.1;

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
    /// For each of [`SHARES`], the sum of what the picks count towards it.
    weights: Row,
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
    fn add(&mut self, weights: &[(Feature, f32)], pick: &Pick, at: Option<usize>) {
        weights.iter().for_each(|(feature, weight)| self.weights[*feature] += weight);
        self.passes += 1.0;
        self.path_steps += pick.path.len().max(1) as f32;
        if let Some(at) = at {
            self.span = Some((self.span.map_or(at, |(first, _)| first), at));
        }
    }
}

fn set_shares(row: &mut Row, tally: &Tally, total: &Tally, prior: Feature, now: &Situation) {
    for feature in SHARES {
        let (count, total) = (tally.weights[feature], total.weights[feature]);
        row[feature] = match feature {
            VertexPasses | ServicePicks => share(count, total, row[prior], OWN_SMOOTHING),
            Habit => share(count, total, 0.0, HABIT_DAMPING),
            _ => share(count, total, row[VertexPasses], OWN_SMOOTHING),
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
    row[PauseLength] = past.before.checked_sub(1).map_or(0.0, |previous| LEAST_PAUSE + hours_since(previous));
    (row[Previous], row[Overdue]) = (1.0, 1.0);
    let Some((first, latest)) = tally.span else { return };
    row[Recency] = 1.0 / (1.0 + hours_since(latest));
    row[PicksSince] = 1.0 / (past.before - latest) as f32;
    row[Previous] = flag(latest + 1 == past.before);
    let usual_wait = hours_since(first) / tally.passes;
    row[Overdue] = (1.0 + hours_since(latest)) / (1.0 + usual_wait);
}
