//! Lists of candidates, each candidate a row of named features.

use std::ops::Range;
use std::sync::Arc;

/// Rows grouped into lists. Rows are numbered across all lists, so scores are one flat array.
#[derive(Clone, Debug, PartialEq)]
pub struct Lists {
    features: Arc<[String]>,
    values: Vec<f32>,
    grades: Vec<u8>,
    stands_for: Vec<f32>,
    ends: Vec<usize>,
}

impl Lists {
    /// No lists yet, over these features.
    pub fn new(features: Arc<[String]>) -> Self {
        Self { features, values: Vec::new(), grades: Vec::new(), stands_for: Vec::new(), ends: Vec::new() }
    }

    /// Adds a list of rows, each with its grade. Zero means not wanted.
    pub fn push<R: AsRef<[f32]>>(&mut self, rows: impl IntoIterator<Item = (R, u8)>) {
        self.push_sample(rows.into_iter().map(|(row, grade)| (row, grade, 1.0)));
    }

    /// Adds a sample of a long list, in which each row also says how many rows it stands for.
    pub(crate) fn push_sample<R: AsRef<[f32]>>(&mut self, rows: impl IntoIterator<Item = (R, u8, f32)>) {
        for (row, grade, stands_for) in rows {
            assert_eq!(row.as_ref().len(), self.features.len(), "a row has one value for each feature");
            self.values.extend_from_slice(row.as_ref());
            self.grades.push(grade);
            self.stands_for.push(stands_for);
        }
        self.ends.push(self.grades.len());
    }

    /// The names of the columns.
    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// How many lists there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// How many rows there are in all.
    pub fn row_count(&self) -> usize {
        self.grades.len()
    }

    /// The rows of each list.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
    }

    pub(crate) fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.features.len()..][..self.features.len()]
    }

    pub(crate) fn column(&self, feature: usize) -> Vec<f32> {
        self.values.iter().skip(feature).step_by(self.features.len()).copied().collect()
    }

    pub(crate) fn position(&self, feature: &str) -> Option<usize> {
        self.features.iter().position(|name| name == feature)
    }

    pub(crate) fn grades(&self) -> &[u8] {
        &self.grades
    }

    pub(crate) fn stands_for(&self) -> &[f32] {
        &self.stands_for
    }

    /// The same lists with these columns made constant, so that they tell no candidates apart.
    pub(crate) fn without(&self, columns: &[usize]) -> Self {
        let mut lists = self.clone();
        for &column in columns {
            let mean = self.column(column).iter().map(|value| f64::from(*value)).sum::<f64>() / self.row_count() as f64;
            lists.values.iter_mut().skip(column).step_by(self.features.len()).for_each(|value| *value = mean as f32);
        }
        lists
    }
}
