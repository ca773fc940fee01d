//! Measures of an order. Tied rows score the mean over all their orders, so position in the input never counts.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::Deserialize;

use super::Lists;

/// Up to this many wanted rows in a list, scanning for each is quicker than sorting.
const FEW_WANTED: usize = 16;

/// A measure of one list's order, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Metric {
    /// The share of the first k rows that are wanted.
    Precision(usize),
    /// The share of the wanted rows that are among the first k.
    Recall(usize),
    /// Normalised discounted cumulative gain over the first k rows.
    Ndcg(usize),
    /// Mean average precision. With one wanted row a list, it is the mean reciprocal rank.
    Map,
}

impl Metric {
    /// The mean over the lists, given a score for each row.
    pub fn mean(self, lists: &Lists, scores: &[f32]) -> f64 {
        self.each(lists, scores).iter().sum::<f64>() / lists.len().max(1) as f64
    }

    /// The measure of each list.
    pub(crate) fn each(self, lists: &Lists, scores: &[f32]) -> Vec<f64> {
        Judge::new(self, lists).measure(scores)
    }

    /// What a wanted row earns with `above` rows before it, of which `wanted_above` are wanted.
    fn credit(self, above: usize, wanted_above: f64) -> f64 {
        match self {
            Self::Precision(k) | Self::Recall(k) | Self::Ndcg(k) if above >= k => 0.0,
            Self::Precision(_) | Self::Recall(_) => 1.0,
            Self::Ndcg(_) => 1.0 / (above as f64 + 2.0).log2(),
            Self::Map => (wanted_above + 1.0) / (above as f64 + 1.0),
        }
    }

    fn gain(self, grade: u8) -> f64 {
        if matches!(self, Self::Ndcg(_)) { f64::from(grade).exp2() - 1.0 } else { 1.0 }
    }

    /// What a list's credit is divided by.
    fn full_marks(self, grades: &[u8]) -> f64 {
        let mut wanted: Vec<u8> = grades.iter().copied().filter(|grade| *grade > 0).collect();
        wanted.sort_unstable_by(|left, right| right.cmp(left));
        match self {
            Self::Precision(k) => k as f64,
            Self::Recall(_) | Self::Map => wanted.len() as f64,
            Self::Ndcg(_) => {
                wanted.iter().enumerate().map(|(at, &grade)| self.gain(grade) * self.credit(at, 0.0)).sum()
            }
        }
    }
}

/// Measures many orders of the same lists.
pub(super) struct Judge<'a> {
    metric: Metric,
    lists: &'a Lists,
    wanted: Vec<Wanted>,
}

struct Wanted {
    list: usize,
    span: Range<usize>,
    row: usize,
    worth: f64,
}

impl<'a> Judge<'a> {
    pub fn new(metric: Metric, lists: &'a Lists) -> Self {
        let (grades, mut wanted) = (lists.grades(), Vec::new());
        for (list, span) in lists.spans().enumerate() {
            let full_marks = metric.full_marks(&grades[span.clone()]);
            for row in span.clone().filter(|row| grades[*row] > 0) {
                wanted.push(Wanted { list, span: span.clone(), row, worth: metric.gain(grades[row]) / full_marks });
            }
        }
        Self { metric, lists, wanted }
    }

    pub fn measure(&self, scores: &[f32]) -> Vec<f64> {
        let mut measures = vec![0.0; self.lists.len()];
        for wanted in self.wanted.chunk_by(|left, right| left.list == right.list) {
            measures[wanted[0].list] = if wanted.len() <= FEW_WANTED {
                self.by_scanning(wanted, scores)
            } else {
                self.by_sorting(wanted, scores)
            };
        }
        measures
    }

    /// One list's measure, from a pass over it for each wanted row.
    fn by_scanning(&self, wanted: &[Wanted], scores: &[f32]) -> f64 {
        let earned = |Wanted { span, row, worth, .. }: &Wanted| {
            let (own, rivals) = (scores[*row], &scores[span.clone()]);
            let among_all = standing(own, rivals, self.lists.stands_for()[span.clone()].iter().copied());
            let among_wanted = match self.metric {
                Metric::Map => {
                    standing(own, rivals, self.lists.grades()[span.clone()].iter().map(|g| f32::from(*g > 0)))
                }
                _ => (0, 1),
            };
            worth * self.tied_credit(among_all, among_wanted)
        };
        wanted.iter().map(earned).sum()
    }

    /// The same measure from one sort, since a pass for each of many wanted rows would take quadratic time.
    fn by_sorting(&self, wanted: &[Wanted], scores: &[f32]) -> f64 {
        let mut rows: Vec<usize> = wanted[0].span.clone().collect();
        rows.sort_unstable_by(|left, right| scores[*right].total_cmp(&scores[*left]));
        let (mut above, mut wanted_above, mut measure) = (0.0, 0, 0.0);
        for tied in rows.chunk_by(|left, right| scores[*left] == scores[*right]) {
            let level: f32 = tied.iter().map(|row| self.lists.stands_for()[*row]).sum();
            let places = tied.iter().filter_map(|row| wanted.binary_search_by_key(row, |each| each.row).ok());
            let (count, worth) = places.fold((0, 0.0), |(count, worth), at| (count + 1, worth + wanted[at].worth));
            if count > 0 {
                let among_all = (f32::round(above) as usize, (level.round() as usize).max(1));
                measure += worth * self.tied_credit(among_all, (wanted_above, count));
            }
            (above, wanted_above) = (above + level, wanted_above + count);
        }
        measure
    }

    /// A wanted row's mean credit over the orders of its ties, given its standing among all rows and among the wanted.
    fn tied_credit(&self, (above, level): (usize, usize), (wanted_above, wanted_level): (usize, usize)) -> f64 {
        let wanted_per_tie = (wanted_level - 1) as f64 / (level - 1).max(1) as f64;
        let credit = |tie: usize| self.metric.credit(above + tie, wanted_above as f64 + tie as f64 * wanted_per_tie);
        (0..level).map(credit).sum::<f64>() / level as f64
    }
}

/// How many rows score above `own`, and how many are level with it, itself included.
fn standing(own: f32, scores: &[f32], counts: impl Iterator<Item = f32>) -> (usize, usize) {
    let (mut above, mut level) = (0.5, 0.5);
    for (&score, count) in scores.iter().zip(counts) {
        above += f32::from(score > own) * count;
        level += f32::from(score == own) * count;
    }
    (above as usize, (level as usize).max(1))
}

impl fmt::Display for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Precision(k) => write!(formatter, "P@{k}"),
            Self::Recall(k) => write!(formatter, "R@{k}"),
            Self::Ndcg(k) => write!(formatter, "NDCG@{k}"),
            Self::Map => formatter.write_str("MAP"),
        }
    }
}

impl FromStr for Metric {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.to_uppercase();
        match name.split_once('@').map(|(name, depth)| (name, depth.parse())) {
            Some(("P", Ok(k @ 1..))) => Ok(Self::Precision(k)),
            Some(("R", Ok(k @ 1..))) => Ok(Self::Recall(k)),
            Some(("NDCG", Ok(k @ 1..))) => Ok(Self::Ndcg(k)),
            None if name == "MAP" => Ok(Self::Map),
            _ => Err(format!("{text:?} is not a metric; use P@k, R@k, NDCG@k or MAP, as in NDCG@10")),
        }
    }
}

impl TryFrom<String> for Metric {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn sorting_and_scanning_give_one_measure() {
        let mut random = SmallRng::seed_from_u64(1);
        for metric in [Metric::Precision(3), Metric::Recall(5), Metric::Ndcg(10), Metric::Map].repeat(25) {
            let mut lists = Lists::new(["unused".to_owned()].into());
            lists.push((0..60).map(|_| (vec![0.0], random.random_range(0..3))));
            let scores: Vec<f32> = (0..60).map(|_| f32::from(random.random_range(0..12_u8))).collect();
            let judge = Judge::new(metric, &lists);
            assert!(
                (judge.by_sorting(&judge.wanted, &scores) - judge.by_scanning(&judge.wanted, &scores)).abs() < 1e-9
            );
        }
    }
}
