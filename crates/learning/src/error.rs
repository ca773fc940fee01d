//! Why a log cannot be learned from.

use crate::examples::{FEWEST_TO_JUDGE_BY, FEWEST_TO_LEARN_FROM};

/// The log is too thin for a model, or for a table that measures one.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum TooLittleData {
    #[error(
        "too little data: the log gives {earlier} choices to learn from and {later} later ones to judge by, where \
         {FEWEST_TO_LEARN_FROM} and {FEWEST_TO_JUDGE_BY} are needed; those of anonymous visitors do not count"
    )]
    Choices { earlier: usize, later: usize },
    #[error("too little data: no user has two picks in one run among the latest events")]
    Runs,
    #[error(
        "too little data: no two users have each done two tasks or chosen the same two services within a few hours"
    )]
    Missions,
}
