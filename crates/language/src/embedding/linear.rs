//! A dense layer in 8-bit integers, where nearly all of the model's time goes.
//!
//! General kernels widen every pair of products to 32 bits, which takes as long as the products. This one adds 16
//! products in 16 bits first. That is exact, because each input row is scaled until the Cauchy-Schwarz bound on every
//! such sum fits.

use pulp::Simd;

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

/// A quad of weights for each of a panel's outputs.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct WeightStep([[u8; LANES * QUAD]; REGISTERS]);

/// A quad of inputs from each of a band's rows.
type InputStep = [[i8; QUAD]; ROWS];
/// What the two 16-bit sums of each of a band's rows start a block from, to cancel [`WEIGHT_OFFSET`].
type Starts = [[i16; 2]; ROWS];
/// The sums for a band of rows and a panel of outputs.
type Tile = [[i32; COLUMNS]; ROWS];

/// Up to [`ROWS`] rows of inputs as integers.
struct Band<'a> {
    steps: &'a [InputStep],
    starts: &'a [Starts],
    /// What one unit of each row is worth.
    scales: &'a [f32],
}

/// Weights in the order they are read: a panel of [`COLUMNS`] outputs at a time.
pub struct Linear {
    weights: Vec<WeightStep>,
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
        let largest = matrix.iter().map(|weight| weight.unsigned_abs()).max()?;
        if matrix.len() != inputs * outputs || i16::from(largest) > WEIGHT_OFFSET {
            return None;
        }
        let (mut weights, mut longest) = (Vec::with_capacity(matrix.len() / (QUAD * COLUMNS)), 1);
        for first_output in (0..outputs).step_by(COLUMNS) {
            for rows in matrix.chunks_exact(BLOCK * outputs) {
                let (mut steps, mut squares) = ([WeightStep::default(); STEPS], [[0i32; COLUMNS]; 2]);
                for (input, row) in rows.chunks_exact(outputs).enumerate() {
                    for (column, weight) in row[first_output..][..COLUMNS].iter().enumerate() {
                        squares[input % QUAD / 2][column] += i32::from(*weight).pow(2);
                        steps[input / QUAD].0.as_flattened_mut()[column * QUAD + input % QUAD] =
                            (i16::from(*weight) + WEIGHT_OFFSET) as u8;
                    }
                }
                longest = squares.as_flattened().iter().copied().fold(longest, i32::max);
                weights.extend(steps);
            }
        }
        let safe_length = f32::from(i16::MAX) / (longest as f32).sqrt() - ROUNDING_LENGTH;
        Some(Self { weights, scales, biases, inputs, safe_length })
    }

    /// A layer whose outputs are this one's and then another's, so that their inputs are made integers only once.
    pub fn beside(self, other: Self) -> Self {
        Self {
            weights: [self.weights, other.weights].concat(),
            scales: [self.scales, other.scales].concat(),
            biases: [self.biases, other.biases].concat(),
            inputs: self.inputs,
            safe_length: self.safe_length.min(other.safe_length),
        }
    }

    /// Writes the layer's outputs for each row of inputs at the start of `space`, and returns them.
    pub fn apply<'a>(&self, rows: &[f32], space: &'a mut [f32]) -> &'a mut [f32] {
        let results = &mut space[..rows.len() / self.inputs * self.scales.len()];
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new() {
            simd.vectorize(
                #[inline(always)]
                || {
                    self.multiply(
                        simd,
                        rows,
                        results,
                        #[inline(always)]
                        |band, panel| match band.scales.len() {
                            1 => avx2_tile::<1>(simd, band, panel),
                            2 => avx2_tile::<2>(simd, band, panel),
                            3 => avx2_tile::<3>(simd, band, panel),
                            _ => avx2_tile::<ROWS>(simd, band, panel),
                        },
                    )
                },
            );
            return results;
        }
        self.multiply(pulp::Scalar::new(), rows, results, portable_tile);
        results
    }

    #[inline(always)]
    fn multiply(
        &self,
        simd: impl Simd,
        rows: &[f32],
        results: &mut [f32],
        tile: impl Fn(&Band, &[WeightStep]) -> Tile,
    ) {
        let (count, outputs) = (rows.len() / self.inputs, self.scales.len());
        let (steps_per_row, blocks) = (self.inputs / QUAD, self.inputs / BLOCK);
        let mut steps = vec![InputStep::default(); count.div_ceil(ROWS) * steps_per_row];
        let (mut row_scales, mut bytes) = (vec![0.0; count], vec![0; self.inputs]);
        for (number, row) in rows.chunks_exact(self.inputs).enumerate() {
            row_scales[number] = self.quantise(simd, row, &mut bytes);
            for (step, quad) in steps[number / ROWS * steps_per_row..].iter_mut().zip(bytes.as_chunks().0) {
                step[number % ROWS] = *quad;
            }
        }
        let mut starts = vec![Starts::default(); steps.len() / STEPS];
        for (starts, block) in starts.iter_mut().zip(steps.as_chunks().0) {
            *starts = starts_of(block);
        }
        let bands = steps.chunks_exact(steps_per_row).zip(starts.chunks_exact(blocks)).zip(row_scales.chunks(ROWS));
        let bands: Vec<_> = bands.map(|((steps, starts), scales)| Band { steps, starts, scales }).collect();
        for (number, panel) in self.weights.chunks_exact(steps_per_row).enumerate() {
            let scales = &self.scales.as_chunks::<COLUMNS>().0[number];
            let biases = &self.biases.as_chunks::<COLUMNS>().0[number];
            for (band, results) in bands.iter().zip(results.chunks_mut(ROWS * outputs)) {
                for (row, (sums, row_scale)) in tile(band, panel).iter().zip(band.scales).enumerate() {
                    let mut values = [0.0; COLUMNS];
                    for column in 0..COLUMNS {
                        values[column] = sums[column] as f32 * row_scale * scales[column] + biases[column];
                    }
                    results[row * outputs + number * COLUMNS..][..COLUMNS].copy_from_slice(&values);
                }
            }
        }
    }

    /// Writes a row as integers, and returns what one unit is worth.
    #[inline(always)]
    fn quantise(&self, simd: impl Simd, row: &[f32], bytes: &mut [i8]) -> f32 {
        // Positive floats order as their bits do, and integer maxima vectorise.
        let (mut largest, mut longest) = (f32::EPSILON.to_bits(), 0);
        for value in row {
            largest = largest.max(value.abs().to_bits());
        }
        for block in row.as_chunks().0 {
            longest = longest.max(longer_half_squared(simd, block));
        }
        let scale = (f32::from_bits(largest) / 127.0).max(f32::from_bits(longest).sqrt() / self.safe_length);
        let units = scale.recip();
        for (byte, value) in bytes.iter_mut().zip(row) {
            *byte = (value * units + ROUNDER).to_bits() as i8;
        }
        scale
    }
}

/// One 16-bit sum takes the first two values of each quad, and the other the last two. Returns a float's bits.
#[inline(always)]
fn longer_half_squared<S: Simd>(simd: S, block: &[f32; BLOCK]) -> u32 {
    let mut squares = [0.0; LANES];
    for values in block.as_chunks::<LANES>().0 {
        for (square, value) in S::as_mut_simd_f32s(&mut squares).0.iter_mut().zip(S::as_simd_f32s(values).0) {
            *square = simd.add_f32s(*square, simd.mul_f32s(*value, *value));
        }
    }
    let half = |at: usize| (squares[at] + squares[at + QUAD]) + (squares[at + 1] + squares[at + 1 + QUAD]);
    half(0).to_bits().max(half(2).to_bits())
}

#[inline(always)]
fn starts_of(block: &[InputStep; STEPS]) -> Starts {
    let mut sums = [0i16; 2 * ROWS];
    for step in block {
        for (sum, pair) in sums.iter_mut().zip(bytemuck::cast::<_, [i16; 2 * ROWS]>(*step)) {
            *sum = sum.wrapping_add(pair >> 8).wrapping_add(pair << 8 >> 8);
        }
    }
    bytemuck::cast(sums.map(|sum| sum.wrapping_mul(-WEIGHT_OFFSET)))
}

/// The sums of a band's first `USED` rows.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn avx2_tile<const USED: usize>(simd: pulp::x86::V3, band: &Band, mut panel: &[WeightStep]) -> Tile {
    use bytemuck::cast;
    let (avx, avx2, mut steps) = (simd.avx, simd.avx2, band.steps);
    let mut totals = [[avx._mm256_setzero_si256(); REGISTERS]; ROWS];
    // A count that the compiler cannot see keeps it from unrolling the steps, which runs it out of registers.
    let count = std::hint::black_box(STEPS);
    for starts in band.starts {
        let mut sums = [[avx._mm256_setzero_si256(); REGISTERS]; USED];
        for (sums, start) in sums.iter_mut().zip(starts) {
            *sums = [avx._mm256_set1_epi32(cast(*start)); REGISTERS];
        }
        let (inputs, weights);
        ((inputs, steps), (weights, panel)) = (steps.split_at(count), panel.split_at(count));
        for (quads, weights) in inputs.iter().zip(weights) {
            for (sums, quad) in sums.iter_mut().zip(quads) {
                let quad = avx._mm256_set1_epi32(cast(*quad));
                for (sum, weights) in sums.iter_mut().zip(&weights.0) {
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
fn portable_tile(band: &Band, panel: &[WeightStep]) -> Tile {
    let mut totals = Tile::default();
    for (inputs, weights) in band.steps.as_chunks::<STEPS>().0.iter().zip(panel.as_chunks::<STEPS>().0) {
        for (row, totals) in totals.iter_mut().enumerate().take(band.scales.len()) {
            let mut sums = [0i16; COLUMNS * QUAD];
            for (quads, weights) in inputs.iter().zip(weights) {
                let repeated = [quads[row].map(i16::from); COLUMNS];
                let pairs = weights.0.as_flattened().iter().zip(repeated.as_flattened());
                for (sum, (weight, input)) in sums.iter_mut().zip(pairs) {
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
        let [mut results, mut portable] = [(); 2].map(|()| vec![0.0; rows.len() / INPUTS * OUTPUTS]);
        layer.apply(rows, &mut results);
        layer.multiply(pulp::Scalar::new(), rows, &mut portable, portable_tile);
        assert_eq!(results, portable);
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
