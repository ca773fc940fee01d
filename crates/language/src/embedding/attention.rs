//! Multi-head self-attention.

use pulp::{Arch, Simd, WithSimd};
use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use super::DIMENSIONS;

/// The dimensions of one head.
const WIDTH: usize = 32;
const HEADS: usize = DIMENSIONS / WIDTH;
/// Tokens handled together, so that each load serves several sums.
const PAIR: usize = 2;

type Head = [f32; WIDTH];
/// A token's query, key and value.
type Token = [[Head; HEADS]; 3];

/// For each token, the values of all tokens, mixed by how well their keys fit its query.
pub fn attend(tokens: &[f32], mixed: &mut [f32]) {
    Arch::new().dispatch(Attention { tokens: bytemuck::cast_slice(tokens), mixed: bytemuck::cast_slice_mut(mixed) });
}

struct Attention<'a> {
    tokens: &'a [Token],
    mixed: &'a mut [[Head; HEADS]],
}

impl WithSimd for Attention<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        attend_by_head(simd, self.tokens, self.mixed);
    }
}

#[inline(always)]
fn attend_by_head<S: Simd>(simd: S, tokens: &[Token], mixed: &mut [[Head; HEADS]]) {
    let count = tokens.len();
    // Keys are turned on their side in groups of `WIDTH` tokens, which makes scoring the same job as mixing.
    let mut key_groups = vec![[[0.0; WIDTH]; WIDTH]; count.div_ceil(WIDTH)];
    let mut head_values = vec![[0.0; WIDTH]; count];
    let mut shares = [(); PAIR].map(|()| vec![[0.0; WIDTH]; key_groups.len()]);
    for head in 0..HEADS {
        for (token, [_, keys, values]) in tokens.iter().enumerate() {
            head_values[token] = values[head];
            for (column, key) in key_groups[token / WIDTH].iter_mut().zip(&keys[head]) {
                column[token % WIDTH] = key * (WIDTH as f32).sqrt().recip();
            }
        }
        for first in (0..count).step_by(PAIR) {
            let second = (first + 1).min(count - 1);
            let queries = [&tokens[first][0][head][..], &tokens[second][0][head]];
            for (group, keys) in key_groups.iter().enumerate() {
                [shares[0][group], shares[1][group]] = weighted_sums(simd, queries, keys);
            }
            for shares in &mut shares {
                Softmax::new_mut(&mut shares.as_flattened_mut()[..count]).dispatch();
            }
            [mixed[first][head], mixed[second][head]] =
                weighted_sums(simd, [shares[0].as_flattened(), shares[1].as_flattened()], &head_values);
        }
    }
}

#[inline(always)]
fn weighted_sums<S: Simd>(simd: S, weights: [&[f32]; PAIR], rows: &[Head]) -> [Head; PAIR] {
    let (mut first, mut second) = ([0.0; WIDTH], [0.0; WIDTH]);
    for ((row, first_weight), second_weight) in rows.iter().zip(weights[0]).zip(weights[1]) {
        add_multiple(simd, &mut first, *first_weight, row);
        add_multiple(simd, &mut second, *second_weight, row);
    }
    [first, second]
}

/// Registers of any width divide a head evenly, so nothing is left over.
#[inline(always)]
fn add_multiple<S: Simd>(simd: S, sums: &mut Head, weight: f32, row: &Head) {
    let (sums, row, weight) = (S::as_mut_simd_f32s(sums).0, S::as_simd_f32s(row).0, simd.splat_f32s(weight));
    for (sum, values) in sums.iter_mut().zip(row) {
        *sum = simd.mul_add_e_f32s(weight, *values, *sum);
    }
}
