//! The belief over services and the choice of questions.
//!
//! Search gives a [`Prior`]. With the [`Answers`] so far it makes a [`Belief`], which orders the results and picks the
//! questions that best split what is left. Everything here takes values and returns values.

mod answers;
mod belief;
mod choosing;
mod message;
mod naming;
mod person;
mod prior;
mod question;
mod shortlist;
#[cfg(test)]
mod tests;

pub use answers::{Answers, Reply};
pub use belief::Belief;
pub use choosing::{Asking, MOST_QUESTIONS, Necessary, Strategy};
pub use message::{Message, Move, Screen};
pub use naming::{Named, named_topics};
pub use person::Person;
pub use prior::{Candidate, Prior};
pub use question::Question;
