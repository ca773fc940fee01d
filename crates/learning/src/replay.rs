//! Turning the log into lists to learn from, by replaying it: each list's features use earlier events only.

use std::sync::Arc;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};
use signpost_catalog::{Catalog, Filter, Groups, Scope};
use signpost_ontology::{Ontology, Topic, TopicIndex};

use crate::graph::Vertex;
use crate::history::{History, Past, Pause, Pick};
use crate::process::{ProcessModel, Recipe};
use crate::questions::{Candidate, Questions, Trail, children};
use crate::ranking::Lists;
use crate::services::Services;
use crate::{Asking, Examples, TooLittleData};

/// The latest part of the log, one in this many events, is held out to judge what was learned from the rest.
const HELD_OUT: usize = 5;
/// Beyond this many events, a random sample becomes lists. Every event still counts in the features.
const MOST_QUESTION_EVENTS: usize = 24_000;
const MOST_SERVICE_EVENTS: usize = 12_000;
/// Each of those events teaches the first step of its topic path, and this many also teach a deeper one.
const MOST_DEEPER_EVENTS: usize = 5_000;
/// In about this many lists, up to so many of the user's latest picks are overlooked.
const MOST_OVERLOOKED: usize = 400;
const LONGEST_OVERLOOKED: usize = 3;
const MOST_PROCESS_EVENTS: usize = 20_000;
/// A longer run is cut, so that taking in the earlier events stays cheap.
const LONGEST_RUN: usize = 16;

/// The picks to learn from.
#[derive(Default)]
pub struct Log {
    uses: Vec<Use>,
    users: FxHashSet<Arc<str>>,
}

/// A pick, whose it was, and the dialog that led to it.
pub(crate) struct Use {
    pub user: Arc<str>,
    pub pick: Pick,
    trail: Trail,
}

impl Log {
    /// Adds a pick, with the dialog that led to it if there was one. They may come in any order.
    pub fn push(&mut self, user: &str, pick: Pick, trail: Trail) {
        let user = self.users.get(user).cloned().unwrap_or_else(|| user.into());
        self.users.insert(user.clone());
        self.uses.push(Use { user, pick, trail });
    }
}

/// A log in order of time, ready to be replayed against a catalog.
pub struct Replay<'a> {
    pub(crate) catalog: &'a Catalog,
    ontology: &'a Ontology,
    scope: Scope,
    uses: Vec<Use>,
    /// Where the held-out events begin.
    cut: usize,
}

impl<'a> Replay<'a> {
    /// Orders the log by time, and by user within a second, so that interleaving changes nothing.
    pub fn new(catalog: &'a Catalog, ontology: &'a Ontology, log: Log) -> Self {
        let mut uses = log.uses;
        uses.sort_by(|a, b| (a.pick.second(), &a.user).cmp(&(b.pick.second(), &b.user)));
        let scope = catalog.scope(&Groups::All, &Filter::default());
        Self { catalog, ontology, scope, cut: uses.len() - uses.len() / HELD_OUT, uses }
    }

    /// The earlier events, and the held-out later ones.
    pub(crate) fn slices(&self) -> (&[Use], &[Use]) {
        self.uses.split_at(self.cut)
    }

    /// A process model of the earlier events.
    pub fn process_model(&self, recipe: Recipe) -> ProcessModel {
        let earlier = self.slices().0;
        ProcessModel::train(self.catalog, &runs(&earlier[earlier.len().saturating_sub(MOST_PROCESS_EVENTS)..]), recipe)
    }

    /// Lists of questions: each turn of a dialog, or else the choices along the service's topic path.
    pub fn questions(&self) -> Result<Examples, TooLittleData> {
        let mut siblings: FxHashMap<Option<TopicIndex>, Vec<Candidate>> = FxHashMap::default();
        let mut random = StdRng::seed_from_u64(0);
        let teach = |moment: &Moment, examples: &mut Examples| {
            let mut lists = dialog_lists(moment);
            examples.dialog_turns += if moment.is_later { 0 } else { lists.len() };
            if lists.is_empty() {
                for parent in self.steps_taught(&moment.used.pick, &mut random) {
                    let candidates =
                        siblings.entry(parent).or_insert_with(|| children(self.ontology, &self.scope, parent));
                    let questions = Questions::describe(&moment.asking, &moment.past, parent, candidates, false);
                    let wanted = candidates.iter().map(|one| leads_to(one.topic, &moment.used.pick)).collect();
                    lists.push((questions, wanted));
                }
            }
            for (questions, wanted) in lists {
                let kept = examples.add(moment, &questions.rows, &wanted);
                examples.vertices.extend(kept.into_iter().map(|at| Vertex::of(&questions.topic(at).id)));
            }
        };
        self.replay(MOST_QUESTION_EVENTS, teach).enough()
    }

    /// The topics among whose children a pick chose: the top level, and now and then one further down its path.
    fn steps_taught(&self, pick: &Pick, random: &mut StdRng) -> Vec<Option<TopicIndex>> {
        let Some(entry) = self.catalog.get(pick.slot) else { return Vec::new() };
        let path = self.ontology.path_to(entry.slot, &entry.service);
        let deeper = path.split_last().and_then(|(_, parents)| parents.choose(random));
        let deeper = deeper.filter(|_| is_among(MOST_DEEPER_EVENTS, self.uses.len().min(MOST_QUESTION_EVENTS), random));
        std::iter::once(None).chain(deeper.copied().map(Some)).collect()
    }

    /// Lists of services: the candidates that would have been ranked just before each event.
    pub fn services(&self, process: &ProcessModel) -> Result<Examples, TooLittleData> {
        self.replay(MOST_SERVICE_EVENTS, |moment, examples| add_services(moment, process, examples)).enough()
    }

    /// The later of those lists alone.
    pub fn later_services(&self, process: &ProcessModel) -> Lists {
        let add_later = |moment: &Moment, examples: &mut Examples| {
            if moment.is_later {
                add_services(moment, process, examples);
            }
        };
        self.replay(MOST_SERVICE_EVENTS, add_later).later
    }

    /// Calls `teach` just before each of about `most` events joins the history.
    fn replay(&self, most: usize, mut teach: impl FnMut(&Moment, &mut Examples)) -> Examples {
        let (mut history, mut examples) = (History::default(), Examples::new());
        let Self { catalog, ontology, scope, uses, .. } = self;
        let mut random = StdRng::seed_from_u64(0);
        for (number, used) in uses.iter().enumerate() {
            if is_among(most, uses.len(), &mut random) {
                let (user, now) = (Some(&*used.user), used.pick.situation);
                let asking = Asking { catalog, ontology, scope, history: &history, user, now };
                let (mut past, is_later) = (asking.past(), number >= self.cut);
                // In a short, regular log the previous pick can predict the next by accident, as when cafés and bars
                // alternate. Overlooking it in some lists makes the ranker learn the clock too.
                if !is_later
                    && !past.is_in_run()
                    && is_among(MOST_OVERLOOKED.min(uses.len() / 2), uses.len(), &mut random)
                {
                    past = past.overlooking(random.random_range(1..=LONGEST_OVERLOOKED));
                }
                teach(&Moment { asking, past, used, is_later }, &mut examples);
            }
            history.record(&used.user, false, used.pick.clone());
        }
        examples
    }
}

/// The moment just before a service was used.
pub(crate) struct Moment<'a> {
    asking: Asking<'a>,
    past: Past<'a>,
    pub used: &'a Use,
    /// Whether it is among the held-out events.
    pub is_later: bool,
}

/// Whether one of `all` things is drawn, if about `some` of them are to be. A fixed stride could beat in time with a
/// habit.
fn is_among(some: usize, all: usize, random: &mut StdRng) -> bool {
    random.random_range(0..all) < some
}

/// The wanted questions of a turn are those answered yes. A turn with no yes teaches nothing.
fn dialog_lists<'a>(Moment { asking, past, used, .. }: &Moment<'a>) -> Vec<(Questions<'a>, Vec<bool>)> {
    let (ontology, mut lists, mut after) = (asking.ontology, Vec::new(), None);
    for turn in used.trail.turns.iter().filter(|turn| !turn.yes.is_empty()) {
        let offered = turn.offered.iter().filter_map(|(id, facts)| {
            Some((Candidate { topic: ontology.topic(ontology.find(id)?), facts: *facts }, turn.yes.contains(id)))
        });
        let (candidates, wanted): (Vec<_>, Vec<_>) = offered.unzip();
        lists.push((Questions::describe(asking, past, after, &candidates, true), wanted));
        after = turn.yes.last().and_then(|id| ontology.find(id));
    }
    lists
}

fn add_services(moment: &Moment, process: &ProcessModel, examples: &mut Examples) {
    let services = Services::likely_after(&moment.asking, &moment.past, Some(process));
    let wanted: Vec<bool> = services.slots.iter().map(|slot| *slot == moment.used.pick.slot).collect();
    examples.missed += usize::from(moment.is_later && !wanted.contains(&true));
    examples.add(moment, &services.rows, &wanted);
}

fn leads_to(topic: &Topic, pick: &Pick) -> bool {
    topic.fit(pick.slot) >= Some(topic.belonging())
}

/// Splits each user's picks into runs of activity.
pub(crate) fn runs(uses: &[Use]) -> Vec<Vec<&Pick>> {
    let (mut runs, mut latest) = (Vec::<Vec<&Pick>>::new(), FxHashMap::<&str, usize>::default());
    for Use { user, pick, .. } in uses {
        let continues = |run: &Vec<&Pick>| {
            run.len() < LONGEST_RUN
                && run.last().is_some_and(|last| Pause::between(&last.situation, &pick.situation) != Pause::Longer)
        };
        match latest.get(&**user).filter(|run| continues(&runs[**run])) {
            Some(&run) => runs[run].push(pick),
            None => {
                latest.insert(user, runs.len());
                runs.push(vec![pick]);
            }
        }
    }
    runs
}
