//! The model builder: tasks found in one update cycle's activity.

use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use signpost_language::words;

use super::hmm::{Hmm, normalise};
use super::shared::{TASK_SERVICES, TASK_WORDS, heaviest};
use super::{Activity, Origin, Part, ServiceName, SharedProfile, Stated, Task, UsedService, keywords};

/// A model is fitted to at most this many of the latest activities.
pub const MOST_ACTIVITIES: usize = 20_000;

/// After a pause this long, what came before says nothing about the current task.
const PAUSE: SignedDuration = SignedDuration::from_hours(6);
/// An activity counts half as much in a task's description after this long.
const HALF_LIFE: SignedDuration = SignedDuration::from_hours(45 * 24);
/// It never counts less than this, or after a long break one new activity would redefine every task.
const LEAST_FRESHNESS: f64 = 0.05;
/// An activity that is less likely than this to belong to a task has no part in describing it.
const LEAST_MEMBERSHIP: f64 = 0.1;
/// A word met in fewer activities describes no task, and could give a single activity away.
const LEAST_WORD_USES: usize = 2;
/// How well a goal fits a task that has none of its words, on the scale of word weights.
const UNRELATED_FIT: f64 = 0.05;

/// A hidden Markov model whose states are the user's tasks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskModel {
    /// The time of the earliest activity it was fitted to.
    pub first: Timestamp,
    /// The time of the latest.
    pub last: Timestamp,
    pub activities: usize,
    hmm: Hmm,
    /// What each of the model's symbols stands for, in sorted order.
    symbols: Vec<Symbol>,
    tasks: Vec<Description>,
}

/// A resource opened only once shows no pattern, so its commonest word stands in for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Symbol {
    Resource(String),
    Word(String),
    Other,
}

/// What one state is about. Words from documents are kept apart, because sharing them is a choice of its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Description {
    share: f64,
    words: BTreeMap<String, f64>,
    document_words: BTreeMap<String, f64>,
    services: Vec<(ServiceName, f64)>,
}

impl TaskModel {
    /// Fits a model to activities in time order. Without any there is no model.
    pub fn fit(activities: &[Activity]) -> Option<Self> {
        let activities = &activities[activities.len().saturating_sub(MOST_ACTIVITIES)..];
        let (first, last) = (activities.first()?.time, activities.last()?.time);
        let resource_uses = activities.iter().map(|activity| &activity.resource).counts();
        let word_uses = activities.iter().flat_map(|activity| &activity.words).counts();
        let recurs = |word: &&String| word_uses[word] >= LEAST_WORD_USES;
        let symbol = |activity: &Activity| match resource_uses[&activity.resource] {
            1 => activity.words.iter().find(recurs).cloned().map_or(Symbol::Other, Symbol::Word),
            _ => Symbol::Resource(activity.resource.clone()),
        };
        let symbols = activities.iter().map(symbol).sorted().dedup().collect_vec();
        let number = |activity| symbols.binary_search(&symbol(activity)).ok().map(|at| at as u32);
        let sittings = activities.chunk_by(|earlier, later| later.time.duration_since(earlier.time) < PAUSE);
        let sequences = sittings.map(|sitting| sitting.iter().filter_map(number).collect_vec()).collect_vec();
        let hmm = Hmm::fit(&sequences.iter().map(Vec::as_slice).collect_vec(), symbols.len());

        let posteriors = sequences.iter().flat_map(|sequence| hmm.posteriors(sequence)).collect_vec();
        let rarity = |word: &String| recurs(&word).then(|| (activities.len() as f64 / word_uses[word] as f64).ln_1p());
        let describe = |state| {
            let chances = posteriors.iter().skip(state).step_by(hmm.states());
            let freshness =
                |time| 0.5_f64.powf(last.duration_since(time).div_duration_f64(HALF_LIFE)).max(LEAST_FRESHNESS);
            let members = activities.iter().zip(chances).filter(|(_, chance)| **chance >= LEAST_MEMBERSHIP);
            Description::of(members.map(|(one, chance)| (one, chance * freshness(one.time))), rarity)
        };
        let tasks = (0..hmm.states()).map(describe).collect();
        Some(Self { first, last, activities: activities.len(), hmm, symbols, tasks })
    }

    /// Whether a model that was read from a file has parts that fit together.
    pub fn is_sound(&self) -> bool {
        let (Hmm { start, transition, emission }, states) = (&self.hmm, self.tasks.len());
        states > 0
            && [start.len(), transition.len(), emission.len()] == [states, states * states, states * self.symbols.len()]
            && start.iter().chain(transition).chain(emission).all(|chance| *chance >= 0.0)
    }

    /// The chance of each task at `now`, given the activities so far, in time order, and the goal just stated.
    pub fn belief(&self, activities: &[Activity], now: Timestamp, goal: &str) -> Vec<f64> {
        let mut later = now;
        let past = activities.iter().rev().skip_while(|activity| activity.time > now);
        let sitting = past.take_while(|one| std::mem::replace(&mut later, one.time).duration_since(one.time) < PAUSE);
        let mut sequence = sitting.filter_map(|activity| self.symbol(activity)).collect_vec();
        sequence.reverse();
        let mut belief = self.hmm.next_state(&sequence);
        let stems = keywords(goal).iter().map(|word| words::stem(word)).collect_vec();
        for (chance, task) in belief.iter_mut().zip(self.tasks(Part::ALL)) {
            let said = task.words.iter().filter(|(word, _)| stems.contains(&words::stem(word)));
            *chance *= UNRELATED_FIT + said.map(|(_, weight)| weight).sum::<f64>();
        }
        normalise(&mut belief);
        belief
    }

    fn symbol(&self, activity: &Activity) -> Option<u32> {
        let words = activity.words.iter().cloned().map(Symbol::Word);
        let mut choices = [Symbol::Resource(activity.resource.clone())].into_iter().chain(words);
        choices.find_map(|symbol| self.symbols.binary_search(&symbol).ok()).map(|at| at as u32)
    }

    /// The tasks, in the order of [`Self::belief`], as far as these parts reveal them.
    pub fn tasks(&self, parts: &[Part]) -> Vec<Task> {
        let total: f64 = self.tasks.iter().map(|task| task.share).sum();
        let reveal = |task: &Description| {
            let sources = [(Part::Tasks, &task.words), (Part::Documents, &task.document_words)];
            let words = sources.into_iter().filter(|(part, _)| parts.contains(part)).flat_map(|(_, words)| words);
            let services = task.services.iter().filter(|_| parts.contains(&Part::Services));
            let services = services.map(|(service, weight)| UsedService::new(service.clone(), *weight)).collect();
            Task::new(task.share / total, words.map(|(word, weight)| (word.clone(), *weight)), services)
        };
        self.tasks.iter().map(reveal).collect()
    }

    /// Whether any task has a word or a service like `keyword`.
    pub fn mentions(&self, keyword: &str) -> bool {
        let wanted = words::terms(keyword);
        self.tasks.iter().any(|task| {
            let names = task.services.iter().map(|(service, _)| service.name.as_ref().unwrap_or(&service.id));
            let terms = words::terms(&task.words.keys().chain(task.document_words.keys()).chain(names).join(" "));
            wanted.iter().all(|term| terms.contains(term))
        })
    }
}

impl Description {
    /// Describes a task by its activities, each with the weight that it has in it.
    fn of<'a>(activities: impl Iterator<Item = (&'a Activity, f64)>, rarity: impl Fn(&String) -> Option<f64>) -> Self {
        let (mut share, mut words, mut document_words, mut services) = (f64::MIN_POSITIVE, vec![], vec![], vec![]);
        for (activity, weight) in activities {
            share += weight;
            let list = if activity.origin == Origin::Document { &mut document_words } else { &mut words };
            list.extend(activity.words.iter().filter_map(|word| Some((word, weight * rarity(word)?))));
            services.extend(activity.service.iter().map(|service| (service, weight)));
        }
        let top_words = |words| {
            let top = heaviest::<&String>(words, TASK_WORDS);
            top.into_iter().map(|(word, weight)| (word.clone(), weight)).collect()
        };
        let services = heaviest(services, TASK_SERVICES).into_iter();
        Self {
            share,
            words: top_words(words),
            document_words: top_words(document_words),
            services: services.map(|(service, weight)| (service.clone(), weight / share)).collect(),
        }
    }
}

impl SharedProfile {
    /// What a server that is allowed `parts` may know. Nothing else is ever sent.
    pub fn of(stated: &Stated, model: Option<&TaskModel>, parts: &[Part]) -> Self {
        let reveals_tasks = [Part::Tasks, Part::Services, Part::Documents].iter().any(|part| parts.contains(part));
        Self {
            alpha: stated.alpha,
            interests: if parts.contains(&Part::Interests) { stated.interests.clone() } else { Vec::new() },
            feedback: if parts.contains(&Part::Feedback) { stated.feedback.clone() } else { Vec::new() },
            tasks: model.filter(|_| reveals_tasks).map(|model| model.tasks(parts)).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRAVEL: [&str; 3] = ["flight search", "hotel search", "flight hotel deals"];
    const CODE: [&str; 3] = ["compiler errors", "compiler debugger", "debugger manual"];

    fn at(day: i64, minute: usize) -> Timestamp {
        Timestamp::UNIX_EPOCH + SignedDuration::from_mins(day * 24 * 60 + minute as i64)
    }

    fn opened(text: &str, time: Timestamp) -> Activity {
        let service = Some(ServiceName { id: text.replace(' ', "-"), name: None });
        Activity { time, resource: format!("/secret/{text}"), origin: Origin::Log, words: keywords(text), service }
    }

    fn fortnight() -> Vec<Activity> {
        let pick = |day: i64, minute: usize| {
            let which = xxhash_rust::xxh3::xxh3_64(format!("{day} {minute}").as_bytes()) as usize % 3;
            opened(if day % 2 == 0 { TRAVEL[which] } else { CODE[which] }, at(day, minute))
        };
        (0..14).cartesian_product(0..8).map(|(day, minute)| pick(day, minute)).collect()
    }

    fn likeliest(model: &TaskModel, recent: &[Activity], now: Timestamp, goal: &str) -> String {
        let best = model.belief(recent, now, goal).into_iter().position_max_by(f64::total_cmp).unwrap();
        model.tasks(Part::ALL)[best].label.clone()
    }

    #[test]
    fn the_current_task_follows_recent_activity_and_after_a_pause_the_goal() {
        let model = TaskModel::fit(&fortnight()).unwrap();
        assert_eq!(model.tasks(Part::ALL).len(), 2);
        let coding = [opened(CODE[0], at(20, 0))];
        assert!(likeliest(&model, &coding, at(20, 5), "something").contains("compiler"));
        assert!(likeliest(&model, &[opened(TRAVEL[1], at(20, 0))], at(20, 5), "something").contains("hotel"));
        assert!(likeliest(&model, &coding, at(21, 0), "cheap hotels").contains("hotel"));
        assert!(model.mentions("Flights") && !model.mentions("gardening"));
    }

    #[test]
    fn one_activity_after_a_long_break_leaves_the_other_task_as_it_was() {
        let model = TaskModel::fit(&[fortnight(), vec![opened(CODE[0], at(1_000, 0))]].concat()).unwrap();
        let label = likeliest(&model, &[], at(1_001, 0), "flight");
        assert!(label.contains("hotel") && !label.contains("compiler"), "{label}");
    }

    #[test]
    fn resources_that_never_repeat_are_grouped_by_their_words() {
        let once = |(number, activity)| Activity { resource: format!("page {number}"), ..activity };
        let model = TaskModel::fit(&fortnight().into_iter().enumerate().map(once).collect_vec()).unwrap();
        assert_eq!(model.tasks(Part::ALL).len(), 2);
    }

    #[test]
    fn each_part_reveals_only_its_own_and_none_reveals_raw_activity() {
        let mut activities = fortnight();
        activities.push(opened("divorce", at(14, 0)));
        activities.last_mut().unwrap().service = None;
        let document =
            |minute| Activity { origin: Origin::Document, service: None, ..opened("merger", at(14, minute)) };
        activities.extend((1..4).map(document));
        let model = TaskModel::fit(&activities).unwrap();
        let stated = Stated { interests: vec!["opera".into()], ..Stated::default() };
        let sent = |parts: &[Part]| serde_json::to_string(&SharedProfile::of(&stated, Some(&model), parts)).unwrap();
        let marks = [
            (Part::Interests, "opera"),
            (Part::Tasks, "\"hotel\""),
            (Part::Services, "hotel-search"),
            (Part::Documents, "merger"),
        ];
        for ((part, _), (owner, mark)) in marks.into_iter().cartesian_product(marks) {
            assert_eq!(sent(&[part]).contains(mark), part == owner, "{part:?} and {mark}");
        }
        assert!(["secret", "divorce", "1970"].iter().all(|raw| !sent(Part::ALL).contains(raw)));
        assert_eq!(SharedProfile::of(&stated, Some(&model), Part::ALL).check(), Ok(()));
    }
}
