//! A trained ranker, bound to its features by name.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::blend::Blend;
use super::{Lists, Metric, adarank};

/// The name of the feature that holds the learned blend of the others.
const BLEND: &str = "blend";

/// A weighted sum of named features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranker {
    weights: Vec<Weight>,
    blend: Option<Blend>,
}

/// How much one feature counts. A negative weight means that less is better.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Weight {
    #[schema(example = "vertex_passes")]
    pub feature: String,
    pub weight: f32,
}

/// A ranker needs a feature that is not on offer.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the model uses the feature {0:?}, which this version does not compute")]
pub struct UnknownFeature(pub String);

impl Ranker {
    /// A ranker with given weights.
    pub fn fixed<'a>(weights: impl IntoIterator<Item = (&'a str, f32)>) -> Self {
        let named = |(feature, weight): (&str, f32)| Weight { feature: feature.to_owned(), weight };
        Self { weights: weights.into_iter().filter(|(_, weight)| *weight != 0.0).map(named).collect(), blend: None }
    }

    /// Trains AdaRank on the features as they are.
    pub fn adarank(lists: &Lists, metric: Metric) -> Self {
        Self::boost(lists, metric, None)
    }

    /// Trains a blend of the features, none of which may be negative, and then AdaRank on the features and the blend.
    pub fn adarank_with_blend(lists: &Lists, metric: Metric) -> Self {
        Self::boost(lists, metric, Some(Blend::train(lists)))
    }

    fn boost(lists: &Lists, metric: Metric, blend: Option<Blend>) -> Self {
        let given = (0..lists.features().len()).map(|feature| lists.column(feature));
        let columns: Vec<_> = given.chain(blend.iter().map(|blend| blend.scores(lists))).collect();
        let names = lists.features().iter().map(String::as_str).chain([BLEND]);
        Self { blend, ..Self::fixed(names.zip(adarank::train(lists, &columns, metric))) }
    }

    /// The features that count, with their weights.
    pub fn weights(&self) -> &[Weight] {
        &self.weights
    }

    /// Refuses a set of features that lacks one this ranker uses. Their order, and any extra ones, do not matter.
    pub fn check(&self, features: &[String]) -> Result<(), UnknownFeature> {
        let weighted = self.weights.iter().map(|weight| weight.feature.as_str()).filter(|name| *name != BLEND);
        let mut used = weighted.chain(self.blend.iter().flat_map(Blend::features));
        match used.find(|name| !features.iter().any(|feature| feature == name)) {
            Some(name) => Err(UnknownFeature(name.to_owned())),
            None => Ok(()),
        }
    }

    /// A score for each row; higher is better. A feature that the lists lack counts for nothing.
    pub fn scores(&self, lists: &Lists) -> Vec<f32> {
        let mut scores = vec![0.0; lists.row_count()];
        for Weight { feature, weight } in &self.weights {
            let values = match &self.blend {
                Some(blend) if feature == BLEND => blend.scores(lists),
                _ => lists.position(feature).map(|column| lists.column(column)).unwrap_or_default(),
            };
            scores.iter_mut().zip(values).for_each(|(score, value)| *score += weight * value);
        }
        scores
    }

    /// The blend's natural-log odds for each row, if there is a blend. Unlike scores, they are on a known scale.
    pub(crate) fn log_odds(&self, lists: &Lists) -> Option<Vec<f32>> {
        Some(self.blend.as_ref()?.scores(lists))
    }

    /// How well it orders the lists.
    pub fn measure(&self, lists: &Lists, metric: Metric) -> f64 {
        metric.mean(lists, &self.scores(lists))
    }
}
