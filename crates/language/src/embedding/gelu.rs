//! The activation function, as a polynomial. It is several times quicker than the error function, and errs far less
//! than rounding to eight bits does in the layer that follows.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};

/// Beyond this many standard deviations the normal distribution counts as 0 or 1.
const REACH: f32 = 4.0;
/// A minimax fit of the normal distribution, less a half, by x, x³, x⁵ and so on.
const ODD_POWERS: [f32; 7] =
    [0.397_883_3, -6.457_303e-2, 8.772_352e-3, -8.140_078e-4, 4.795_471e-5, -1.598_561e-6, 2.278_062e-8];

/// A value times the normal distribution at that value.
pub struct Gelu;

impl SimdUnaryOp<f32> for Gelu {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, value: I::F32) -> I::F32 {
        let ops = isa.f32();
        let floored = ops.max(value, ops.splat(-REACH));
        let near = ops.min(floored, ops.splat(REACH));
        let (square, mut sum) = (ops.mul(near, near), ops.zero());
        for coefficient in ODD_POWERS.into_iter().rev() {
            sum = ops.mul_add(sum, square, ops.splat(coefficient));
        }
        ops.mul(floored, ops.mul_add(sum, near, ops.splat(0.5)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_close_to_the_exact_function() {
        for value in (-2_000..2_000).map(|step| step as f32 / 100.0) {
            let (ours, exact) = (Gelu.scalar_eval(value), rten_vecmath::Gelu {}.scalar_eval(value));
            assert!((ours - exact).abs() < 0.000_4, "{ours} for {exact} at {value}");
        }
    }
}
