//! The belief over services and the choice of questions.

mod question;

pub use question::Question;
