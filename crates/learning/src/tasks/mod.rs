//! Tasks, and which task tends to follow which.
