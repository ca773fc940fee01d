//! A dense layer in 8-bit integers, where nearly all of the model's time goes.
//!
//! General kernels widen every pair of products to 32 bits, which takes as long as the products. This one adds 16
//! products in 16 bits first. That is exact, because each input row is scaled until the Cauchy-Schwarz bound on every
//! such sum fits.

use std::array::from_fn;

/// Inputs that one instruction multiplies for each output.
const QUAD: usize = 4;
/// Outputs in one register.
const LANES: usize = 8;
/// Inputs between widenings. Each 16-bit sum takes half of them.
const BLOCK: usize = 32;
const STEPS: usize = BLOCK / QUAD;
/// A tile of this many rows by this many registers of outputs stays in registers.
const ROWS: usize = 4;
const REGISTERS: usize = 2;
const COLUMNS: usize = REGISTERS * LANES;
/// Weights have seven bits. Adding this makes them unsigned, as the instruction requires.
const WEIGHT_OFFSET: i16 = 64;
/// The most that rounding 16 inputs can add to their length.
const ROUNDING_LENGTH: f32 = 2.0;
/// Adding this to a small float leaves the nearest integer in its lowest bits.
const ROUNDER: f32 = 12_582_912.0;

/// One block's weights for one tile's outputs, in the order they are read.
#[repr(align(64))]
struct WeightBlock([[[u8; LANES * QUAD]; REGISTERS]; STEPS]);

/// One block of one tile's rows.
#[derive(Clone, Default)]
struct InputBlock {
    rows: [[i8; BLOCK]; ROWS],
    /// What each row's two 16-bit sums start from, to cancel [`WEIGHT_OFFSET`].
    starts: [[i16; 2]; ROWS],
}

type Tile = [[i32; COLUMNS]; ROWS];

pub struct Linear {
    weights: Vec<WeightBlock>,
    scales: Vec<f32>,
    biases: Vec<f32>,
    inputs: usize,
    /// The greatest length of 16 inputs whose sum of products cannot overflow.
    safe_length: f32,
}

impl Linear {
    /// Packs a matrix with a row for each input, unless it has another size or more than seven bits.
    pub fn new(matrix: &[i8], inputs: usize, scales: Vec<f32>, biases: Vec<f32>) -> Option<Self> {
        let outputs = scales.len();
        if matrix.len() != inputs * outputs || matrix.iter().any(|weight| i16::from(*weight).abs() > WEIGHT_OFFSET) {
            return None;
        }
        let (mut weights, mut longest) = (Vec::with_capacity(matrix.len() / (BLOCK * COLUMNS)), 1.0f32);
        for first_output in (0..outputs).step_by(COLUMNS) {
            for rows in matrix.chunks_exact(BLOCK * outputs) {
                let mut block = WeightBlock([[[0; LANES * QUAD]; REGISTERS]; STEPS]);
                for column in 0..COLUMNS {
                    let column_weights: [i8; BLOCK] = from_fn(|input| rows[input * outputs + first_output + column]);
                    longest = longest.max(longer_half_squared(&column_weights.map(f32::from)));
                    for (input, weight) in column_weights.into_iter().enumerate() {
                        block.0[input / QUAD][column / LANES][column % LANES * QUAD + input % QUAD] =
                            (i16::from(weight) + WEIGHT_OFFSET) as u8;
                    }
                }
                weights.push(block);
            }
        }
        let safe_length = f32::from(i16::MAX) / longest.sqrt() - ROUNDING_LENGTH;
        Some(Self { weights, scales, biases, inputs, safe_length })
    }

    /// The layer's outputs for each row of inputs.
    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            return simd.vectorize(
                #[inline(always)]
                || {
                    self.multiply(
                        rows,
                        #[inline(always)]
                        |inputs, weights| avx2_tile(simd, inputs, weights),
                    )
                },
            );
        }
        self.multiply(rows, portable_tile)
    }

    #[inline(always)]
    fn multiply(&self, rows: &[f32], tile: impl Fn(&[InputBlock], &[WeightBlock]) -> Tile) -> Vec<f32> {
        let (blocks, outputs) = (self.inputs / BLOCK, self.scales.len());
        let (inputs, row_scales) = self.quantise(rows);
        let mut results = vec![0.0; row_scales.len() * outputs];
        for (panel, weights) in self.weights.chunks_exact(blocks).enumerate() {
            let scales = self.scales.as_chunks::<COLUMNS>().0[panel];
            let biases = self.biases.as_chunks::<COLUMNS>().0[panel];
            let bands = results.chunks_mut(ROWS * outputs).zip(row_scales.chunks(ROWS));
            for (inputs, (band, row_scales)) in inputs.chunks_exact(blocks).zip(bands) {
                let sums = tile(inputs, weights);
                for (row, (sums, row_scale)) in sums.iter().zip(row_scales).enumerate() {
                    let results = &mut band[row * outputs + panel * COLUMNS..][..COLUMNS];
                    for column in 0..COLUMNS {
                        results[column] = sums[column] as f32 * row_scale * scales[column] + biases[column];
                    }
                }
            }
        }
        results
    }

    /// The rows as integers, and what one step of each is worth.
    #[inline(always)]
    fn quantise(&self, rows: &[f32]) -> (Vec<InputBlock>, Vec<f32>) {
        let (blocks, count) = (self.inputs / BLOCK, rows.len() / self.inputs);
        let mut packed = vec![InputBlock::default(); count.div_ceil(ROWS) * blocks];
        let mut scales = Vec::with_capacity(count);
        for (number, row) in rows.chunks_exact(self.inputs).enumerate() {
            // Positive floats order as their bits do, and integer maxima vectorise.
            let (mut largest, mut longest) = (f32::EPSILON.to_bits(), 0);
            for value in row {
                largest = largest.max(value.abs().to_bits());
            }
            for block in row.as_chunks().0 {
                longest = longest.max(longer_half_squared(block).to_bits());
            }
            let scale = (f32::from_bits(largest) / 127.0).max(f32::from_bits(longest).sqrt() / self.safe_length);
            let steps_per_unit = scale.recip();
            for (values, block) in row.as_chunks::<BLOCK>().0.iter().zip(&mut packed[number / ROWS * blocks..]) {
                let (steps, mut sums) = (&mut block.rows[number % ROWS], [0i32; QUAD]);
                let mut wide = [0i32; BLOCK];
                for (step, value) in wide.iter_mut().zip(values) {
                    *step = (value * steps_per_unit + ROUNDER).to_bits() as i32;
                }
                for (step, wide) in steps.iter_mut().zip(&wide) {
                    *step = *wide as i8;
                }
                for quad in wide.as_chunks::<QUAD>().0 {
                    for (sum, step) in sums.iter_mut().zip(quad) {
                        *sum = sum.wrapping_add(*step);
                    }
                }
                let start = |left: i32, right| (left.wrapping_add(right) as i16).wrapping_mul(-WEIGHT_OFFSET);
                block.starts[number % ROWS] = [start(sums[0], sums[1]), start(sums[2], sums[3])];
            }
            scales.push(scale);
        }
        (packed, scales)
    }
}

/// One 16-bit sum takes the first two values of each quad, and the other the last two.
#[inline(always)]
fn longer_half_squared(block: &[f32; BLOCK]) -> f32 {
    let mut squares = [0.0; LANES];
    for values in block.as_chunks::<LANES>().0 {
        for (square, value) in squares.iter_mut().zip(values) {
            *square += value * value;
        }
    }
    let half = |at: usize| (squares[at] + squares[at + QUAD]) + (squares[at + 1] + squares[at + 1 + QUAD]);
    half(0).max(half(2))
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn avx2_tile(simd: pulp::x86::V3, inputs: &[InputBlock], weights: &[WeightBlock]) -> Tile {
    use bytemuck::cast;
    let (avx, avx2) = (simd.avx, simd.avx2);
    let mut totals = [[avx._mm256_setzero_si256(); REGISTERS]; ROWS];
    // A count that the compiler cannot see keeps it from unrolling the steps, which runs it out of registers.
    let steps = std::hint::black_box(STEPS).min(STEPS);
    for (inputs, weights) in inputs.iter().zip(weights) {
        let mut sums = [[avx._mm256_setzero_si256(); REGISTERS]; ROWS];
        for (sums, start) in sums.iter_mut().zip(inputs.starts) {
            *sums = [avx._mm256_set1_epi32(cast(start)); REGISTERS];
        }
        for (step, weights) in weights.0[..steps].iter().enumerate() {
            for (sums, row) in sums.iter_mut().zip(&inputs.rows) {
                let quad = avx._mm256_set1_epi32(cast(row.as_chunks::<QUAD>().0[step]));
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = avx2._mm256_add_epi16(*sum, avx2._mm256_maddubs_epi16(cast(*weights), quad));
                }
            }
        }
        for (total, sum) in totals.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            *total = avx2._mm256_add_epi32(*total, avx2._mm256_madd_epi16(*sum, avx._mm256_set1_epi16(1)));
        }
    }
    cast(totals)
}

/// The same sums in a form that compilers vectorise for any processor.
fn portable_tile(inputs: &[InputBlock], weights: &[WeightBlock]) -> Tile {
    let mut totals = Tile::default();
    for (inputs, weights) in inputs.iter().zip(weights) {
        for (totals, row) in totals.iter_mut().zip(&inputs.rows) {
            let mut sums = [0i16; COLUMNS * QUAD];
            for (weights, quad) in weights.0.iter().zip(row.as_chunks::<QUAD>().0) {
                let repeated = [quad.map(i16::from); COLUMNS];
                for ((sum, weight), input) in sums.iter_mut().zip(weights.as_flattened()).zip(repeated.as_flattened()) {
                    *sum = sum.wrapping_add((i16::from(*weight) - WEIGHT_OFFSET).wrapping_mul(*input));
                }
            }
            for (total, sums) in totals.iter_mut().zip(sums.as_chunks::<QUAD>().0) {
                *total += sums.iter().copied().map(i32::from).sum::<i32>();
            }
        }
    }
    totals
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const INPUTS: usize = 2 * BLOCK;
    const OUTPUTS: usize = 2 * COLUMNS;

    fn check(matrix: &[i8], rows: &[f32]) {
        let layer = Linear::new(matrix, INPUTS, vec![0.5; OUTPUTS], vec![3.0; OUTPUTS]).unwrap();
        let results = layer.apply(rows);
        assert_eq!(results, layer.multiply(rows, portable_tile));
        for (at, result) in results.iter().enumerate() {
            let row = &rows[at / OUTPUTS * INPUTS..][..INPUTS];
            let exact: f32 =
                (0..INPUTS).map(|input| row[input] * f32::from(matrix[input * OUTPUTS + at % OUTPUTS])).sum();
            assert!((result - (0.5 * exact + 3.0)).abs() < 5.0 + exact.abs() / 50.0, "{result} for {exact}");
        }
    }

    #[test]
    fn the_largest_weights_and_inputs_do_not_overflow() {
        check(&[64; INPUTS * OUTPUTS], &[1.0; INPUTS]);
        check(&[-64; INPUTS * OUTPUTS], &[1.0; INPUTS]);
        check(&[64; INPUTS * OUTPUTS], &[0.0; INPUTS]);
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(16))]
        #[test]
        fn both_kernels_agree_with_plain_arithmetic(
            matrix in vec(-64i8..=64, INPUTS * OUTPUTS),
            rows in vec(vec(-1.0f32..1.0, INPUTS), 1..10),
        ) {
            check(&matrix, &rows.concat());
        }
    }
}
