//! Mining websites: their menus become topics, and their forms become the details that a step needs.

mod boilerplate;
mod concept;
mod controls;
mod forms;
mod hints;
mod menu;
mod merging;
mod outline;
mod page;
mod site;
mod tree;

pub(crate) use concept::related_wordings;
pub use merging::merge;
pub use page::{Page, PageError};
pub use site::{Item, Site};

/// A label without case, spaces or punctuation, by which repeats on one site are known.
fn plain(label: &str) -> String {
    label.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests;
