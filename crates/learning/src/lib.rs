//! Models learned from use: questions, services, tasks and preferences.
