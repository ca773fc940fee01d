//! Preferences over service attributes, learned from a few grades.
