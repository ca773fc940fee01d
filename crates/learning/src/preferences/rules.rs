//! The global preference as readable monotone rules, such as "excellent if price ≤ 99 and distance ≥ 500".

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Observed, Preferences};

/// The grades that a user can give, from worst to best.
pub const GRADES: RangeInclusive<u8> = 1..=7;

const GRADE_NAMES: [&str; 7] = ["poor", "weak", "fair", "good", "very good", "great", "excellent"];
/// Rules speak only of this many of the heaviest attributes.
const MOST_CONDITIONS: usize = 8;
const RULES_PER_GRADE: usize = 6;
const SEEDS_PER_GRADE: usize = 100;

/// The word for a grade.
pub fn grade_name(grade: u8) -> &'static str {
    GRADE_NAMES[usize::from(grade.clamp(*GRADES.start(), *GRADES.end()) - GRADES.start())]
}

/// A service that meets every condition earns at least the rule's grade.
#[derive(Clone, Debug)]
pub struct Rule {
    pub grade: u8,
    /// How many graded services meet the conditions and have at least the grade.
    pub support: usize,
    /// The least utility for each local preference, where zero is no condition.
    least: Vec<f64>,
}

/// Rules from the best grade down. The first that holds gives the grade.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub rules: Vec<Rule>,
    /// The grade when no rule holds.
    pub otherwise: u8,
    /// How many of the user's grades the rules give exactly.
    pub agreeing: usize,
}

impl Rules {
    /// For each grade, grows a rule from each example that earned it and keeps the few that cover most.
    pub fn learn(preferences: &Preferences, attributes: &[Observed], grades: &[u8]) -> Self {
        let columns = preferences.locals.iter().take(MOST_CONDITIONS).filter_map(|local| {
            Some((local, attributes.iter().find(|observed| observed.attribute == local.attribute)?))
        });
        let columns = columns.collect_vec();
        let example = |(at, grade): (usize, &u8)| Example {
            grade: *grade,
            utilities: columns.iter().map(|(local, observed)| local.utility(observed.values[at])).collect(),
            values: columns.iter().map(|(_, observed)| observed.values[at]).collect(),
        };
        let examples = grades.iter().enumerate().map(example).collect_vec();
        let mut given = grades.iter().copied().sorted().dedup();
        let mut learned = Self { otherwise: given.next().unwrap_or(*GRADES.start()), ..Self::default() };
        for grade in given.collect_vec().into_iter().rev() {
            learned.cover(grade, &examples);
        }
        learned.agreeing = examples.iter().filter(|example| learned.grade(&example.utilities) == example.grade).count();
        learned
    }

    /// Adds rules for the examples with at least this grade that no better grade's rule covers.
    fn cover(&mut self, grade: u8, examples: &[Example]) {
        let earned = |example: &&Example| example.grade >= grade;
        let good = examples.iter().filter(earned).map(|example| &example.utilities[..]).collect_vec();
        let bad =
            examples.iter().filter(|example| !earned(example)).map(|example| &example.utilities[..]).collect_vec();
        let mut open =
            examples.iter().filter(earned).filter(|one| self.holding(&one.utilities).is_none()).collect_vec();
        let seeds = open.iter().step_by(open.len().div_ceil(SEEDS_PER_GRADE).max(1));
        let grown = seeds.filter_map(|seed| Rule::grow(grade, seed.conditions(), &good, &bad)).collect_vec();
        for _ in 0..RULES_PER_GRADE {
            let covered = |rule: &Rule| open.iter().filter(|example| rule.holds(&example.utilities)).count();
            let brevity = |rule: &Rule| rule.least.iter().filter(|least| **least == 0.0).count();
            let best = grown.iter().max_by_key(|rule| (covered(rule), brevity(rule)));
            let Some(rule) = best.filter(|rule| covered(rule) > 0) else { break };
            open.retain(|example| !rule.holds(&example.utilities));
            self.rules.push(rule.clone());
        }
    }

    /// The strongest rule that holds, given a utility for each local preference.
    pub fn holding(&self, utilities: &[f64]) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.holds(utilities))
    }

    /// The grade that the rules give.
    pub fn grade(&self, utilities: &[f64]) -> u8 {
        self.holding(utilities).map_or(self.otherwise, |rule| rule.grade)
    }
}

/// A graded service, with its value and utility for each attribute that rules may speak of.
struct Example {
    grade: u8,
    values: Vec<Option<f64>>,
    utilities: Vec<f64>,
}

impl Example {
    /// The conditions that it just meets. A missing value sets none.
    fn conditions(&self) -> Vec<f64> {
        self.values.iter().zip(&self.utilities).map(|(value, utility)| value.map_or(0.0, |_| *utility)).collect()
    }
}

impl Rule {
    /// Widens the conditions that one example just meets as far as they admit no further bad example. There is no
    /// rule if the example is mostly outdone by bad ones, as happens when grades contradict each other.
    fn grow(grade: u8, seed: Vec<f64>, good: &[&[f64]], bad: &[&[f64]]) -> Option<Self> {
        let mut rule = Self { grade, support: 0, least: seed };
        let (outdoing, shut_out): (Vec<&[f64]>, Vec<&[f64]>) = bad.iter().partition(|row| rule.holds(row));
        // Whole conditions go first, lightest first, since a short rule reads better than a wide one.
        for may_lower in [false, true] {
            for at in (0..rule.least.len()).rev() {
                let needed = std::mem::replace(&mut rule.least[at], 0.0);
                let let_in = shut_out.iter().filter(|row| rule.holds(row)).map(|row| row[at]).reduce(f64::max);
                let Some(best_bad) = let_in else { continue };
                let above = good.iter().filter(|row| may_lower && row[at] > best_bad && rule.holds(row));
                rule.least[at] = above.map(|row| row[at]).fold(needed, f64::min);
            }
        }
        rule.support = good.iter().filter(|row| rule.holds(row)).count();
        (rule.support > outdoing.len() && rule.least.iter().any(|least| *least > 0.0)).then_some(rule)
    }

    fn holds(&self, utilities: &[f64]) -> bool {
        self.least.iter().zip(utilities).all(|(least, utility)| utility >= least)
    }

    /// Whether every attribute that it speaks of has a value.
    pub fn rests_on(&self, values: &[Option<f64>]) -> bool {
        self.least.iter().zip(values).all(|(least, value)| *least == 0.0 || value.is_some())
    }

    /// In words, given the preferences that it was learned with.
    pub fn describe(&self, preferences: &Preferences) -> String {
        let conditions = preferences.locals.iter().zip(&self.least).filter(|(_, least)| **least > 0.0);
        format!(
            "{} if {}",
            grade_name(self.grade),
            conditions.map(|(local, least)| local.condition(*least)).join(" and ")
        )
    }
}
