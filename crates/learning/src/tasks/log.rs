//! What the task model keeps of the event log, and cutting it into missions.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use signpost_catalog::{Event, Slot};
use signpost_language::embedding::Vector;

/// A longer pause ends a mission.
const MISSION_GAP_SECONDS: i64 = 6 * 3600;
/// Pairs grow with the square of a mission's length, so a longer run of activity counts as several missions.
const LONGEST_MISSION: usize = 40;
/// Only this many of the latest events teach, which bounds the time and memory that training takes.
const MOST_EVENTS: usize = 200_000;
/// Older events are dropped once this many have gathered.
const SLACK: usize = MOST_EVENTS / 4;

/// The goals and choices of all users, in any order.
#[derive(Default)]
pub struct TaskLog {
    users: Numbering,
    pub(super) texts: Numbering,
    /// The stored embeddings, by the number of their text.
    pub(super) vectors: FxHashMap<u32, Box<Vector>>,
    steps: Vec<Step>,
}

/// One event. Its user and its goal's text are known by their numbers.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub user: u32,
    pub time: i64,
    pub text: Option<u32>,
    pub service: Option<Slot>,
}

impl TaskLog {
    /// Adds an event, with the slot of its service and the stored embedding of its goal.
    pub fn push(&mut self, event: &Event, service: Option<Slot>, vector: Option<&[u8]>) {
        let Some(time) = event.time else { return };
        let text = event.goal.as_deref().map(|goal| self.texts.number(goal));
        self.vectors.extend(text.zip(vector.and_then(Vector::from_bytes).map(Box::new)));
        let user = self.users.number(&event.user);
        self.steps.push(Step { user, time: time.instant().as_second(), text, service });
        if self.steps.len() == MOST_EVENTS + SLACK {
            self.keep_latest(MOST_EVENTS);
        }
    }

    pub(super) fn keep_latest(&mut self, most: usize) {
        // Stable sorts keep the events of one second in the order that they were logged.
        self.steps.sort_by_key(|step| Reverse(step.time));
        self.steps.truncate(most);
        let used: FxHashSet<u32> = self.steps.iter().filter_map(|step| step.text).collect();
        self.texts.numbers.retain(|_, text| used.contains(text));
        self.vectors.retain(|text, _| used.contains(text));
    }

    /// Each user's steps in order of time, cut at pauses, with the earliest mission first. A choice that follows a goal
    /// with no service of its own is that goal's service.
    pub(super) fn missions(&self) -> Vec<Vec<Step>> {
        let steps = self.steps.iter().copied().sorted_by_key(|step| (step.user, step.time)).collect_vec();
        let runs = steps
            .chunk_by(|earlier, later| earlier.user == later.user && later.time - earlier.time <= MISSION_GAP_SECONDS);
        let answer = |goal: Step, choice: Step| match (goal.service, choice.text) {
            (None, None) => Ok(Step { service: choice.service, ..goal }),
            _ => Err((goal, choice)),
        };
        let missions = runs
            .flat_map(|run| run.chunks(LONGEST_MISSION))
            .map(|steps| steps.iter().copied().coalesce(answer).collect_vec());
        missions.sorted_by_key(|mission| mission[0].time).collect()
    }
}

/// Gives each distinct text a number, which is never used again for another.
#[derive(Clone, Default)]
pub(super) struct Numbering {
    pub numbers: FxHashMap<String, u32>,
    given: u32,
}

impl Numbering {
    pub fn number(&mut self, text: &str) -> u32 {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            self.given += 1;
            self.numbers.insert(text.to_owned(), self.given);
            self.given
        })
    }
}
