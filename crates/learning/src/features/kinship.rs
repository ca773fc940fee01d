//! What a service inherits from others of its category, which speaks for one that the user has seldom picked.

use rustc_hash::FxHashMap;

use super::Feature::{self, AreaAfterArea, AreaHour, KindHour, SameArea};
use super::resemblance::{THIS_HOUR, bell, minutes_apart, same_lead};
use super::{OWN_SMOOTHING, Row, flag, share};
use crate::history::{Label, Past, Sort};

/// What a pick counts for at any other time of day, and after any other category.
const AT_OTHER_HOURS: f32 = 0.05;
const AFTER_OTHER_AREAS: f32 = 0.02;
/// The share of a category that the user has never picked.
const UNTRIED_SHARE: f32 = 0.01;

/// Sets those features for services of these sorts.
pub(crate) fn add_kinship(rows: &mut [Row], sorts: &[Sort], past: &Past) {
    let mut weights: FxHashMap<(Feature, Label), f32> = FxHashMap::default();
    let (mut at_hour, mut after_area) = (0.0, 0.0);
    for (at, pick) in past.picks.iter().enumerate() {
        let near = AT_OTHER_HOURS + bell(minutes_apart(&pick.situation, &past.now), THIS_HOUR);
        let [_, _, same_area, same_pause] = same_lead(past, at);
        let follows = AFTER_OTHER_AREAS + same_area * same_pause;
        *weights.entry((KindHour, pick.sort.kind)).or_default() += near;
        *weights.entry((AreaHour, pick.sort.area)).or_default() += near;
        *weights.entry((AreaAfterArea, pick.sort.area)).or_default() += follows;
        (at_hour, after_area) = (at_hour + near, after_area + follows);
    }
    for (row, sort) in rows.iter_mut().zip(sorts) {
        let kin =
            [(KindHour, sort.kind, at_hour), (AreaHour, sort.area, at_hour), (AreaAfterArea, sort.area, after_area)];
        for (feature, label, total) in kin {
            row[feature] =
                share(weights.get(&(feature, label)).copied().unwrap_or(0.0), total, UNTRIED_SHARE, OWN_SMOOTHING);
        }
        row[SameArea] = flag(past.previous().is_some_and(|previous| previous.sort.area.matches(sort.area)));
    }
}
