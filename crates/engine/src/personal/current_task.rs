//! The task that a user's profile says is under way, as evidence in search and dialogs.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::{Catalog, Slot};
use signpost_language::words;
use signpost_learning::profile::{CurrentTask, DEFAULT_ALPHA, UsedService};
use signpost_search::Ranking;

use super::evidence::{MERITS_SHOWN, reasoned};
use crate::Engine;
use crate::finding::Inquiry;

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

/// Ranks by α × task relevance + (1 − α) × similarity, both in nats. Dividing by 1 − α changes no order and leaves the
/// similarity as it is, on the scale of all the other evidence.
pub(super) fn weigh_task(engine: &Engine, inquiry: &Inquiry, task: &CurrentTask, source: &str, ranking: &mut Ranking) {
    let alpha = task.alpha.unwrap_or(DEFAULT_ALPHA);
    if alpha == 0.0 || ranking.candidates().is_empty() {
        return;
    }
    let (index, used) = (&inquiry.snapshot.index, services_of(task, &inquiry.snapshot.catalog));
    admit(inquiry, &used, ranking);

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

/// The task's services that this catalog has, with their weights. One with the same id and another name is not it.
fn services_of(task: &CurrentTask, catalog: &Catalog) -> FxHashMap<Slot, f64> {
    let known = |UsedService { id, name, weight }: &UsedService| {
        let entry = catalog.find(id).filter(|entry| name.as_ref().is_none_or(|name| *name == entry.service.name))?;
        Some((entry.slot, *weight))
    };
    task.services.iter().filter_map(known).collect()
}

/// Makes candidates of the task's services that hold a word of the goal and fit it nearly as well as the best.
fn admit(inquiry: &Inquiry, used: &FxHashMap<Slot, f64>, ranking: &mut Ranking) {
    let said = words::split(&inquiry.goal.wanted_text());
    let telling = said.iter().filter(|word| !words::is_stop_word(word)).unique();
    let tests = telling.map(|word| inquiry.snapshot.index.holder_test(word)).collect_vec();
    let least = ranking.best_text_score() - JOINING_NATS;
    for slot in used.keys().copied().sorted().filter(|slot| tests.iter().any(|holds| holds(*slot))) {
        if ranking.score_of(slot).is_some_and(|score| score >= least) {
            ranking.raise(slot, 0.0, "");
        }
    }
}
