//! The parts of a service that are indexed, and how much a word counts in each.

/// A part of a service's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Name,
    /// Categories, tags and provider.
    Labels,
    Description,
    OperationNames,
    OperationDescriptions,
    Parameters,
}

/// BM25's `k1`: the weighted count at which a word has half of its full effect.
const HALF_EFFECT: f32 = 2.0;

impl Field {
    /// Every field, from the most telling down.
    pub const ALL: [Self; 6] = [
        Self::Name,
        Self::Labels,
        Self::Description,
        Self::OperationNames,
        Self::OperationDescriptions,
        Self::Parameters,
    ];

    /// What a person would call it.
    pub fn caption(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Labels => "categories or tags",
            Self::Description => "description",
            Self::OperationNames | Self::OperationDescriptions => "operations",
            Self::Parameters => "inputs or outputs",
        }
    }

    /// What one use of a word counts, in a field of `length` words (BM25F).
    ///
    /// Lengths are compared with constants where BM25 has the catalog's averages. A service's counts then do not
    /// depend on its neighbours, so an edited index ranks exactly as a rebuilt one does.
    pub(super) fn weight(self, length: usize) -> f32 {
        let (weight, length_effect, usual_length) = match self {
            Self::Name => (3.0, 0.7, 3.0),
            Self::Labels => (1.0, 0.3, 5.0),
            Self::Description => (1.0, 0.4, 40.0),
            Self::OperationNames => (1.5, 0.6, 10.0),
            Self::OperationDescriptions => (0.5, 0.7, 40.0),
            Self::Parameters => (0.2, 0.7, 40.0),
        };
        weight / (1.0 - length_effect + length_effect * length as f32 / usual_length)
    }

    /// How many uses of a word in one text count. Repeating a word beyond this buys nothing.
    pub(super) fn uses_counted(self) -> u32 {
        match self {
            Self::Name | Self::Labels | Self::OperationNames => 1,
            Self::Description | Self::OperationDescriptions | Self::Parameters => 3,
        }
    }
}

/// A word's effect, from 0 to 1, given its weighted count.
pub(super) fn saturate(count: f32) -> f32 {
    count / (count + HALF_EFFECT)
}
