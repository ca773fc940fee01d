//! What a server accepts as a profile or a task.

use std::collections::BTreeMap;

use super::shared::{MOST_WORDS, TASK_SERVICES, UsedService};
use super::{CurrentTask, SharedProfile};

const MOST_TASKS: usize = 32;
const MOST_INTERESTS: usize = 100;
const MOST_SERVICES: usize = 500;
const MOST_FEEDBACK: usize = MOST_SERVICES - TASK_SERVICES;
const WORD_CHARACTERS: usize = 100;
const NAME_CHARACTERS: usize = 1_000;

/// Why a profile or a task is refused.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ProfileError {
    #[error("`{field}` has {count} entries; the limit is {most}")]
    TooMany { field: &'static str, count: usize, most: usize },
    #[error("an entry of `{field}` must have from 1 to {most} characters")]
    Length { field: &'static str, most: usize },
    #[error("`{field}` holds {value}; it must be from {least} to 1")]
    Range { field: &'static str, value: f64, least: f64 },
}

impl SharedProfile {
    /// Refuses a profile that is oversized or holds a number out of range.
    pub fn check(&self) -> Result<(), ProfileError> {
        check_range("alpha", self.alpha, 0.0)?;
        check_texts("interests", self.interests.iter(), MOST_INTERESTS, WORD_CHARACTERS)?;
        check_texts("feedback", self.feedback.iter().map(|feedback| &feedback.id), MOST_FEEDBACK, NAME_CHARACTERS)?;
        check_count("tasks", self.tasks.len(), MOST_TASKS)?;
        self.tasks.iter().try_for_each(|task| {
            check_texts("label", [&task.label].into_iter().filter(|label| !label.is_empty()), 1, NAME_CHARACTERS)?;
            check_range("share", [task.share], 0.0)?;
            check_contents(&task.words, &task.services, TASK_SERVICES)
        })
    }
}

impl CurrentTask {
    /// Refuses a task that is oversized or holds a number out of range.
    pub fn check(&self) -> Result<(), ProfileError> {
        check_range("alpha", self.alpha, 0.0)?;
        check_contents(&self.words, &self.services, MOST_SERVICES)
    }
}

fn check_contents(words: &BTreeMap<String, f64>, services: &[UsedService], most: usize) -> Result<(), ProfileError> {
    check_texts("words", words.keys(), MOST_WORDS, WORD_CHARACTERS)?;
    check_range("words", words.values().copied(), 0.0)?;
    check_texts("services", services.iter().map(|service| &service.id), most, NAME_CHARACTERS)?;
    check_texts("services", services.iter().flat_map(|service| &service.name), most, NAME_CHARACTERS)?;
    check_range("services", services.iter().map(|service| service.weight), -1.0)
}

fn check_count(field: &'static str, count: usize, most: usize) -> Result<(), ProfileError> {
    if count > most { Err(ProfileError::TooMany { field, count, most }) } else { Ok(()) }
}

fn check_texts<'a>(
    field: &'static str,
    mut texts: impl Iterator<Item = &'a String> + Clone,
    most: usize,
    characters: usize,
) -> Result<(), ProfileError> {
    check_count(field, texts.clone().count(), most)?;
    match texts.all(|text| (1..=characters).contains(&text.chars().count())) {
        true => Ok(()),
        false => Err(ProfileError::Length { field, most: characters }),
    }
}

fn check_range(field: &'static str, values: impl IntoIterator<Item = f64>, least: f64) -> Result<(), ProfileError> {
    let stray = values.into_iter().find(|value| !(least..=1.0).contains(value));
    stray.map_or(Ok(()), |value| Err(ProfileError::Range { field, value, least }))
}
