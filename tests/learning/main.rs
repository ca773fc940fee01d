//! Learning from use, through the binary: events, suggestions, habits in dialogs, training, erasure and `eval`.

mod eval;
mod events;
mod habits;
mod suggestions;
mod town;
mod training;
mod users;
