//! What a goal's constraints do to results.
