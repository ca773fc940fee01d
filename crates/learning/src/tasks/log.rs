//! What the task model keeps of the event log, and cutting it into missions.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::{Event, Slot};
use signpost_language::embedding::Vector;

/// A longer pause ends a mission.
const MISSION_GAP_SECONDS: i64 = 6 * 3600;
/// Pairs grow with the square of a mission's length, so a longer run of activity counts as several missions.
const LONGEST_MISSION: usize = 40;

/// The goals and choices of all users, in any order.
#[derive(Default)]
pub struct TaskLog {
    users: FxHashMap<String, u32>,
    /// Each distinct goal text's position in `vectors`.
    pub(super) texts: FxHashMap<String, u32>,
    pub(super) vectors: Vec<Option<Vector>>,
    steps: Vec<Step>,
}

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
        let text = event.goal.as_deref().map(|goal| number(&mut self.texts, goal));
        if self.vectors.len() < self.texts.len() {
            self.vectors.push(vector.and_then(Vector::from_bytes));
        }
        self.steps.push(Step {
            user: number(&mut self.users, &event.user),
            time: time.instant().as_second(),
            text,
            service,
        });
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

/// The number of a text, which is new if the text is.
pub(super) fn number(numbers: &mut FxHashMap<String, u32>, text: &str) -> u32 {
    numbers.get(text).copied().unwrap_or_else(|| {
        let next = numbers.len() as u32;
        numbers.insert(text.to_owned(), next);
        next
    })
}
