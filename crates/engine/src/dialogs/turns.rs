//! Working out a dialog's next turn.

use std::cell::LazyCell;
use std::sync::Arc;

use itertools::Itertools;
use signpost_catalog::{Entry, Scope, Slot};
use signpost_dialog::{Answers, Asking, Belief, MOST_QUESTIONS, Necessary, Question, Reply, Strategy};
use signpost_learning::questions::{Candidate, Facts};
use signpost_ontology::TopicIndex;
use signpost_search::Match;

use super::Answer;
use super::record::{Dialog, Frame, Step};
use super::understanding::{Grounds, Understanding};
use crate::{Engine, Error, Result, Snapshot, constraints, limits, topics};

/// The most answers that one dialog takes.
const MOST_TURNS: usize = 100;

/// Holds dialogs against one snapshot. It neither reads nor writes the store.
pub(super) struct Host<'a> {
    pub engine: &'a Engine,
    pub snapshot: Arc<Snapshot>,
    pub strategy: Strategy,
}

impl<'a> Host<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { engine, snapshot: engine.snapshot(), strategy: Strategy::default() }
    }

    /// A dialog at its first turn.
    pub fn begin(&self, frame: Frame) -> Dialog {
        let goal = frame.parse(&frame.goal);
        let first = Understanding::of(self.engine, &self.snapshot, &frame.scope(&self.snapshot), goal).into();
        let (id, frame) = (crate::random_id(), frame.into());
        let mut dialog = Dialog { id, version: 0, frame, first, steps: Vec::new(), chosen: None, grounds: None };
        self.serve(&mut dialog, Answer::default(), None);
        dialog
    }

    /// Takes an answer to the latest turn, and serves the next.
    pub fn advance(&self, dialog: &mut Dialog, answer: Answer) -> Result<()> {
        self.check(dialog, &answer)?;
        let (engine, snapshot, mut changed) = (self.engine, &*self.snapshot, None);
        if !answer.drop.is_empty() {
            let goal = dialog.understanding().goal_without(&answer.drop)?;
            changed = Some(Understanding::of(engine, snapshot, &self.scope(dialog), goal));
        }
        if let Some(text) = &answer.text {
            let (before, more) = (changed.as_ref().unwrap_or(dialog.understanding()), dialog.frame.parse(text));
            limits::check_text(
                "text, with the goal and earlier texts",
                &(before.goal.text.clone() + text),
                2 * limits::GOAL_CHARACTERS,
            )?;
            changed = Some(match dialog.steps.last().is_some_and(|step| step.fit == Match::None) {
                // There is nothing to refine, so the text is a fresh try.
                true => Understanding::of(engine, snapshot, &self.scope(dialog), more),
                false => before.with(engine, snapshot, &self.scope(dialog), more),
            });
        }
        self.serve(dialog, answer, changed.map(Arc::new));
        Ok(())
    }

    fn check(&self, dialog: &Dialog, answer: &Answer) -> Result<()> {
        if answer.turn >= MOST_TURNS {
            return Err(Error::Conflict(format!(
                "a dialog takes at most {MOST_TURNS} answers; go back or start another"
            )));
        }
        let replied = || answer.yes.iter().chain(&answer.no).chain(&answer.skip);
        if let Some(id) = replied().find(|id| dialog.asked(id).is_none()) {
            return Err(Error::Invalid(format!("the question {id:?} has not been asked in this dialog")));
        }
        if let Some(id) = replied().duplicates().next() {
            return Err(Error::Invalid(format!("the question {id:?} is in more than one of `yes`, `no` and `skip`")));
        }
        let was_shown =
            |id: &&String| dialog.steps.iter().flat_map(|step| &step.services).any(|(shown, _)| shown == *id);
        for id in answer.rejected.iter().filter(|id| !was_shown(id)) {
            let unknown = |_| Error::Invalid(format!("`rejected` names {id:?}, and there is no such service"));
            self.snapshot.service(id, &dialog.frame.asker.groups).map_err(unknown)?;
        }
        Ok(())
    }

    pub fn scope(&self, dialog: &Dialog) -> Scope {
        self.current_grounds(dialog).map_or_else(|| dialog.frame.scope(&self.snapshot), |grounds| grounds.scope.clone())
    }

    fn current_grounds(&self, dialog: &Dialog) -> Option<Arc<Grounds>> {
        dialog.grounds.clone().filter(|grounds| grounds.snapshot_version == self.snapshot.version)
    }

    fn serve(&self, dialog: &mut Dialog, after: Answer, changed: Option<Arc<Understanding>>) {
        let understanding = changed.as_ref().unwrap_or(dialog.understanding()).clone();
        let grounds = self.current_grounds(dialog).filter(|_| changed.is_none()).unwrap_or_else(|| {
            understanding.grounds(self.engine, &self.snapshot, &dialog.frame, self.scope(dialog)).into()
        });
        let answers = self.answers(dialog, &after, &grounds);
        let belief = Belief::new(&grounds.prior, &answers, &self.snapshot.ontology, &grounds.scope);
        let services = self.likeliest(dialog, &understanding, &grounds, &belief);

        let alternates = self.alternates(dialog, &after, &grounds, &answers, &belief);
        let offers_alternates = !alternates.is_empty();
        let questions = match offers_alternates {
            true => alternates,
            false => self.questions(dialog, &after, &understanding, &grounds.scope, &answers, &belief),
        };
        let offer = |it: Necessary| (Question::from(self.snapshot.ontology.topic(it.topic)), facts(&it));
        let questions = questions.into_iter().filter(|_| !services.is_empty()).map(offer).collect();
        let (fit, alternates) = (grounds.fit, offers_alternates);
        dialog.steps.push(Step { after, understanding: changed, fit, questions, alternates, services }.into());
        dialog.grounds = Some(grounds);
    }

    /// All that was said, in terms of the current ontology. A reply about a topic that has gone counts as a skip.
    fn answers(&self, dialog: &Dialog, latest: &Answer, grounds: &Grounds) -> Answers {
        let (ontology, catalog) = (&self.snapshot.ontology, &self.snapshot.catalog);
        let mut answers = grounds.answers.clone();
        for (step, answer) in dialog.steps.iter().zip(dialog.answers().chain([latest])) {
            let yes = if step.alternates { Reply::Volunteered } else { Reply::Yes };
            let others = passed_over(step, answer);
            for (ids, reply) in
                [(&others, Reply::PassedOver), (&answer.skip, Reply::Skip), (&answer.no, Reply::No), (&answer.yes, yes)]
            {
                ids.iter().filter_map(|id| ontology.find(id)).for_each(|topic| answers.reply(ontology, topic, reply));
            }
            for entry in answer.rejected.iter().filter_map(|id| catalog.find(id)) {
                answers.reject(catalog.copies(entry.slot, &grounds.scope).map(|copy| copy.slot));
            }
        }
        answers
    }

    /// The results of a turn: one for each set of copies, and none that the goal rules out.
    fn likeliest(
        &self,
        dialog: &Dialog,
        understanding: &Understanding,
        grounds: &Grounds,
        belief: &Belief,
    ) -> Vec<(String, f32)> {
        let scope = &grounds.scope;
        let inquiry = dialog.frame.inquiry(&self.snapshot, scope, &understanding.goal, &understanding.query);
        let leader = |slot| self.snapshot.catalog.copies(slot, scope).next();
        let distinct = belief.services().filter_map(|(slot, chance)| Some((leader(slot)?, slot, chance)));
        // An accepted topic brings in services that search never weighed.
        let texts = LazyCell::new(|| inquiry.score_texts(&[]));
        let is_wanted = |slot: Slot| grounds.prior.holds(slot) || texts.score_of(slot).is_some();
        let wanted = distinct.unique_by(|(leader, ..)| leader.slot).filter(|(_, slot, _)| is_wanted(*slot));
        let result = |(leader, _, chance): (&Arc<Entry>, _, f32)| {
            (leader.service.id.clone(), chance.max(f32::MIN_POSITIVE).ln())
        };
        wanted.take(dialog.frame.limit).map(result).collect()
    }

    /// The topics closest to a free-text answer, best first.
    fn alternates(
        &self,
        dialog: &Dialog,
        answer: &Answer,
        grounds: &Grounds,
        answers: &Answers,
        belief: &Belief,
    ) -> Vec<Necessary> {
        let (Some(text), ontology) = (&answer.text, &self.snapshot.ontology) else { return Vec::new() };
        let said = dialog.frame.parse(text);
        let wanted = said.text_without(|_| true);
        // The things wanted are tried alone too, since "actually I need" blurs what a short text means.
        let objects = said.intents.iter().take(MOST_QUESTIONS).map(|intent| intent.object.as_str());
        let wanted = objects.chain([wanted.trim()]).filter(|text| !text.is_empty()).unique().collect_vec();
        let eligible = |topic: TopicIndex| {
            ontology.is_askable(topic) && !answers.accepts(topic) && ontology.topic(topic).is_within(&grounds.scope)
        };
        let close = topics::close_to(self.engine, ontology, &wanted, eligible);
        close.into_iter().take(MOST_QUESTIONS).map(|topic| belief.facts_about(ontology, topic)).collect()
    }

    /// The questions that information gain selects, in the ranker's order.
    fn questions(
        &self,
        dialog: &Dialog,
        latest: &Answer,
        understanding: &Understanding,
        scope: &Scope,
        answers: &Answers,
        belief: &Belief,
    ) -> Vec<Necessary> {
        let (ontology, goal) = (&*self.snapshot.ontology, &understanding.goal);
        let necessary = belief.questions(&Asking {
            ontology,
            answers,
            scope,
            goals: &understanding.site_goals,
            constrained: &|topic| constraints::settles(goal, &topic.label).is_some(),
            shown: dialog.frame.limit,
            strategy: self.strategy,
        });
        let accepted = dialog.answers().chain([latest]).flat_map(|answer| answer.yes.clone()).collect_vec();
        let candidates = necessary.iter().map(|it| Candidate { topic: ontology.topic(it.topic), facts: facts(it) });
        let inquiry = dialog.frame.inquiry(&self.snapshot, scope, goal, &understanding.query);
        let order = self.engine.order_questions(&inquiry, &accepted, &candidates.collect_vec());
        order.into_iter().map(|at| necessary[at]).collect()
    }
}

/// The questions that the person saw beside one that they took. Someone who only says yes to the first may have heard
/// no other, and alternates are all wordings of one wish.
fn passed_over(step: &Step, answer: &Answer) -> Vec<String> {
    let offered = || step.questions.iter().map(|(question, _)| &question.id);
    let Some(last_taken) = offered().rposition(|id| answer.yes.contains(id)) else { return Vec::new() };
    let saw_all = last_taken > 0 || !answer.rejected.is_empty();
    offered().filter(|id| saw_all && !step.alternates && !answer.yes.contains(id)).cloned().collect()
}

fn facts(necessary: &Necessary) -> Facts {
    Facts { gain: necessary.gain, mass: necessary.mass, score: necessary.score }
}
