//! Limits on the text that every use case takes.

use signpost_catalog::Context;

use crate::{Error, Result};

/// The longest goal or free-text answer, in characters.
pub const GOAL_CHARACTERS: usize = 8_000;

/// The longest name of a user, group, key or other thing that callers name, in characters.
pub(crate) const NAME_CHARACTERS: usize = 256;

/// The log target of goals, which is off unless the operator sets `log.goals`.
pub const GOAL_LOG: &str = "goal";

/// Refuses a goal that is blank or too long. Every goal passes here, so this is also where one is logged.
pub(crate) fn check_goal(goal: &str) -> Result<()> {
    tracing::info!(target: GOAL_LOG, goal = &goal[..goal.floor_char_boundary(GOAL_CHARACTERS)], "received a goal");
    check_text("goal", goal, GOAL_CHARACTERS)
}

/// Refuses a name that is blank, too long or holds control characters. `field` says which name it is.
pub(crate) fn check_name(field: &str, name: &str) -> Result<()> {
    if name.chars().any(char::is_control) {
        return Err(Error::Invalid(format!("`{field}` holds a control character")));
    }
    check_text(field, name, NAME_CHARACTERS)
}

/// Refuses text that is blank or longer than `most` characters.
pub fn check_text(field: &str, text: &str, most: usize) -> Result<()> {
    match text.chars().count() {
        _ if text.trim().is_empty() => Err(Error::Invalid(format!("`{field}` is empty"))),
        length if length > most => {
            Err(Error::Invalid(format!("`{field}` has {length} characters; the limit is {most}")))
        }
        _ => Ok(()),
    }
}

/// Refuses coordinates that are off the globe, and overlong names.
pub(crate) fn check_context(context: &Context) -> Result<()> {
    for (field, value, bound) in [("latitude", context.latitude, 90.0), ("longitude", context.longitude, 180.0)] {
        if value.is_some_and(|value| value.abs() > bound) {
            return Err(Error::Invalid(format!("`context.{field}` must lie between -{bound} and {bound}")));
        }
    }
    let names = [&context.country, &context.province, &context.city, &context.place, &context.device];
    match names.into_iter().flatten().any(|name| name.chars().count() > NAME_CHARACTERS) {
        true => Err(Error::Invalid(format!("a name in `context` is over the limit of {NAME_CHARACTERS} characters"))),
        false => Ok(()),
    }
}

/// A requested count, or its default. Refuses zero and anything over `most`.
pub fn count(field: &str, asked: Option<usize>, default: usize, most: usize) -> Result<usize> {
    match asked.unwrap_or(default) {
        count if (1..=most).contains(&count) => Ok(count),
        count => Err(Error::Invalid(format!("`{field}` is {count}; it must be from 1 to {most}"))),
    }
}
