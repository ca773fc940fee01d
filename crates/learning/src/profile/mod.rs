//! A profile that the user keeps, after Guo, Chen, Wu and Wang, "Personalization as a Service" (2009).
//!
//! [`Activity`] and the [`TaskModel`] fitted to it stay on the user's machine. Only a [`SharedProfile`] or a
//! [`CurrentTask`] made from it ever reaches a server.

mod activity;
pub mod hmm;
mod limits;
mod model;
mod shared;

pub use activity::{Activity, Origin, ServiceName, keywords};
pub use model::{MOST_ACTIVITIES, TaskModel};
pub use shared::{CurrentTask, DEFAULT_ALPHA, Feedback, Part, SharedProfile, Stated, Task, UsedService};
