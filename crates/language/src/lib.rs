//! Words, goal parsing, the concept graph and embeddings.

pub mod concepts;
pub mod embedding;
pub mod goal;
pub mod lexicon;
pub mod places;
pub mod table;
pub mod words;
