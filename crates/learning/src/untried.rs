//! The chance that a user's next pick is a service that nobody has used yet.
//!
//! Counts say nothing about such a service, and no ranker has seen one picked. Good and Turing's estimate stands in:
//! something new comes up about as often as the things seen only once have.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::Slot;

use crate::Asking;
use crate::features::share;
use crate::history::{Label, Sort};
use crate::services::Suggestion;

/// How many of a user's own services it takes for their taste in categories to count as much as chance.
const TASTE_SMOOTHING: f32 = 20.0;
const REASON: &str = "Of a kind that you use";

/// Those of `slots` that nobody has used, with chances that compare with those of the user's likely services. The
/// categories that the user has tried most get the largest parts.
pub fn untried(asking: &Asking, slots: impl Iterator<Item = Slot>) -> Vec<Suggestion> {
    let mut own = FxHashMap::<Slot, (Label, u32)>::default();
    for pick in asking.past().picks.iter().filter(|pick| asking.scope.allows(pick.slot)) {
        own.entry(pick.slot).or_insert((pick.sort.kind, 0)).1 += 1;
    }
    let audiences = asking.history.audience_sizes(asking.scope).collect_vec();
    let is_new_to_user = novelty(own.values().map(|(_, picks)| *picks));
    let is_new_to_all = is_new_to_user * novelty(audiences.iter().copied());
    let odds = is_new_to_all / (1.0 - is_new_to_all);

    let unused = slots.filter(|slot| !own.contains_key(slot) && asking.history.audience(*slot).users == 0);
    let unused =
        unused.filter_map(|slot| Some((slot, Sort::of(&asking.catalog.get(slot)?.service).kind))).collect_vec();
    let tried_by_kind = own.values().map(|(kind, _)| *kind).filter(|kind| kind.is_known()).counts();
    let unused_by_kind = unused.iter().map(|(_, kind)| *kind).counts();
    let by_chance = 1.0 / asking.scope.count().saturating_sub(audiences.len()).max(1) as f32;
    let suggest = |(slot, kind): (Slot, Label)| {
        let tried = tried_by_kind.get(&kind).map_or(0.0, |tried| *tried as f32 / unused_by_kind[&kind] as f32);
        let chance = odds * share(tried, own.len() as f32, by_chance, TASTE_SMOOTHING);
        Suggestion { slot, score: chance, chance, reason: if tried > 0.0 { REASON } else { "" } }
    };
    unused.into_iter().map(suggest).collect()
}

/// The chance that the next observation is of something unseen, given how often each thing was seen. It is below one.
fn novelty(counts: impl Iterator<Item = u32>) -> f32 {
    let (once, all) = counts.fold((0, 0), |(once, all), count| (once + u32::from(count == 1), all + count));
    share(once as f32, all as f32, 0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use signpost_catalog::{Catalog, Context, Event, Filter, Groups, Service};
    use signpost_ontology::{Ontology, categories};

    use super::*;
    use crate::history::{History, Pick, Situation};
    use crate::questions::Trail;

    /// The chances of the unused services, after one user picks these among four cafés and then four bars.
    fn chances(picks: &[Slot]) -> Vec<(Slot, f32)> {
        let service = |slot: Slot| Service {
            id: slot.to_string(),
            categories: vec![if slot < 4 { "Café" } else { "Bar" }.to_owned()],
            ..Service::default()
        };
        let (catalog, mut history) = (&Catalog::of((0..8).map(service)), History::default());
        let (ontology, scope) = (&Ontology::new(categories(catalog)), &catalog.scope(&Groups::All, &Filter::default()));
        for slot in picks {
            history.record("ada", false, Pick::new(&Event::default(), *slot, &Trail::default(), catalog, ontology));
        }
        let now = Situation::of(&Context::default());
        let asking = Asking { catalog, ontology, scope, history: &history, user: Some("ada"), now };
        untried(&asking, 0..8).into_iter().map(|found| (found.slot, found.chance)).collect()
    }

    #[test]
    fn an_explorer_is_offered_unused_services_of_their_own_kind_first() {
        let found = chances(&[0, 1, 2]);
        assert_eq!(found.iter().map(|(slot, _)| *slot).collect_vec(), [3, 4, 5, 6, 7]);
        assert!(found[0].1 > found[1].1 && found[1].1 > 0.0, "{found:?}");
    }

    #[test]
    fn someone_who_always_returns_is_offered_nothing_unused() {
        assert!(chances(&[0, 1, 0, 1]).iter().all(|(_, chance)| *chance == 0.0));
    }
}
