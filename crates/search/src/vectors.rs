//! Vectors by slot, and the search for those nearest to a goal.
//!
//! A scan reads only the signs of each vector, an eighth of its size. The vectors whose signs agree best are then
//! compared in full.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use pulp::{Arch, Simd, WithSimd};
use signpost_catalog::Slot;
use signpost_language::embedding::{DIMENSIONS, Vector};

use crate::threads;

/// A change copies only the blocks that it touches.
pub const SLOTS_PER_BLOCK: usize = 1024;
/// A scan of more blocks than this is worth sharing between threads.
const BLOCKS_PER_THREAD: usize = 128;
/// The signs of a goal's smallest coordinates say little, so this many are left out.
const IGNORED_DIMENSIONS: usize = 2 * DIMENSIONS / 5;
/// Of one slot's many vectors, this many are compared in full.
const COMPARED_IN_FULL: usize = 8;
/// The distance of a vector that the search may not return.
const OUT_OF_REACH: u8 = u8::MAX;

type Signs = [u64; DIMENSIONS / 64];

/// Any number of vectors for each slot. A clone shares them.
#[derive(Clone, Default)]
pub struct Vectors {
    blocks: Vec<Arc<Block>>,
}

#[derive(Clone, Default)]
struct Block {
    /// The owner of each vector, in order.
    slots: Vec<Slot>,
    vectors: Vec<Vector>,
    signs: Vec<Signs>,
    /// Where each slot's vectors start, and where the last slot's end.
    starts: Vec<u32>,
}

/// A goal's vector, made ready to scan with.
pub struct Probe<'a> {
    pub vector: &'a Vector,
    signs: Signs,
    heeded: Signs,
}

impl<'a> Probe<'a> {
    /// Works out the signs to look for.
    pub fn new(vector: &'a Vector) -> Self {
        let values = vector.values();
        let least = *values.map(f32::abs).select_nth_unstable_by(IGNORED_DIMENSIONS, f32::total_cmp).1;
        Self { vector, signs: bits(&values, |value| value > 0.0), heeded: bits(&values, |value| value.abs() >= least) }
    }
}

impl Vectors {
    /// The vectors of a slot.
    pub fn get(&self, slot: Slot) -> &[Vector] {
        self.block(slot).map_or(&[], |block| &block.vectors[block.range(slot)])
    }

    /// Gives each slot its new vectors, or none.
    pub fn set(&mut self, mut changes: Vec<(Slot, Vec<Vector>)>) {
        changes.sort_by_key(|(slot, _)| *slot);
        for (number, changes) in &changes.into_iter().chunk_by(|(slot, _)| *slot as usize / SLOTS_PER_BLOCK) {
            if self.blocks.len() <= number {
                self.blocks.resize_with(number + 1, Arc::default);
            }
            self.blocks[number] = Arc::new(self.blocks[number].with((number * SLOTS_PER_BLOCK) as Slot, changes));
        }
    }

    /// The greatest similarity of any of a slot's vectors to a goal, or -1 if it has none.
    pub fn closest(&self, slot: Slot, goal: &Probe) -> f32 {
        let Some(block) = self.block(slot) else { return -1.0 };
        let range = block.range(slot);
        let vectors = &block.vectors[range.clone()];
        if vectors.len() <= COMPARED_IN_FULL {
            return vectors.iter().map(|vector| vector.similarity(goal.vector)).fold(-1.0, f32::max);
        }
        let distances = Arch::new().dispatch(Scan { block, range, goal, allows: &|_| true });
        let likeliest = distances.into_iter().zip(0..).k_smallest_relaxed(COMPARED_IN_FULL);
        likeliest.map(|(_, at): (u8, usize)| vectors[at].similarity(goal.vector)).fold(-1.0, f32::max)
    }

    /// The slots of about `count` vectors that are probably the nearest to `goal`, among the slots allowed.
    pub fn near(&self, goal: &Probe, count: usize, allows: impl Fn(Slot) -> bool + Sync) -> Vec<Slot> {
        let measure = |block: &Arc<Block>| {
            Arch::new().dispatch(Scan { block, range: 0..block.slots.len(), goal, allows: &allows })
        };
        let distances = threads::map(&self.blocks, BLOCKS_PER_THREAD, measure);

        let mut counts = [0; OUT_OF_REACH as usize + 1];
        distances.iter().flatten().for_each(|distance| counts[usize::from(*distance)] += 1);
        let mut taken = 0;
        let enough = |distance: &u8| {
            taken += counts[usize::from(*distance)];
            taken >= count
        };
        let furthest = (0..OUT_OF_REACH).find(enough).unwrap_or(OUT_OF_REACH - 1);
        let mut slots = Vec::with_capacity(taken);
        for (block, distances) in self.blocks.iter().zip(&distances) {
            slots.extend(distances.iter().positions(|distance| *distance <= furthest).map(|at| block.slots[at]));
        }
        slots.dedup();
        slots
    }

    fn block(&self, slot: Slot) -> Option<&Block> {
        self.blocks.get(slot as usize / SLOTS_PER_BLOCK).map(Arc::as_ref)
    }
}

impl Block {
    fn range(&self, slot: Slot) -> Range<usize> {
        match self.starts.get(slot as usize % SLOTS_PER_BLOCK..) {
            Some([start, end, ..]) => *start as usize..*end as usize,
            _ => 0..0,
        }
    }

    fn with(&self, first: Slot, changes: impl Iterator<Item = (Slot, Vec<Vector>)>) -> Self {
        let mut replacements = vec![None; SLOTS_PER_BLOCK];
        changes.for_each(|(slot, vectors)| replacements[(slot - first) as usize] = Some(vectors));
        let size = |(slot, new): (Slot, &Option<Vec<_>>)| new.as_ref().map_or(self.range(slot).len(), Vec::len);
        let count = (first..).zip(&replacements).map(size).sum();
        let (slots, vectors, signs) = (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
        let mut next = Self { slots, vectors, signs, starts: vec![0] };
        for (slot, replacement) in (first..).zip(replacements) {
            if let Some(vectors) = replacement {
                next.signs.extend(vectors.iter().map(|vector| bits(&vector.values(), |value| value > 0.0)));
                next.vectors.extend(vectors);
            } else {
                next.signs.extend(&self.signs[self.range(slot)]);
                next.vectors.extend_from_slice(&self.vectors[self.range(slot)]);
            }
            next.slots.resize(next.vectors.len(), slot);
            next.starts.push(next.vectors.len() as u32);
        }
        next
    }
}

/// Counts, for some vectors of a block, the heeded signs that differ from the goal's.
struct Scan<'a, F> {
    block: &'a Block,
    range: Range<usize>,
    goal: &'a Probe<'a>,
    allows: &'a F,
}

impl<F: Fn(Slot) -> bool> WithSimd for Scan<'_, F> {
    type Output = Vec<u8>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Vec<u8> {
        let mut distances = vec![OUT_OF_REACH; self.range.len()];
        let vectors = self.block.signs[self.range.clone()].iter().zip(&self.block.slots[self.range]);
        for (distance, (signs, slot)) in distances.iter_mut().zip(vectors) {
            if (self.allows)(*slot) {
                let mut differing = 0u32;
                for ((theirs, ours), heeded) in signs.iter().zip(&self.goal.signs).zip(&self.goal.heeded) {
                    differing = differing.wrapping_add(((theirs ^ ours) & heeded).count_ones());
                }
                *distance = differing.min(u32::from(OUT_OF_REACH - 1)) as u8;
            }
        }
        distances
    }
}

fn bits(values: &[f32; DIMENSIONS], test: impl Fn(f32) -> bool) -> Signs {
    let word = |values: &[f32; 64]| values.iter().fold(0, |word, value| word << 1 | u64::from(test(*value)));
    std::array::from_fn(|at| word(&values.as_chunks().0[at]))
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64_with_seed;

    use super::*;

    /// A point scattered around one of 30 centres.
    fn point(number: u64) -> Vector {
        let noise = |seed, at: usize| f32::from(xxh3_64_with_seed(&at.to_le_bytes(), seed) as i8);
        Vector::from_values(&std::array::from_fn(|at| noise(number % 30, at) + noise(100 + number, at)))
    }

    #[test]
    fn the_scan_finds_the_nearest_among_the_allowed() {
        let mut vectors = Vectors::default();
        vectors.set((0..3_000).map(|slot| (slot, vec![point(slot.into())])).collect());
        let (goal, allows) = (point(9_001), |slot: Slot| slot % 4 == 1);
        let distance = |slot: &Slot| -vectors.get(*slot)[0].similarity(&goal);
        let nearest =
            (0..3_000).filter(|slot| allows(*slot)).k_smallest_by(10, |a, b| distance(a).total_cmp(&distance(b)));
        let found = vectors.near(&Probe::new(&goal), 60, allows);
        assert!(found.len() < 100 && found.iter().all(|slot| allows(*slot)));
        assert!(nearest.into_iter().all(|slot| found.contains(&slot)));
    }

    #[test]
    fn a_change_leaves_other_slots_and_earlier_clones_alone() {
        let mut vectors = Vectors::default();
        vectors.set(vec![(3, (0..40).map(point).collect()), (2_000, vec![point(50)]), (2, vec![point(51)])]);
        let earlier = vectors.clone();
        vectors.set(vec![(2, Vec::new())]);
        assert_eq!((vectors.get(2), earlier.get(2)), (&[][..], &[point(51)][..]));
        assert_eq!(vectors.get(2_000), [point(50)]);
        assert!(vectors.closest(3, &Probe::new(&point(37))) > 0.999);
    }
}
