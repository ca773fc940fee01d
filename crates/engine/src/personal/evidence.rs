//! Named preferences, learned preferences and the current task as evidence in search and dialogs.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::Slot;
use signpost_language::words;
use signpost_learning::preferences::{GRADES, grade_name};
use signpost_learning::profile::{CurrentTask, DEFAULT_ALPHA};
use signpost_search::Ranking;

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
const MERITS_SHOWN: usize = 2;

// Task relevance is the log of how many times likelier the task makes a service. These are the parts of that factor.

/// For a service that makes up the whole task.
const USE_LIFT: f64 = 400.0;
/// For one that holds all the task's words.
const WORD_LIFT: f64 = 6.0;
/// For each unit of similarity to the task's words above that of unrelated texts.
const MEANING_LIFT: f64 = 6.0;
const UNRELATED_SIMILARITY: f32 = 0.25;
const MEANING_WORDS: usize = 8;
const DISLIKE_NATS: f64 = 3.0;
/// One of the task's services joins the candidates only if its text is this close to the best.
const JOINING_NATS: f32 = 4.0;
/// At α = 1 similarity keeps this weight, and only breaks ties.
const LEAST_SIMILARITY_WEIGHT: f64 = 0.01;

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

/// Ranks by α × task relevance + (1 − α) × similarity, both in nats. Dividing by 1 − α changes no order and leaves the
/// similarity as it is, on the scale of all the other evidence.
fn weigh_task(engine: &Engine, inquiry: &Inquiry, task: &CurrentTask, source: &str, ranking: &mut Ranking) {
    let alpha = task.alpha.unwrap_or(DEFAULT_ALPHA);
    if alpha == 0.0 || ranking.candidates().is_empty() {
        return;
    }
    let (catalog, index) = (&inquiry.snapshot.catalog, &inquiry.snapshot.index);
    let known = task.services.iter().filter_map(|used| {
        let entry =
            catalog.find(&used.id).filter(|entry| used.name.as_ref().is_none_or(|name| *name == entry.service.name))?;
        Some((entry.slot, used.weight))
    });
    let used: FxHashMap<Slot, f64> = known.collect();
    let goal_words = words::split(&inquiry.goal.wanted_text())
        .into_iter()
        .filter(|word| !words::is_stop_word(word))
        .unique()
        .collect_vec();
    let goal_tests = goal_words.iter().map(|word| index.holder_test(word)).collect_vec();
    let least = ranking.best_text_score() - JOINING_NATS;
    for slot in used.keys().copied().sorted().filter(|slot| goal_tests.iter().any(|holds| holds(*slot))) {
        if ranking.score_of(slot).is_some_and(|score| score >= least) {
            ranking.raise(slot, 0.0, "");
        }
    }

    let heaviest = task.words.iter().sorted_by(|left, right| right.1.total_cmp(left.1)).collect_vec();
    let tests = heaviest.iter().map(|(word, weight)| (word, **weight, index.holder_test(word))).collect_vec();
    let total = task.words.values().sum::<f64>().max(1.0);
    let text = heaviest.iter().take(MEANING_WORDS).map(|(word, _)| word).join(" ");
    let embedder = engine.embedder().filter(|_| !text.is_empty());
    let meaning =
        embedder.map(|embedder| engine.personal.task_meanings.get_with_by_ref(&text, || embedder.embed(&text)));
    let weight = alpha / (1.0 - alpha).max(LEAST_SIMILARITY_WEIGHT);
    ranking.raise_each(|slot| {
        let share = used.get(&slot).copied().unwrap_or(0.0);
        if share < 0.0 {
            return Some(((weight * DISLIKE_NATS * share) as f32, "You disliked it".to_owned()));
        }
        let held = || tests.iter().filter(|(.., holds)| holds(slot));
        let similarity =
            meaning.as_ref().zip(index.vectors(slot).first()).map_or(0.0, |(task, service)| task.similarity(service));
        let lift = USE_LIFT * share
            + WORD_LIFT * held().map(|(_, weight, _)| weight / total).sum::<f64>()
            + MEANING_LIFT * f64::from((similarity - UNRELATED_SIMILARITY).max(0.0));
        Some(reasoned(weight * lift.ln_1p(), || match held().take(MERITS_SHOWN).map(|(word, ..)| word).join(", ") {
            _ if share > 0.0 => format!("Part of {source}"),
            words if words.is_empty() => format!("Close to {source}: {}", task.label()),
            words => format!("Fits {source}: {words}"),
        }))
    });
}

fn reasoned(nats: f64, reason: impl FnOnce() -> String) -> (f32, String) {
    (nats as f32, if nats >= NOTABLE_NATS { reason() } else { String::new() })
}
