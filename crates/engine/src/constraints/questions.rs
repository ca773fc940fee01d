//! The questions that a goal's constraints have already answered.

use signpost_language::goal::{Constraint, Goal, Kind};
use signpost_language::places::{self, Place};
use signpost_language::{lexicon, words};

/// Topics at the two ends of the price scale.
const CHEAP: &[&str] = &["budget", "cheap", "economy", "affordable"];
const COSTLY: &[&str] = &["luxury", "premium", "upscale"];
/// A label of up to this many letters, such as "SMS", is also the code of some airport or state.
const LONGEST_CODE: usize = 3;

/// The answer that the goal has already given to "Do you prefer `label`?", if it has given one.
pub fn settles(goal: &Goal, label: &str) -> Option<bool> {
    goal.constraints.iter().find_map(|constraint| answer(constraint, label))
}

fn answer(constraint: &Constraint, label: &str) -> Option<bool> {
    if let Some(place) = constraint.place() {
        return about_place(place, label);
    }
    let term = constraint.term()?;
    let (stems, named) = (words::terms(label), words::terms(term));
    if constraint.kind == Kind::Exclusion {
        return (!named.is_empty() && named.iter().all(|stem| stems.contains(stem))).then_some(false);
    }
    let opposite = match term {
        "cheap" | "free" => COSTLY,
        "luxury" => CHEAP,
        _ => &[],
    };
    // "Cheap" rules out luxury hotels, but it says yes only to a topic that is nothing more than the quality.
    let is_opposite = words::split(label).iter().any(|word| opposite.contains(&word.as_str()));
    (is_opposite || stems == named).then_some(!is_opposite)
}

fn about_place(wanted: &Place, label: &str) -> Option<bool> {
    let key = places::key(label);
    let is_ordinary_word = lexicon::is_ordinary_word(&key) || key.len() <= LONGEST_CODE;
    let topic = places::find(label).into_iter().next().filter(|_| !is_ordinary_word && wanted.country.is_some())?;
    // A place inside the one named is still worth asking about.
    if topic.contains(wanted) { Some(true) } else { (!wanted.contains(&topic)).then_some(false) }
}
