//! The keyword index, vectors and their fusion.
//!
//! An [`Interpreter`] turns a goal into a [`Query`], and an [`Index`] turns that into a [`Ranking`]. Scores are natural
//! logarithms of likelihood, so other evidence about a service is simply added.

mod exclusions;
mod expansion;
mod explanation;
mod fit;
mod index;
mod interpreter;
mod keywords;
mod meaning;
mod names;
mod passages;
mod past_goals;
mod query;
mod ranking;
mod saved;
mod scorer;
mod spelling;
mod threads;
mod vectors;

pub use fit::Match;
pub use index::{Index, IndexError};
pub use interpreter::Interpreter;
pub use passages::passages;
pub use past_goals::{Choice, PastGoals};
pub use query::Query;
pub use ranking::{Candidate, Ranking};
pub use saved::{read_part, write_part};
pub use spelling::Correction;
