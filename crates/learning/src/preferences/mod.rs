//! Preferences learned from a few grades, after Gurský, Horváth, Novotný, Vaneková and Vojtáš, "UPRE: User preference
//! based search system".
//!
//! A [`LocalPreference`] turns one attribute's value into a utility from 0 to 1. [`Preferences`] joins the utilities
//! by a weighted sum and [`Rules`] by thresholds. Both are monotone, which lets [`top_k`] stop early.

mod computed;
mod definitions;
mod features;
mod local;
mod model;
mod ordinal;
mod rules;
mod sample;
mod scale;
mod shapes;
mod table;
pub mod top_k;

pub use definitions::Definitions;
pub use features::Observed;
pub use local::{Best, LocalPreference, Wish};
pub use model::Preferences;
pub use rules::{GRADES, Rules, grade_name};
pub use sample::sample;
pub use scale::{Kind, Scale};
pub use table::{Column, Order, Stretch, Table};

#[cfg(test)]
mod tests;
