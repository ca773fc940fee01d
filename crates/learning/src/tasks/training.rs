//! From the log to tasks and missions, and from those to a validated model.

use std::collections::BTreeMap;
use std::hash::Hash;

use itertools::Itertools;
use jiff::ZonedDateTime;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use signpost_catalog::{Catalog, Slot};
use signpost_language::embedding::Vector;
use signpost_language::goal;
use signpost_ontology::topic_id;

use super::clusters::{self, Wording};
use super::companions::companions;
use super::evaluation::{Outcome, best_rule};
use super::graph::{MOST_SUGGESTIONS, Mission, Rule, TaskGraph, Weighting, best, tally};
use super::labels::Vocabulary;
use super::log::{Step, TaskLog, number};
use super::model::{Task, TaskModel};
use super::{FEWEST_USERS, Frame, Meaning, TaskIndex};

/// Within one mission, a goal this like an earlier one is another try at the same task.
const SAME_ATTEMPT: f32 = 0.9;
/// An intent names a task when this share of its users' goals belong to it.
const SURE_SHARE: f32 = 0.8;
/// The latest one in this many missions is kept back to compare models on.
const LATER_SLICE: usize = 5;
const SERVICES_PER_TASK: usize = 5;

/// There is nothing to learn yet.
#[derive(Debug, thiserror::Error)]
#[error("no two users have each done two tasks or chosen the same two services within a few hours")]
pub struct TooLittleData;

/// The tasks found in a log, and its missions in terms of them.
pub struct TaskSet {
    meaning: String,
    pub(super) tasks: Vec<Task>,
    /// Those with two tasks or more, earliest first.
    pub(super) missions: Vec<Mission>,
    by_frame: BTreeMap<Frame, TaskIndex>,
    by_service: BTreeMap<Slot, TaskIndex>,
    companions: BTreeMap<Slot, Vec<Slot>>,
}

/// A new model, and how its rule did on the latest missions when it had learned only from the earlier ones.
pub struct Validated {
    pub model: TaskModel,
    pub missions: usize,
    /// The share of tasks whose first suggestion the mission went on to do.
    pub score: f64,
    /// The same for the model that serves, unless it has already learned from those missions.
    pub current_score: Option<f64>,
}

impl TaskSet {
    /// Groups the goals of a log into tasks.
    pub fn find(log: &TaskLog, catalog: &Catalog, meaning: Meaning) -> Result<Self, TooLittleData> {
        let mut steps = log.missions();
        let companions = companions(&steps);
        let wordings = word_steps(&mut steps, log, catalog, meaning);
        let (mut tasks, task_of) = synthesise(&wordings, &Vocabulary::of(&wordings, catalog));
        let task = |step: &Step| task_of[step.text? as usize];

        let missions = steps.iter().map(|steps| Mission {
            user: steps[0].user,
            time: steps[0].time,
            tasks: steps.iter().filter_map(task).unique().collect(),
        });
        let missions = missions.filter(|mission| mission.tasks.len() > 1).collect_vec();
        if missions.iter().map(|mission| mission.user).all_equal() && companions.is_empty() {
            return Err(TooLittleData);
        }
        let choices = tally(steps.iter().flatten().filter_map(|step| Some((step.user, (task(step)?, step.service?)))));
        for (task, services) in
            choices.iter().map(|((task, slot), tally)| (*task, (*slot, tally.count))).into_group_map()
        {
            tasks[task as usize].services =
                best(services.into_iter(), SERVICES_PER_TASK).into_iter().map(|(slot, _)| slot).collect();
        }
        let by_service = commonest(choices.iter().map(|((task, slot), tally)| (*slot, *task, tally.count)), 0.0);
        let typed = wordings
            .iter()
            .zip(&task_of)
            .flat_map(|(wording, task)| wording.users.iter().map(move |user| (*user, (&wording.frame, *task))));
        let shared = tally(typed)
            .into_iter()
            .filter(|((frame, _), tally)| tally.users >= FEWEST_USERS && !frame.object.is_empty());
        let by_frame = commonest(
            shared.filter_map(|((frame, task), tally)| Some((frame.clone(), task?, tally.count))),
            SURE_SHARE,
        );
        Ok(Self { meaning: meaning.identity().to_owned(), tasks, missions, by_frame, by_service, companions })
    }

    /// Builds the graph by the rule that validates best, and measures it beside the `current` model.
    pub fn train(self, current: Option<&TaskModel>) -> Validated {
        let rule = best_rule(&self.missions, &self.tasks);
        let last_fifth = self.missions.len() - self.missions.len().div_ceil(LATER_SLICE);
        let unseen = current.map(|current| self.missions.partition_point(|mission| mission.time <= current.until));
        let unseen = unseen.filter(|first| *first < self.missions.len());
        let (earlier, later) = self.missions.split_at(last_fifth.max(unseen.unwrap_or(0)));
        let judge = |suggestions: Vec<Vec<TaskIndex>>| Outcome::default().judge(later.iter(), &suggestions).hit_rate();
        let score = judge(self.graph(earlier, rule).suggestions(&self.tasks, rule));
        let comparable = current.filter(|current| unseen.is_some() && current.meaning == self.meaning);
        let current_score = comparable.map(|current| judge(self.suggestions_of(current)));
        Validated { missions: self.missions.len(), score, current_score, model: self.into_model(rule) }
    }

    fn graph(&self, missions: &[Mission], rule: Rule) -> TaskGraph {
        TaskGraph::count(missions.iter(), self.tasks.len(), rule.weighting == Weighting::Sequence)
    }

    /// Another model's suggestions in terms of these tasks, so that coarser tasks do not make it look better.
    fn suggestions_of(&self, other: &TaskModel) -> Vec<Vec<TaskIndex>> {
        let own = |task: &Task| clusters::nearest(self.tasks.iter().map(|own| &own.centre), &task.centre);
        let own = other.tasks.iter().map(own).collect_vec();
        let after = |task: &Task| other.nearest(&task.centre).map_or(&other.popular, |at| &other.next[at]);
        self.tasks
            .iter()
            .map(|task| after(task).iter().filter_map(|next| Some(own[*next as usize]? as TaskIndex)).collect())
            .collect()
    }

    fn into_model(self, rule: Rule) -> TaskModel {
        let graph = self.graph(&self.missions, rule);
        let drawn = |task| {
            (
                graph.missions_with(task),
                best(graph.edges(task, rule).map(|(to, _, weight)| (to, weight)), MOST_SUGGESTIONS),
            )
        };
        TaskModel {
            meaning: self.meaning,
            until: self.missions.last().map_or(0, |mission| mission.time),
            rule,
            next: graph.suggestions(&self.tasks, rule),
            drawn: (0..self.tasks.len() as TaskIndex).map(drawn).collect(),
            popular: graph.popular().collect(),
            tasks: self.tasks,
            by_frame: self.by_frame,
            by_service: self.by_service,
            companions: self.companions,
        }
    }
}

/// Points each step's `text` at its wording. A bare choice is worded as its service's category. A goal that led anyone
/// to a restricted service gets no wording, since a label made from it would show that the service exists.
fn word_steps(missions: &mut [Vec<Step>], log: &TaskLog, catalog: &Catalog, meaning: Meaning) -> Vec<Wording> {
    let service = |step: &Step| Some(&catalog.get(step.service?)?.service);
    let is_restricted = |step: &Step| service(step).is_some_and(|service| !service.groups.is_empty());
    let secret: FxHashSet<u32> =
        missions.iter().flatten().filter(|step| is_restricted(step)).filter_map(|step| step.text).collect();
    let mut texts = log.texts.clone();
    for step in missions.iter_mut().flatten() {
        let kind = || {
            service(step)
                .map(|service| service.category_paths().next().and_then(|mut path| path.pop()).unwrap_or(&service.name))
        };
        let text = step.text.or_else(|| Some(number(&mut texts, &kind()?.to_lowercase())));
        step.text = text.filter(|text| !secret.contains(text) && !is_restricted(step));
    }
    let now = ZonedDateTime::now();
    let wording = |(text, at): (String, u32)| {
        let stored = log.vectors.get(at as usize).cloned().flatten().filter(|_| meaning.0.is_some());
        let mut goal = goal::parse(&text, &now);
        Wording {
            vector: stored.unwrap_or_else(|| meaning.of(&text)),
            frame: Frame::of(&goal),
            object: goal.intents.swap_remove(0).object,
            users: Vec::new(),
        }
    };
    let mut wordings: Vec<_> =
        texts.into_iter().sorted_by_key(|(_, at)| *at).collect_vec().into_par_iter().map(wording).collect();
    for mission in missions.iter_mut() {
        join_attempts(mission, &wordings);
    }
    for (text, user) in missions.iter().flatten().filter_map(|step| Some((step.text?, step.user))).unique() {
        wordings[text as usize].users.push(user);
    }
    wordings
}

/// Groups one user's goals into tasks: a later try at the same thing takes the wording of the first.
fn join_attempts(mission: &mut [Step], wordings: &[Wording]) {
    for at in 1..mission.len() {
        let Some(own) = mission[at].text.map(|text| &wordings[text as usize]) else { continue };
        let is_same = |text: &u32| {
            let earlier = &wordings[*text as usize];
            earlier.frame.head() == own.frame.head() && earlier.vector.similarity(&own.vector) >= SAME_ATTEMPT
        };
        mission[at].text = mission[..at].iter().filter_map(|step| step.text).find(is_same).or(mission[at].text);
    }
}

/// The tasks that several users share and that can be named, and each wording's task. One label makes one task.
fn synthesise(wordings: &[Wording], vocabulary: &Vocabulary) -> (Vec<Task>, Vec<Option<TaskIndex>>) {
    let centres: Vec<Vector> = clusters::centres(wordings);
    let nearest =
        |wording: &Wording| clusters::nearest(&centres, &wording.vector).filter(|_| !wording.users.is_empty());
    let cluster_of: Vec<_> = wordings.par_iter().map(nearest).collect();
    let members =
        cluster_of.iter().zip(wordings).filter_map(|(cluster, wording)| Some(((*cluster)?, wording))).into_group_map();
    let mut named = BTreeMap::<Frame, (String, Vec<usize>)>::new();
    for (cluster, members) in members.iter().sorted_by_key(|(cluster, _)| **cluster) {
        let is_shared =
            members.iter().flat_map(|wording| &wording.users).unique().nth(FEWEST_USERS as usize - 1).is_some();
        if let Some((frame, label)) = vocabulary.label(members).filter(|_| is_shared) {
            named.entry(frame).or_insert((label, Vec::new())).1.push(*cluster);
        }
    }
    let task_of: FxHashMap<usize, TaskIndex> =
        named.values().zip(0..).flat_map(|((_, own), task)| own.iter().map(move |cluster| (*cluster, task))).collect();
    let task = |(frame, (label, own)): (Frame, (String, Vec<usize>))| {
        let centre = clusters::centre(&own.iter().flat_map(|cluster| members[cluster].iter().copied()).collect_vec());
        Task { id: topic_id(&format!("{} {}", frame.action, frame.object)), label, frame, centre, services: Vec::new() }
    };
    (
        named.into_iter().map(task).collect(),
        cluster_of.into_iter().map(|cluster| task_of.get(&cluster?).copied()).collect(),
    )
}

/// For each key the task with the highest count, if that is at least `least_share` of the key's total.
fn commonest<Key: Ord + Hash>(
    counts: impl Iterator<Item = (Key, TaskIndex, f32)>,
    least_share: f32,
) -> BTreeMap<Key, TaskIndex> {
    let leading = |(key, tasks): (Key, Vec<(TaskIndex, f32)>)| {
        let total: f32 = tasks.iter().map(|(_, count)| count).sum();
        best(tasks.into_iter(), 1).pop().filter(|(_, count)| *count >= least_share * total).map(|(task, _)| (key, task))
    };
    counts.map(|(key, task, count)| (key, (task, count))).into_group_map().into_iter().filter_map(leading).collect()
}
