//! Turns attribute values into the features that grades are regressed on.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::local::tent;
use super::scale::Line;
use super::{Kind, Scale};

/// Where on a scale the best or worst middle value may lie.
pub(super) const PEAKS: [f64; 3] = [0.25, 0.5, 0.75];

/// Attributes beyond this many, those that the fewest examples have, are left out.
const MOST_ATTRIBUTES: usize = 32;
const CLASSES_PER_CATEGORY: usize = 12;
/// Standard deviations of the priors, in log odds of a higher grade. A trend's is per standard deviation of the
/// attribute. Bends are held close to zero, so that ten grades give straight lines unless they clearly say otherwise.
const TREND_PRIOR: f64 = 1.2;
const BEND_PRIOR: f64 = 0.4;
const CLASS_PRIOR: f64 = 1.5;
/// Keeps an attribute that hardly ever varies from counting for very much when it does.
const LEAST_SPREAD: f64 = 0.15;

/// One attribute of some example services.
#[derive(Clone)]
pub struct Observed {
    pub attribute: String,
    pub scale: Arc<Scale>,
    /// A value for each example.
    pub values: Vec<Option<f64>>,
}

/// One way in which an attribute can move the grade.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Term {
    Trend,
    Bend { peak: f64 },
    Class(f64),
}

impl Term {
    pub fn at(self, value: f64, position: f64) -> f64 {
        match self {
            Self::Trend => position,
            Self::Bend { peak } => tent(position, peak),
            Self::Class(class) => f64::from(value == class),
        }
    }
}

/// The features that come from one attribute.
pub(super) struct Group<'a> {
    pub observed: &'a Observed,
    pub positions: Line,
    pub columns: Range<usize>,
}

/// A row for each example and a column for each term.
pub(super) struct Features<'a> {
    pub groups: Vec<Group<'a>>,
    pub terms: Vec<Term>,
    /// Measured from the catalog's mean, which makes a missing value zero.
    pub matrix: DMatrix<f64>,
    pub prior_variances: DVector<f64>,
}

impl<'a> Features<'a> {
    /// Uses the first attributes in the order given.
    pub fn of(attributes: impl IntoIterator<Item = &'a Observed>, examples: usize) -> Self {
        let (mut groups, mut terms, mut cells, mut variances) = (vec![], vec![], vec![], vec![]);
        for observed in attributes.into_iter().filter(|one| one.scale.marks.len() > 1).take(MOST_ATTRIBUTES) {
            let (scale, first) = (&observed.scale, terms.len());
            let positions = scale.positions();
            for term in terms_of(observed) {
                let feature = |value| term.at(value, positions.at(value));
                let mean = scale.mean(feature);
                cells.extend(observed.values.iter().map(|value| value.map_or(0.0, |value| feature(value) - mean)));
                let deviation = match term {
                    Term::Trend => {
                        TREND_PRIOR / scale.mean(|value| (feature(value) - mean).powi(2)).sqrt().max(LEAST_SPREAD)
                    }
                    Term::Bend { .. } => BEND_PRIOR,
                    Term::Class(_) => CLASS_PRIOR,
                };
                variances.push(deviation.powi(2));
                terms.push(term);
            }
            groups.push(Group { observed, positions, columns: first..terms.len() });
        }
        let matrix = DMatrix::from_vec(examples, terms.len(), cells);
        Self { groups, terms, matrix, prior_variances: DVector::from_vec(variances) }
    }
}

/// Attributes in falling order of how many examples have them.
pub(super) fn by_coverage(attributes: &[Observed]) -> impl Iterator<Item = &Observed> {
    attributes.iter().sorted_by_cached_key(|observed| observed.values.iter().filter(|value| value.is_none()).count())
}

fn terms_of(observed: &Observed) -> Vec<Term> {
    let marks = &observed.scale.marks;
    if observed.scale.kind != Kind::Category {
        let bends = PEAKS.into_iter().filter(|_| marks.len() > 2).map(|peak| Term::Bend { peak });
        return [Term::Trend].into_iter().chain(bends).collect();
    }
    // Counting every class once more fills spare places with unseen ones, which a user type may ask for.
    let classes =
        observed.values.iter().flatten().chain(marks.iter().map(|mark| &mark.value)).map(|class| *class as usize);
    let commonest = classes.sorted().dedup_with_count().sorted_by_key(|(count, _)| std::cmp::Reverse(*count));
    commonest.take(CLASSES_PER_CATEGORY).map(|(_, class)| Term::Class(class as f64)).collect()
}
