//! The best services by a monotone function of their attributes, reading as few rows as it can.
//!
//! With random access to every source this is Fagin's threshold algorithm. With none it is Gurský's three-phase form
//! of No Random Access. Sources of both sorts can be mixed.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use signpost_catalog::{Scope, Slot};

use super::{Column, LocalPreference, Stretch};
use crate::numbers::highest;

/// The most rows asked of a source at once.
pub const LARGEST_BLOCK: usize = 5_000;
const SMALLEST_BLOCK: usize = 64;
/// A block is this many times smaller than what was read before it, which bounds both waste and round trips.
const BLOCK_DIVISOR: usize = 4;

/// Holds the values of one attribute. An error is a sentence for the user, and ends all use of the source.
pub trait Source {
    /// Sorted access: up to `limit` rows of a stretch after the first `offset`, and fewer only at its end. A service
    /// that the catalog lacks has no slot.
    fn block(&mut self, stretch: &Stretch, offset: usize, limit: usize) -> Result<Vec<(Option<Slot>, f64)>, String>;

    /// Random access, if the source has it: a value for each slot.
    fn values(&mut self, slots: &[Slot]) -> Option<Result<Vec<Option<f64>>, String>>;
}

impl Source for &Column {
    fn block(&mut self, stretch: &Stretch, offset: usize, limit: usize) -> Result<Vec<(Option<Slot>, f64)>, String> {
        Ok(Column::block(self, stretch, offset, limit).into_iter().map(|(slot, value)| (Some(slot), value)).collect())
    }

    fn values(&mut self, slots: &[Slot]) -> Option<Result<Vec<Option<f64>>, String>> {
        Some(Ok(slots.iter().map(|slot| self.value(*slot)).collect()))
    }
}

/// The services to choose from.
#[derive(Clone, Copy)]
pub enum Among<'a> {
    Scope(&'a Scope),
    /// A short list, which needs no search for candidates.
    Only(&'a [Slot]),
}

/// One of the best services.
#[derive(Debug)]
pub struct Winner {
    pub slot: Slot,
    pub score: f64,
    /// Its value in each source.
    pub values: Vec<Option<f64>>,
}

/// The best services, and what it took to find them.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Best first.
    pub winners: Vec<Winner>,
    /// Rows read by sorted access, over all sources.
    pub rows_read: usize,
    /// Values asked for by random access.
    pub lookups: usize,
    /// Why sources failed. Values not read from them counted as missing, so the result is partial.
    pub failures: Vec<String>,
}

/// Finds the `count` best services. `score` takes a utility for each source and must not fall when one rises.
pub fn top_k<'a>(
    sources: impl IntoIterator<Item = (&'a LocalPreference, Box<dyn Source + 'a>)>,
    score: &dyn Fn(&[f64]) -> f64,
    among: Among,
    count: usize,
) -> Outcome {
    let lists = sources.into_iter().map(|(preference, source)| List::new(preference, source)).collect();
    let mut search = Search { lists, score, count, candidates: FxHashMap::default(), outcome: Outcome::default() };
    match among {
        Among::Scope(scope) => search.gather(scope),
        Among::Only(slots) => search.admit(slots.iter().copied()),
    }
    // Phase two drops the candidates that cannot win. Phase three reads only the sources that the rest still need.
    loop {
        let leaders = search.prune();
        let is_needed =
            |at: &usize| search.lists[*at].is_open() && search.candidates.values().any(|cells| cells[*at].is_none());
        let needed = (0..search.lists.len()).filter(is_needed).collect_vec();
        if needed.is_empty() {
            let winner = |(slot, score)| Winner {
                slot,
                score,
                values: search.candidates[&slot].iter().map(|cell| cell.and_then(|known| known.value)).collect(),
            };
            return Outcome { winners: leaders.into_iter().map(winner).collect(), ..search.outcome };
        }
        for at in needed {
            let rows = search.lists[at].read(&mut search.outcome);
            search.note(at, &rows);
        }
    }
}

/// What a source said about a service.
#[derive(Clone, Copy)]
struct Known {
    value: Option<f64>,
    utility: f64,
}

struct Search<'a, 'b> {
    lists: Vec<List<'a>>,
    score: &'b dyn Fn(&[f64]) -> f64,
    count: usize,
    candidates: FxHashMap<Slot, Vec<Option<Known>>>,
    outcome: Outcome,
}

impl Search<'_, '_> {
    /// Phase one: reads every source until no unseen service can beat the leaders. It needs no candidate's best case.
    fn gather(&mut self, scope: &Scope) {
        while self.lists.iter().any(List::is_open) {
            for at in 0..self.lists.len() {
                let rows = self.lists[at].read(&mut self.outcome);
                self.admit(rows.iter().map(|row| row.0).filter(|slot| scope.allows(*slot)));
                self.note(at, &rows);
            }
            let unseen = (self.score)(&self.lists.iter().map(List::ceiling).collect_vec());
            if self.leaders().get(self.count.saturating_sub(1)).is_some_and(|(_, worst)| *worst >= unseen) {
                return;
            }
        }
        // What no source listed has no values at all, which may well beat bad values.
        let unlisted = scope.slots().filter(|slot| !self.candidates.contains_key(slot)).take(self.count).collect_vec();
        self.admit(unlisted.into_iter());
    }

    /// Makes candidates of new services, and looks them up wherever there is random access.
    fn admit(&mut self, slots: impl Iterator<Item = Slot>) {
        let new = slots.filter(|slot| !self.candidates.contains_key(slot)).collect_vec();
        let mut rows = vec![vec![None; self.lists.len()]; new.len()];
        for (at, list) in self.lists.iter_mut().enumerate().filter(|(_, list)| list.is_open() && !new.is_empty()) {
            match list.source.values(&new) {
                Some(Ok(values)) => {
                    self.outcome.lookups += new.len();
                    rows.iter_mut().zip(values).for_each(|(row, value)| row[at] = Some(list.known(value)));
                }
                Some(Err(failure)) => list.fail(failure, &mut self.outcome),
                None => {}
            }
        }
        self.candidates.extend(new.into_iter().zip(rows));
    }

    fn note(&mut self, at: usize, rows: &[(Slot, f64)]) {
        for (slot, value) in rows {
            if let Some(cells) = self.candidates.get_mut(slot) {
                cells[at] = Some(self.lists[at].known(Some(*value)));
            }
        }
    }

    /// Each candidate's score if what is still unknown turns out as `unknown` says.
    fn bounds(&self, unknown: impl Fn(&List) -> f64) -> impl Iterator<Item = (Slot, f64)> {
        let unknown = self.lists.iter().map(unknown).collect_vec();
        let mut utilities = unknown.clone();
        self.candidates.iter().map(move |(slot, cells)| {
            for (at, cell) in cells.iter().enumerate() {
                utilities[at] = cell.map_or(unknown[at], |known| known.utility);
            }
            (*slot, (self.score)(&utilities))
        })
    }

    /// The candidates with the best worst cases, best first.
    fn leaders(&self) -> Vec<(Slot, f64)> {
        highest(self.bounds(|list| list.floor()), self.count)
    }

    /// Keeps the leaders, which it returns, and the candidates that could still overtake one.
    fn prune(&mut self) -> Vec<(Slot, f64)> {
        let leaders = self.leaders();
        let to_beat = leaders.last().map_or(f64::INFINITY, |(_, worst)| *worst);
        let rivals = self.bounds(|list| list.ceiling()).filter(|(_, best)| *best > to_beat);
        let kept = rivals.chain(leaders.iter().copied()).collect_vec();
        self.candidates = kept.iter().filter_map(|(slot, _)| self.candidates.remove_entry(slot)).collect();
        leaders
    }
}

/// A source, read in the order of a preference. One for middle values reads two stretches outwards from its peak.
struct List<'a> {
    preference: &'a LocalPreference,
    source: Box<dyn Source + 'a>,
    cursors: Vec<Cursor>,
}

struct Cursor {
    stretch: Stretch,
    offset: usize,
    /// No unread row of the stretch has a higher utility.
    ceiling: f64,
}

impl<'a> List<'a> {
    fn new(preference: &'a LocalPreference, source: Box<dyn Source + 'a>) -> Self {
        let cursors =
            preference.stretches().into_iter().map(|(stretch, ceiling)| Cursor { stretch, offset: 0, ceiling });
        Self { preference, source, cursors: cursors.collect() }
    }

    fn known(&self, value: Option<f64>) -> Known {
        Known { value, utility: self.preference.utility(value) }
    }

    fn is_open(&self) -> bool {
        !self.cursors.is_empty()
    }

    /// The highest utility that a service not yet read can have. It may have no value at all.
    fn ceiling(&self) -> f64 {
        self.cursors.iter().map(|cursor| cursor.ceiling).fold(self.preference.utility(None), f64::max)
    }

    /// The lowest.
    fn floor(&self) -> f64 {
        if self.is_open() { 0.0 } else { self.preference.utility(None) }
    }

    /// Reads a block from the stretch with the best unread rows.
    fn read(&mut self, outcome: &mut Outcome) -> Vec<(Slot, f64)> {
        let Some(at) = self.cursors.iter().position_max_by(|left, right| left.ceiling.total_cmp(&right.ceiling)) else {
            return Vec::new();
        };
        let cursor = &mut self.cursors[at];
        let limit = (cursor.offset / BLOCK_DIVISOR).clamp(SMALLEST_BLOCK, LARGEST_BLOCK);
        let rows = match self.source.block(&cursor.stretch, cursor.offset, limit) {
            Ok(rows) => rows,
            Err(failure) => {
                self.fail(failure, outcome);
                return Vec::new();
            }
        };
        outcome.rows_read += rows.len();
        cursor.offset += rows.len();
        match rows.get(limit - 1) {
            Some((_, last)) => cursor.ceiling = self.preference.utility(Some(*last)),
            None => drop(self.cursors.swap_remove(at)),
        }
        rows.into_iter().filter_map(|(slot, value)| Some((slot?, value))).collect()
    }

    fn fail(&mut self, failure: String, outcome: &mut Outcome) {
        self.cursors.clear();
        outcome.failures.push(failure);
    }
}
