//! The global preference: local preferences and their weights, learned together.

use std::collections::BTreeMap;

use itertools::Itertools;
use nalgebra::DVector;

use super::features::{Features, Group, PEAKS, Term, by_coverage};
use super::ordinal::{self, Belief};
use super::shapes::local_preference;
use super::{Best, Definitions, Kind, LocalPreference, Observed, Wish};

/// In log odds of a higher grade, how far a preference of full weight sets the best value above the worst.
const FULL_EFFECT: f64 = 4.0;
/// A learned effect smaller than this is noise.
const LEAST_EFFECT: f64 = 0.02;
/// The log Bayes factor by which grades must favour a sharp bend in a lone attribute before it is believed.
const BEND_EVIDENCE: f64 = 1.8;
/// The cosine from which learned preferences resemble a user type.
const RESEMBLANCE: f64 = 0.6;

/// What one user prefers.
#[derive(Clone, Debug, Default)]
pub struct Preferences {
    /// Heaviest first. The weights sum to one.
    pub locals: Vec<LocalPreference>,
    /// From 0 to 1, how strongly the evidence tells services apart.
    pub strength: f64,
}

impl Preferences {
    /// Learns from graded examples. A user type is where learning starts from, and what the user stated replaces
    /// what is learned about that attribute.
    pub fn learn(
        attributes: &[Observed],
        grades: &[u8],
        user_type: &[(&str, Wish)],
        stated: &BTreeMap<String, Wish>,
    ) -> Self {
        let typical = |observed: &Observed| user_type.iter().any(|(name, _)| *name == observed.attribute);
        let features = Features::of(by_coverage(attributes).sorted_by_key(|one| !typical(one)), grades.len());
        let (belief, bent) = fit(&features, grades, user_type);
        let learned = features.groups.iter().zip(bent).filter_map(|(group, bent)| {
            let effect = |value, position| {
                group.columns.clone().map(|at| belief.means[at] * features.terms[at].at(value, position)).sum()
            };
            local_preference(group, effect, bent)
        });
        let mut locals =
            learned.filter(|one| one.weight > LEAST_EFFECT && !stated.contains_key(&one.attribute)).collect_vec();
        let full = locals.iter().map(|local| local.weight).fold(FULL_EFFECT, f64::max);
        let wished = attributes.iter().filter_map(|one| stated.get(&one.attribute)?.on(&one.attribute, &one.scale));
        for mut local in wished.filter(|local| local.weight > 0.0) {
            local.weight *= full;
            locals.push(local);
        }
        let total: f64 = locals.iter().map(|local| local.weight).sum();
        locals.iter_mut().for_each(|local| local.weight /= total);
        locals.sort_by(|left, right| right.weight.total_cmp(&left.weight));
        Self { locals, strength: (total / FULL_EFFECT).clamp(0.0, 1.0) }
    }

    /// The weighted sum of a utility for each local preference, from 0 to 1.
    pub fn score(&self, utilities: impl IntoIterator<Item = f64>) -> f64 {
        self.locals.iter().zip(utilities).map(|(local, utility)| local.weight * utility).sum()
    }

    /// The known values that count most in a service's favour, in words. `values` has one for each local preference.
    pub fn merits(&self, values: impl IntoIterator<Item = Option<f64>>) -> impl Iterator<Item = String> {
        let gains = self.locals.iter().zip(values).filter_map(|(local, value)| {
            Some((local, value?, local.weight * (local.utility(value) - local.utility(None))))
        });
        let gains = gains.filter(|(.., gain)| *gain > 0.0).sorted_by(|left, right| right.2.total_cmp(&left.2));
        gains.map(|(local, value, _)| match (local.scale.kind, local.best) {
            (Kind::Flag, _) | (_, Best::Values) => format!("{} is {}", local.attribute, local.scale.show(value)),
            _ => format!("{} ({})", local.describe(), local.scale.show(value)),
        })
    }

    /// The operator's user type that these preferences resemble most, if any.
    pub fn closest_type<'a>(&self, definitions: &'a Definitions) -> Option<&'a str> {
        let length = |weights: &mut dyn Iterator<Item = f64>| weights.map(|weight| weight * weight).sum::<f64>().sqrt();
        let own_length = length(&mut self.locals.iter().map(|local| local.weight));
        let cosine = |name: &'a String| {
            let wishes = definitions.user_type(name)?;
            let agreement = |(attribute, wish): &(&str, Wish)| {
                let own = self.locals.iter().find(|local| local.attribute == *attribute)?;
                Some(own.weight * wish.weight * own.correlation(&wish.on(attribute, &own.scale)?))
            };
            let product: f64 = wishes.iter().filter_map(agreement).sum();
            Some((name.as_str(), product / own_length / length(&mut wishes.iter().map(|(_, wish)| wish.weight))))
        };
        let similar = definitions.user_types.keys().filter_map(cosine).filter(|(_, cosine)| *cosine >= RESEMBLANCE);
        similar.max_by(|left, right| left.1.total_cmp(&right.1)).map(|(name, _)| name)
    }
}

/// The coefficients, and whether each attribute bends. One that clearly does is fitted again with a wide prior.
fn fit(features: &Features, grades: &[u8], user_type: &[(&str, Wish)]) -> (Belief, Vec<bool>) {
    let mut prior = Belief { means: DVector::zeros(features.terms.len()), variances: features.prior_variances.clone() };
    for (group, (name, wish)) in features.groups.iter().cartesian_product(user_type) {
        if group.observed.attribute == *name {
            group.columns.clone().for_each(|at| prior.means[at] += expected(wish, features.terms[at], group));
        }
    }
    let straight = ordinal::fit(&features.matrix, grades, &prior);
    // The more attributes could bend, the likelier that one seems to by chance.
    let bendable = features.terms.iter().filter(|term| matches!(term, Term::Bend { .. })).count() / PEAKS.len();
    let enough = BEND_EVIDENCE + (bendable as f64).ln();
    let mut bent = vec![false; features.groups.len()];
    for (group, bent) in features.groups.iter().zip(&mut bent) {
        let bends = group.columns.clone().filter(|at| matches!(features.terms[*at], Term::Bend { .. }));
        *bent = bends.clone().any(|at| prior.means[at] != 0.0);
        let likeliest = bends.map(|at| (at, bend_evidence(&prior, &straight, at))).max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((at, _)) = likeliest.filter(|(_, evidence)| *evidence > enough) {
            (prior.variances[at], *bent) = (FULL_EFFECT.powi(2), true);
        }
    }
    let is_widened = prior.variances != features.prior_variances;
    (if is_widened { ordinal::fit(&features.matrix, grades, &prior) } else { straight }, bent)
}

/// The coefficient that a wish leads one to expect of a term.
fn expected(wish: &Wish, term: Term, group: &Group) -> f64 {
    let sign = match (wish.best, term) {
        (Best::Higher, Term::Trend) | (Best::Middle, Term::Bend { peak: 0.5 }) => 1.0,
        (Best::Lower, Term::Trend) | (Best::Extremes, Term::Bend { peak: 0.5 }) => -1.0,
        (Best::Values, Term::Class(class)) => {
            f64::from(wish.values.iter().any(|name| group.observed.scale.class(name) == Some(class)))
        }
        _ => 0.0,
    };
    sign * wish.weight * FULL_EFFECT
}

/// The log Bayes factor of a wide prior for one coefficient against the narrow one that it was fitted with.
fn bend_evidence(prior: &Belief, fitted: &Belief, at: usize) -> f64 {
    let precision = fitted.variances[at].recip() - prior.variances[at].recip();
    let pull = (fitted.means[at] - prior.means[at]) / fitted.variances[at];
    let evidence =
        |variance: f64| (pull * pull / (precision + variance.recip()) - (precision * variance).ln_1p()) / 2.0;
    evidence(FULL_EFFECT.powi(2)) - evidence(prior.variances[at])
}
