//! The topic graph, its miners, merging and curation.
