//! Words, goal parsing, the concept graph and embeddings.
