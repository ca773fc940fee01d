//! Rebuilds the word data in data/ from its public sources.
