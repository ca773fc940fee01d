//! Showing a served turn, against the catalog as it is now.

use itertools::Itertools;
use signpost_dialog::{Question, Reply};
use signpost_search::{Query, Ranking};

use super::record::Dialog;
use super::turns::Host;
use super::understanding::Understanding;
use super::{Answer, DialogState, Said, Turn};
use crate::{Error, Result};

impl Host<'_> {
    /// The latest turn as callers see it. Services and topics that have since gone out of reach are left out.
    pub fn show(&self, dialog: &Dialog) -> Result<Turn> {
        let step = dialog.steps.last().ok_or_else(|| Error::internal("a stored dialog has no turn"))?;
        let (snapshot, scope) = (&*self.snapshot, self.scope(dialog));
        let Understanding { goal, query, .. } = &**dialog.understanding();
        let said = dialog.answers().map(|answer| said(dialog, answer)).collect_vec();
        let accepted = said.iter().flat_map(|said| &said.yes).collect_vec();
        let mut query = Query::clone(query);
        accepted.iter().for_each(|question| query.add_topic(&question.label));

        let inquiry = dialog.frame.inquiry(snapshot, &scope, goal, &query);
        let slots = step.services.iter().filter_map(|(id, score)| Some((snapshot.catalog.find(id)?.slot, *score)));
        let slots = slots.filter(|(slot, _)| scope.allows(*slot)).collect_vec();
        let mut ranking = self.engine.rank_slots(&inquiry, &slots.iter().map(|(slot, _)| *slot).collect_vec());
        accepted.iter().for_each(|question| self.credit(question, &mut ranking));
        let services = self.engine.present(&inquiry, &ranking, slots.into_iter(), 0, dialog.frame.limit);

        let is_open = |question: &&Question| {
            let topic = snapshot.ontology.find(&question.id).map(|topic| snapshot.ontology.topic(topic));
            dialog.chosen.is_none() && topic.is_none_or(|topic| topic.is_within(&scope))
        };
        let questions = step.questions.iter().map(|(question, _)| question).filter(is_open).cloned().collect_vec();
        let state = match (services.is_empty() && dialog.chosen.is_none(), questions.is_empty()) {
            (true, _) => DialogState::NoMatch,
            (_, true) => DialogState::Done,
            _ => DialogState::Asking,
        };
        Ok(Turn {
            id: dialog.id.clone(),
            turn: dialog.turn(),
            state,
            goal: goal.text.clone(),
            fit: step.fit,
            intents: goal.intents.clone(),
            constraints: goal.constraints.clone(),
            corrections: query.corrections.clone(),
            questions,
            alternates: step.alternates,
            services,
            plan: if dialog.turn() == 0 { self.engine.plan_steps(&inquiry) } else { Vec::new() },
            next: dialog.chosen.as_deref().map(|chosen| {
                self.engine
                    .next_tasks(snapshot, &dialog.frame.asker, Some(goal), Some(chosen), crate::tasks::DEFAULT_TASKS)
                    .next
            }),
            chosen: dialog.chosen.clone(),
            answers: said,
        })
    }

    /// Adds an accepted topic to the explanation of each of its services.
    fn credit(&self, accepted: &Question, ranking: &mut Ranking) {
        let ontology = &self.snapshot.ontology;
        let Some(topic) = ontology.find(&accepted.id).map(|topic| ontology.topic(topic)) else { return };
        ranking
            .raise_each(|slot| Some((Reply::Yes.odds(topic.fit(slot)?).ln(), format!("You chose “{}”", topic.label))));
    }
}

fn said(dialog: &Dialog, answer: &Answer) -> Said {
    let questions = |ids: &[String]| ids.iter().filter_map(|id| dialog.asked(id)).cloned().collect();
    let Answer { turn, rejected, text, drop, .. } = answer.clone();
    Said {
        turn,
        yes: questions(&answer.yes),
        no: questions(&answer.no),
        skip: questions(&answer.skip),
        rejected,
        text,
        drop,
    }
}
