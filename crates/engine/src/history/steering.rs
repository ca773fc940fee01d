//! How history steers a search or a dialog: as evidence on the belief, and through the order of the questions.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::Slot;
use signpost_learning::history::{History, Situation};
use signpost_learning::questions::{Candidate, Questions};
use signpost_learning::services::Services;
use signpost_learning::{Asking, untried};
use signpost_search::{Candidate as Found, Match, Ranking};

use crate::Engine;
use crate::finding::Inquiry;

/// The odds that someone with a history wants what it suggests, against what a stranger would be shown.
const HISTORY_ODDS: f32 = 12.0;
/// The most that one service gets of those odds, so that a habit never makes a dialog too sure to ask.
const SINGLE_ODDS: f32 = 6.0;
/// History has less say in a goal that only this much of the user's next pick, or less, would serve.
const SLIGHT_CHANCE: f32 = 0.02;
/// A service fits the goal not at all up to the first share of the best service's match, and fully from the second.
const FIT_RAMP: (f32, f32) = (0.6, 0.85);
/// Words decide only if the best match holds this share of them.
const TELLING_COVERAGE: f32 = 0.4;
/// Keeps sums of odds finite.
const MOST_NATS: f32 = 50.0;
/// Weaker evidence than this is not worth a sentence.
const NOTABLE_NATS: f32 = 0.5;

/// Raises the services that fit the goal, each by how likely it is to be the one that this user needs now.
///
/// The belief becomes a mixture of a stranger's and of the user's own chances. Multiplying the two would count twice
/// the choices that both have learned from.
pub(crate) fn weigh(engine: &Engine, inquiry: &Inquiry, ranking: &mut Ranking) {
    let (history, models) = (engine.history.counts.read(), engine.models());
    if ranking.fit == Match::None || !inquiry.user.is_some_and(|user| history.knows(user)) {
        return;
    }
    let likely = Services::likely(&asking(inquiry, &history), models.process()).rank(models.service_ranker());
    let untried = untried(&asking(inquiry, &history), ranking.candidates().iter().map(|found| found.slot));
    drop(history);
    let likely = likely
        .into_iter()
        .chain(untried)
        .filter_map(|service| Some((ranking.score_of(service.slot)?, service)))
        .collect_vec();
    let Some(fit) = Fit::among(ranking, likely.iter().map(|(text, _)| *text)) else { return };
    let fitting = likely.into_iter().map(|(text, service)| (fit.of(ranking, service.slot, text), service));
    let fitting = fitting.filter(|(fit, _)| *fit > 0.0).collect_vec();

    let weight = |found: &Found| fit.of(ranking, found.slot, text_score(found)) * odds(found.evidence);
    let strangers: f32 = ranking.candidates().iter().map(weight).sum();
    let chances: f32 = fitting.iter().map(|(fit, service)| fit * service.chance).sum();
    let likeliest = fitting.iter().map(|(fit, service)| fit * service.chance).fold(0.0, f32::max);
    let weight_per_chance =
        strangers * f32::min(HISTORY_ODDS / (chances + SLIGHT_CHANCE), SINGLE_ODDS / (likeliest + SLIGHT_CHANCE));
    let evidence: FxHashMap<_, _> = ranking.candidates().iter().map(|found| (found.slot, found.evidence)).collect();
    for (fit, service) in fitting {
        let as_a_stranger = evidence.get(&service.slot).map_or(1.0, |nats| odds(*nats));
        let nats = fit * (weight_per_chance * service.chance / as_a_stranger).ln_1p();
        ranking.raise(service.slot, nats, if nats >= NOTABLE_NATS { service.reason } else { "" });
    }
}

/// Judges whether a service serves the goal at all, since a favourite must not answer a goal that it does not.
struct Fit {
    worst_text: f32,
    best_text: f32,
    /// The share of the goal's words that the best match holds.
    best_coverage: f32,
}

impl Fit {
    fn among(ranking: &Ranking, other_texts: impl Iterator<Item = f32>) -> Option<Self> {
        let best = ranking.candidates().iter().max_by(|a, b| text_score(a).total_cmp(&text_score(b)))?;
        let worst_text = ranking.candidates().iter().map(text_score).chain(other_texts).reduce(f32::min)?;
        Some(Self { worst_text, best_text: text_score(best), best_coverage: ranking.coverage_of(best.slot) })
    }

    /// From 0 to 1. A service fits if it scores nearly as the best match does, or holds as many of the goal's words.
    fn of(&self, ranking: &Ranking, slot: Slot, text: f32) -> f32 {
        let by_score = (text - self.worst_text) / (self.best_text - self.worst_text).max(f32::EPSILON);
        let by_words =
            if self.best_coverage >= TELLING_COVERAGE { ranking.coverage_of(slot) / self.best_coverage } else { 0.0 };
        ((by_score.max(by_words) - FIT_RAMP.0) / (FIT_RAMP.1 - FIT_RAMP.0)).clamp(0.0, 1.0)
    }
}

fn odds(nats: f32) -> f32 {
    nats.clamp(-MOST_NATS, MOST_NATS).exp()
}

fn text_score(found: &Found) -> f32 {
    found.score - found.evidence
}

impl Engine {
    /// The positions of a dialog's necessary questions, best first. They are given in order of information gain, which
    /// stands unless the user's own history or a model trained on dialogs knows better.
    pub(crate) fn order_questions(
        &self,
        inquiry: &Inquiry,
        accepted: &[String],
        candidates: &[Candidate],
    ) -> Vec<usize> {
        let (history, models) = (self.history.counts.read(), self.models());
        if models.know_dialogs() || inquiry.user.is_some_and(|user| history.knows(user)) {
            let after = accepted.last().and_then(|id| inquiry.snapshot.ontology.find(id));
            let questions = Questions::in_dialog(&asking(inquiry, &history), after, candidates);
            if models.know_dialogs() || questions.familiar {
                return questions.order(models.question_ranker());
            }
        }
        (0..candidates.len()).collect()
    }
}

fn asking<'a>(inquiry: &'a Inquiry, history: &'a History) -> Asking<'a> {
    let (catalog, ontology) = (&*inquiry.snapshot.catalog, &*inquiry.snapshot.ontology);
    Asking { catalog, ontology, scope: inquiry.scope, history, user: inquiry.user, now: Situation::of(inquiry.context) }
}
