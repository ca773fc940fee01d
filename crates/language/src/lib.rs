//! Words, goal parsing, the concept graph and embeddings.

pub mod embedding;
pub mod words;
