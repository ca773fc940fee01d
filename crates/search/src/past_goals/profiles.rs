//! What each service is chosen for, as the mean vector and the term counts of its goals.

use rustc_hash::FxHashMap;
use signpost_catalog::Slot;
use signpost_language::embedding::{DIMENSIONS, Vector};

// These weights are in nats.

/// For the logarithm of the number of users.
const POPULARITY: f32 = 0.6;
/// For how much nearer a goal is to a service's past goals than to its text.
const MEANING: f32 = 18.0;
/// For how much likelier a goal's terms are among a service's past goals than among all (naive Bayes).
const WORDS: f32 = 1.6;

/// With this many goals, a service's mean vector is trusted by half, and so are its term counts.
const GOALS_FOR_MEANING: f32 = 5.0;
const GOALS_FOR_WORDS: f32 = 100.0;

#[derive(Default)]
pub struct Profiles {
    services: FxHashMap<Slot, Profile>,
    terms: FxHashMap<u64, TermCounts>,
    goals: u32,
}

#[derive(Default)]
struct Profile {
    users: u32,
    goals: u32,
    meaning: Option<Box<Meaning>>,
}

struct Meaning {
    sum: [f32; DIMENSIONS],
    direction: Vector,
}

#[derive(Default)]
struct TermCounts {
    goals: u32,
    by_service: FxHashMap<Slot, u32>,
}

/// The evidence for a service that this many users have chosen, whatever their goals.
pub fn popularity(users: u32) -> f32 {
    POPULARITY * (users as f32).ln_1p()
}

impl Profiles {
    pub fn add_user(&mut self, slot: Slot) {
        self.services.entry(slot).or_default().users += 1;
    }

    pub fn add_goal(&mut self, slot: Slot, terms: &[u64], vector: &Vector) {
        let profile = self.services.entry(slot).or_default();
        let mut sum = profile.meaning.as_ref().map_or([0.0; DIMENSIONS], |meaning| meaning.sum);
        sum.iter_mut().zip(vector.values()).for_each(|(sum, value)| *sum += value);
        profile.meaning = Some(Box::new(Meaning { sum, direction: Vector::from_values(&sum) }));
        profile.goals += 1;
        self.goals += 1;
        for term in terms {
            let counts = self.terms.entry(*term).or_default();
            counts.goals += 1;
            *counts.by_service.entry(slot).or_default() += 1;
        }
    }

    /// How many users have chosen a service.
    pub fn users(&self, slot: Slot) -> u32 {
        self.services.get(&slot).map_or(0, |profile| profile.users)
    }

    /// A function from a service and the vector of its text to the evidence that this goal is like its past ones.
    pub fn likeness(&self, terms: &[u64], goal: &Vector) -> impl Fn(Slot, Option<&Vector>) -> f32 {
        let known: Vec<&TermCounts> = terms.iter().filter_map(|term| self.terms.get(term)).collect();
        move |slot, text| {
            let Some(Profile { goals, meaning: Some(meaning), .. }) = self.services.get(&slot) else { return 0.0 };
            let goals = *goals as f32;
            let nearer = text.map_or(0.0, |text| goal.similarity(&meaning.direction) - goal.similarity(text));
            let lift = |counts: &&TermCounts| {
                let expected = GOALS_FOR_WORDS * counts.goals as f32 / self.goals as f32;
                counts.by_service.get(&slot).map_or(0.0, |count| (*count as f32 / expected).ln_1p())
            };
            let likelier = known.iter().map(lift).sum::<f32>() - known.len() as f32 * (goals / GOALS_FOR_WORDS).ln_1p();
            MEANING * nearer * goals / (goals + GOALS_FOR_MEANING)
                + WORDS * likelier / (known.len() as f32 + 1.0).sqrt()
        }
    }
}
