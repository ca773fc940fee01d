//! Who may see what, and the set of services that one request can reach.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Service, Slot};

/// The groups that a caller belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Groups {
    /// An operator, who sees every service.
    All,
    Only(Vec<String>),
}

impl Default for Groups {
    fn default() -> Self {
        Self::Only(Vec::new())
    }
}

impl Groups {
    /// Whether the caller may learn that the service exists.
    pub fn admit(&self, service: &Service) -> bool {
        self.are_among(&service.groups)
    }

    /// An audience of no groups is everyone.
    pub(crate) fn are_among(&self, audience: &[String]) -> bool {
        match self {
            Self::All => true,
            Self::Only(held) => audience.is_empty() || audience.iter().any(|group| held.contains(group)),
        }
    }
}

/// The slots that one request can reach: never a deleted service, one hidden from the caller or one filtered out.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    bits: Arc<[u64]>,
}

impl Scope {
    pub(crate) fn new(bits: &[u64]) -> Self {
        Self { bits: bits.into() }
    }

    /// Whether the request can reach this slot.
    #[inline]
    pub fn allows(&self, slot: Slot) -> bool {
        self.bits.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    /// The slots within reach, in order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        ones(self.bits.iter().copied()).map(|position| position as Slot)
    }

    /// How many services are within reach.
    pub fn count(&self) -> usize {
        self.bits.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// The positions of the bits that are set.
pub(crate) fn ones(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(number, word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|rest| *rest != 0).map(move |rest| number * 64 + rest.trailing_zeros() as usize)
    })
}
