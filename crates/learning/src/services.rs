//! The services that a user is likely to need next.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::Slot;

use crate::Asking;
use crate::features::{Feature, Row, add_crowd, add_habits, add_kinship, as_list, quality_of_service};
use crate::history::{Past, Sort};
use crate::numbers::{highest, leaders, odds, shares};
use crate::process::ProcessModel;
use crate::ranking::Ranker;

/// The most services that can be suggested at once. This many of everyone's favourites join the user's own.
pub const MOST_SUGGESTIONS: usize = 100;
/// How many of the user's own services, latest first, are considered.
const MOST_OWN: usize = 300;
/// About how many distinct services everyone's samples hold.
const EXPECTED_FAVOURITES: usize = 3000;
/// Until a ranker is trained, a service's chance follows the user's habit, and this much its plain frequency.
const FREQUENCY_WEIGHT: f32 = 0.1;
/// A share must be this many times its prior to be given as a reason.
const NOTABLE_LIFT: f32 = 1.3;
/// Keeps a small sample from outweighing a large one when favourites are chosen.
const SAMPLE_DAMPING: usize = 20;

/// A service, how strongly it is suggested, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub slot: Slot,
    pub score: f32,
    /// The estimated chance that it is the next one used, if one of the candidates is.
    pub chance: f32,
    pub reason: &'static str,
}

/// Candidate services with their features.
pub struct Services {
    pub(crate) slots: Vec<Slot>,
    pub(crate) rows: Vec<Row>,
    in_run: bool,
}

impl Services {
    /// The user's own services, and those that everyone picks in such circumstances.
    pub fn likely(asking: &Asking, process: Option<&ProcessModel>) -> Self {
        Self::likely_after(asking, &asking.past(), process)
    }

    pub(crate) fn likely_after(asking: &Asking, past: &Past, process: Option<&ProcessModel>) -> Self {
        Self::describe(asking, past, process, own(asking, past).chain(favourites(asking, past)).unique().collect())
    }

    /// All of them, best first.
    pub fn rank(&self, ranker: &Ranker) -> Vec<Suggestion> {
        let list = as_list(&self.rows);
        let scores = ranker.scores(&list);
        let chances = match ranker.log_odds(&list) {
            Some(logs) => shares(odds(&logs)),
            None => {
                shares(self.rows.iter().map(|row| row[Feature::Habit] + FREQUENCY_WEIGHT * row[Feature::VertexPasses]))
            }
        };
        let suggest = |((slot, at), score): ((Slot, usize), f32)| Suggestion {
            slot,
            score,
            chance: chances[at],
            reason: reason(&self.rows[at], self.in_run),
        };
        highest(self.slots.iter().copied().zip(0..).zip(scores), self.slots.len()).into_iter().map(suggest).collect()
    }

    fn describe(asking: &Asking, past: &Past, process: Option<&ProcessModel>, slots: Vec<Slot>) -> Self {
        let entries: Vec<_> = slots.into_iter().filter_map(|slot| asking.catalog.get(slot)).collect();
        let places: FxHashMap<Slot, usize> = entries.iter().enumerate().map(|(at, entry)| (entry.slot, at)).collect();
        let holders = |slot: Slot| places.get(&slot).copied().into_iter();
        let forecast = process.map(|model| model.forecast(asking.catalog, &past.run()));
        let mut rows = vec![Row::default(); entries.len()];
        for (row, entry) in rows.iter_mut().zip(&entries) {
            let audience = asking.history.audience(entry.slot);
            row[Feature::BeliefMass] = 1.0 / entries.len() as f32;
            row[Feature::QualityOfService] = quality_of_service(&entry.service);
            row[Feature::Reach] = 1.0 + audience.users as f32;
            row[Feature::Loyalty] = (0.5 + audience.returning as f32) / (1.5 + audience.users as f32);
            row[Feature::Process] = forecast.as_ref().map_or(0.0, |forecast| forecast.score(entry));
        }
        add_crowd(&mut rows, &asking.history.crowd, past.settings(), holders);
        add_habits(&mut rows, past, Feature::ServiceUsage, holders);
        add_kinship(&mut rows, &entries.iter().map(|entry| Sort::of(&entry.service)).collect_vec(), past);
        Self { slots: entries.iter().map(|entry| entry.slot).collect(), rows, in_run: past.is_in_run() }
    }
}

fn own(asking: &Asking, past: &Past) -> impl Iterator<Item = Slot> {
    past.services().filter(|slot| asking.scope.allows(*slot)).take(MOST_OWN)
}

/// The services with the largest shares of everyone's picks, summed over the settings that hold.
fn favourites(asking: &Asking, past: &Past) -> impl Iterator<Item = Slot> {
    let mut votes = FxHashMap::<Slot, f32>::with_capacity_and_hasher(EXPECTED_FAVOURITES, Default::default());
    for setting in past.settings() {
        let sample = || asking.history.crowd.sample(setting).filter(|slot| asking.scope.allows(*slot));
        let vote = 1.0 / (sample().count() + SAMPLE_DAMPING) as f32;
        sample().for_each(|slot| *votes.entry(slot).or_default() += vote);
    }
    leaders(votes, MOST_SUGGESTIONS)
}

/// The circumstance that raises the service most.
fn reason(row: &Row, in_run: bool) -> &'static str {
    const OWN: &[(Feature, &str)] = &[
        (Feature::Hour, "You use it at this time of day"),
        (Feature::Day, "You use it on this day of the week"),
        (Feature::Place, "You use it at this place"),
        (Feature::Device, "You use it on this device"),
        (Feature::AfterService, "You use it after the service you just used"),
        (Feature::Recent, "You used it lately"),
    ];
    const EVERYONES: &[(Feature, &str)] = &[
        (Feature::CrowdDaypart, "Popular at this time of day"),
        (Feature::CrowdCity, "Popular in this city"),
        (Feature::CrowdAfterService, "Often follows the service you just used"),
    ];
    let (reasons, prior, otherwise) = match row[Feature::Habit] > 0.0 {
        true => (OWN, Feature::VertexPasses, "You have used it before"),
        false => (EVERYONES, Feature::ServiceUsage, "Popular with others"),
    };
    let possible = reasons.iter().filter(|(feature, _)| in_run || *feature != Feature::AfterService);
    let notable = possible.filter(|(feature, _)| row[*feature] > NOTABLE_LIFT * row[prior]);
    notable.max_by(|a, b| row[a.0].total_cmp(&row[b.0])).map_or(otherwise, |(_, reason)| reason)
}
