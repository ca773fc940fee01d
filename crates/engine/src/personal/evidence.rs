//! Named preferences, learned preferences and the current task as evidence in search and dialogs.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::Slot;
use signpost_learning::preferences::{GRADES, grade_name};
use signpost_search::Ranking;

use super::current_task::weigh_task;
use crate::Engine;
use crate::finding::Inquiry;

/// Between the worst and the best value of a preference that the goal names.
const NAMED_NATS: f64 = 4.0;
/// Between the worst and the best service by the user's preferences, which weigh less than what the goal says.
const LEARNED_NATS: f64 = 3.0;
/// For each step that the user's own grade of a service lies above or below the middle grade.
const GRADE_NATS: f32 = 0.3;
/// A smaller gain is not worth a reason.
const NOTABLE_NATS: f64 = 0.15;
pub(super) const MERITS_SHOWN: usize = 2;

/// Adds what is personal to a ranking.
pub(crate) fn weigh(engine: &Engine, inquiry: &Inquiry, ranking: &mut Ranking) {
    let usual = inquiry.user.and_then(|user| engine.personal.usual_tasks.read().get(user).cloned());
    match (inquiry.task, usual) {
        (Some(task), _) => weigh_task(engine, inquiry, task, "your current task", ranking),
        (None, Some(task)) => weigh_task(engine, inquiry, &task, "your profile", ranking),
        (None, None) => {}
    }
    weigh_named(engine, inquiry, ranking);
    weigh_learned(engine, inquiry, ranking);
}

fn weigh_named(engine: &Engine, inquiry: &Inquiry, ranking: &mut Ranking) {
    for (name, named) in engine.personal.definitions.load().content.asked_in(&inquiry.goal.text) {
        let table = &engine.table(inquiry.snapshot, inquiry.groups).table;
        let Some(column) = table.0.get(&named.attribute) else { continue };
        let Some(local) = named.wish(1.0).on(&named.attribute, &column.scale) else { continue };
        ranking.raise_each(|slot| {
            let value = column.value(slot)?;
            let nats = NAMED_NATS * (local.utility(Some(value)) - local.utility(None));
            Some(reasoned(nats, || format!("Counts as {name}: {} is {}", named.attribute, column.scale.show(value))))
        });
    }
}

/// Only the catalog's own attributes count here, since a search cannot wait for a remote source.
fn weigh_learned(engine: &Engine, inquiry: &Inquiry, ranking: &mut Ranking) {
    let Some(taste) = inquiry.user.and_then(|user| engine.personal.tastes.read().get(user).cloned()) else { return };
    let cached = engine.table(inquiry.snapshot, inquiry.groups);
    let (slots, grades) = taste.content.examples(inquiry.snapshot, inquiry.groups);
    let preferences = engine.personal.preferences.get_with((cached.id, taste.revision), || {
        Arc::new(engine.learn(
            &taste.content,
            &cached.table.observe(&slots),
            &grades,
            &taste.content.adjustments.stated,
        ))
    });
    let columns = preferences.locals.iter().map(|local| cached.table.0.get(&local.attribute)).collect_vec();
    let neutral = preferences.score(preferences.locals.iter().map(|local| local.utility(None)));
    ranking.raise_each(|slot| {
        let values = || columns.iter().map(|column| column.and_then(|column| column.value(slot)));
        let score =
            preferences.score(preferences.locals.iter().zip(values()).map(|(local, value)| local.utility(value)));
        let reason =
            || format!("Suits your preferences: {}", preferences.merits(values()).take(MERITS_SHOWN).join(", "));
        Some(reasoned(LEARNED_NATS * preferences.strength * (score - neutral), reason))
    });
    let own: FxHashMap<Slot, u8> = slots.into_iter().zip(grades).collect();
    let middle = f32::from(GRADES.start().midpoint(*GRADES.end()));
    ranking.raise_each(|slot| {
        own.get(&slot)
            .map(|grade| (GRADE_NATS * (f32::from(*grade) - middle), format!("You graded it {}", grade_name(*grade))))
    });
}

/// Evidence, with its reason if it is notable.
pub(super) fn reasoned(nats: f64, reason: impl FnOnce() -> String) -> (f32, String) {
    (nats as f32, if nats >= NOTABLE_NATS { reason() } else { String::new() })
}
