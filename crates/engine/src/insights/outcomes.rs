//! Counting how dialogs end.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use signpost_search::Match;
use utoipa::ToSchema;

use crate::dialogs::Summary;

/// A person who has been silent for this long has left.
const PATIENCE: SignedDuration = SignedDuration::from_mins(5);
const MOST_TAPS: usize = 8;
const MOST_STUMBLING_BLOCKS: usize = 10;

/// How dialogs ended.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Outcomes {
    pub dialogs: usize,
    /// Ended with the choice of a service.
    pub chosen: usize,
    /// Had results, but were left without a choice.
    pub given_up: usize,
    /// Found nothing.
    pub unmatched: usize,
    /// Were answered in the last five minutes, and have no choice yet.
    pub under_way: usize,
    /// The share of ended dialogs that ended with a choice. Null until one has ended.
    pub success_rate: Option<f64>,
    /// The mean number of answers before a choice. Null until there is one.
    pub mean_taps: Option<f64>,
    /// One entry for each number of answers, from zero. The ninth also counts all longer dialogs.
    pub taps: Vec<Taps>,
    /// The days that had dialogs, oldest first.
    pub days: Vec<Day>,
    /// The questions that were most often on screen when people gave up.
    pub stumbling_blocks: Vec<StumblingBlock>,
}

/// How the dialogs with one number of answers ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Taps {
    pub chosen: usize,
    pub given_up: usize,
}

/// The dialogs of one day in UTC.
#[derive(Debug, Serialize, ToSchema)]
pub struct Day {
    #[schema(value_type = String, format = Date)]
    pub date: Date,
    pub dialogs: usize,
    pub chosen: usize,
}

/// A top question that people left unanswered.
#[derive(Debug, Serialize, ToSchema)]
pub struct StumblingBlock {
    #[schema(example = "Budget hotel")]
    pub label: String,
    pub given_up: usize,
}

impl Outcomes {
    /// Each dialog comes with the time when it was last touched.
    pub(super) fn tally(dialogs: &[(Timestamp, Summary)], now: Timestamp) -> Self {
        let mut tally = Self { dialogs: dialogs.len(), taps: vec![Taps::default(); MOST_TAPS + 1], ..Self::default() };
        let (mut days, mut last_questions, mut taps_to_choices) = (BTreeMap::new(), Vec::new(), 0);
        for (touched, dialog) in dialogs {
            let date = Offset::UTC.to_datetime(*touched).date();
            let day = days.entry(date).or_insert(Day { date, dialogs: 0, chosen: 0 });
            day.dialogs += 1;
            let taps = &mut tally.taps[dialog.taps.min(MOST_TAPS)];
            if dialog.chosen.is_some() {
                tally.chosen += 1;
                day.chosen += 1;
                taps.chosen += 1;
                taps_to_choices += dialog.taps;
            } else if dialog.fit == Match::None {
                tally.unmatched += 1;
            } else if now.duration_since(*touched) < PATIENCE {
                tally.under_way += 1;
            } else {
                tally.given_up += 1;
                taps.given_up += 1;
                last_questions.extend(dialog.last_questions.first());
            }
        }
        Self {
            success_rate: ratio(tally.chosen, tally.dialogs - tally.under_way),
            mean_taps: ratio(taps_to_choices, tally.chosen),
            days: days.into_values().collect(),
            stumbling_blocks: commonest(last_questions),
            ..tally
        }
    }
}

fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn commonest(labels: Vec<&String>) -> Vec<StumblingBlock> {
    let counts = labels.into_iter().counts().into_iter().sorted_by_key(|&(label, count)| (Reverse(count), label));
    counts
        .take(MOST_STUMBLING_BLOCKS)
        .map(|(label, given_up)| StumblingBlock { label: label.clone(), given_up })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_dialog_counts_as_given_up_only_after_a_while() {
        let now: Timestamp = "2027-03-05T00:10:00Z".parse().unwrap();
        let dialog = |minutes_ago, fit, taps, chosen: Option<&str>| {
            let (chosen, last_questions) = (chosen.map(Into::into), vec!["Hostel".into(), "Motel".into()]);
            let summary = Summary { goal: "a bed".into(), vector: None, fit, taps, chosen, last_questions };
            (now - SignedDuration::from_mins(minutes_ago), summary)
        };
        let dialogs = [
            dialog(0, Match::Good, 1, Some("inn")),
            dialog(0, Match::Good, 2, None),
            dialog(0, Match::None, 0, None),
            dialog(20, Match::Good, 2, None),
            dialog(20, Match::Good, 20, Some("inn")),
        ];
        let tally = Outcomes::tally(&dialogs, now);
        assert_eq!((tally.chosen, tally.given_up, tally.unmatched, tally.under_way), (2, 1, 1, 1));
        assert_eq!((tally.success_rate, tally.mean_taps), (Some(0.5), Some(10.5)));
        assert_eq!((tally.taps[2].given_up, tally.taps[MOST_TAPS].chosen), (1, 1));
        assert_eq!(tally.days.iter().map(|day| (day.date.day(), day.dialogs)).collect_vec(), [(4, 2), (5, 3)]);
        assert_eq!(
            tally.stumbling_blocks.iter().map(|block| (&*block.label, block.given_up)).collect_vec(),
            [("Hostel", 1)]
        );
    }
}
