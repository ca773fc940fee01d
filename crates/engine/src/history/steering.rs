//! How history steers a search or a dialog: as evidence on the belief, and through the order of the questions.

use signpost_learning::Asking;
use signpost_learning::history::{History, Situation};
use signpost_learning::questions::{Candidate, Questions};
use signpost_learning::services::Services;
use signpost_search::{Match, Ranking};

use crate::Engine;
use crate::finding::Inquiry;

/// How often a user comes back to a service of their own, as odds against going anywhere else.
const RETURN_ODDS: f32 = 1.0;
/// A service whose text is within this many nats of the best fits the goal, and history counts for it in full.
const FULL_FIT: f32 = 3.0;
/// Over this many further nats, history fades to nothing: a favourite must not answer a goal that it does not serve.
const FADING_FIT: f32 = 3.0;
/// Weaker evidence than this is not worth a sentence.
const NOTABLE_NATS: f32 = 0.5;

/// Raises the user's own services that fit the goal, each by how likely it is to be the one they need now.
pub(crate) fn weigh(engine: &Engine, inquiry: &Inquiry, ranking: &mut Ranking) {
    let history = engine.history.counts.read();
    if ranking.fit == Match::None || !inquiry.user.is_some_and(|user| history.knows(user)) {
        return;
    }
    let models = engine.models();
    let own = Services::own(&asking(inquiry, &history), models.process()).rank(models.service_ranker());
    let (best, services) = (ranking.best_text_score(), inquiry.scope.count() as f32);
    for service in own {
        let Some(text) = ranking.score_of(service.slot) else { continue };
        let fit = (1.0 - (best - text - FULL_FIT) / FADING_FIT).min(1.0);
        // A stranger's prior is even over the services. A regular's adds their own chances to it.
        let nats = fit * (RETURN_ODDS * services * service.chance).ln_1p();
        if nats > 0.0 {
            ranking.raise(service.slot, nats, if nats >= NOTABLE_NATS { service.reason } else { "" });
        }
    }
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
