//! Models learned from use: questions, services, tasks and preferences.

pub mod preferences;
pub mod profile;
pub mod tasks;
