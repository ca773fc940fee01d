//! A direction in the model's space, at one byte a dimension.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::DIMENSIONS;

/// The meaning of a text. Its bytes are exact, so a stored vector ranks as a fresh one does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ByteBuf", into = "ByteBuf")]
pub struct Vector {
    steps: [i8; DIMENSIONS],
    /// What one step is worth at unit length.
    scale: f32,
}

impl Vector {
    /// The direction of `values`. All zeros give a vector that is similar to nothing.
    pub fn from_values(values: &[f32; DIMENSIONS]) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        Self::from_steps(values.map(|value| (value / largest * f32::from(i8::MAX)).round() as i8))
    }

    fn from_steps(steps: [i8; DIMENSIONS]) -> Self {
        Self { steps, scale: (dot(&steps, &steps).max(1) as f32).sqrt().recip() }
    }

    /// The coordinates, at unit length.
    pub fn values(&self) -> [f32; DIMENSIONS] {
        self.steps.map(|step| f32::from(step) * self.scale)
    }

    /// The cosine of the angle between two vectors: near 0 for unrelated texts, 1 for the same.
    #[inline]
    pub fn similarity(&self, other: &Self) -> f32 {
        dot(&self.steps, &other.steps) as f32 * self.scale * other.scale
    }

    /// The form that [`Vector::from_bytes`] reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        bytemuck::cast_slice(&self.steps).to_vec()
    }

    /// The vector, unless there are too many or too few bytes.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Some(Self::from_steps(bytemuck::cast_slice(bytes).try_into().ok()?))
    }
}

fn dot(left: &[i8; DIMENSIONS], right: &[i8; DIMENSIONS]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V3::try_new() {
        return simd.vectorize(
            #[inline(always)]
            || {
                let (avx2, mut sums) = (simd.avx2, simd.avx._mm256_setzero_si256());
                for (left, right) in left.as_chunks::<32>().0.iter().zip(right.as_chunks::<32>().0) {
                    // The instruction wants one side unsigned, so the other side takes its signs.
                    let (left, right) = (bytemuck::cast(*left), bytemuck::cast(*right));
                    let pairs =
                        avx2._mm256_maddubs_epi16(avx2._mm256_abs_epi8(left), avx2._mm256_sign_epi8(right, left));
                    sums = avx2._mm256_add_epi32(sums, avx2._mm256_madd_epi16(pairs, simd.avx._mm256_set1_epi16(1)));
                }
                bytemuck::cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
            },
        );
    }
    left.iter().zip(right).map(|(left, right)| i32::from(*left) * i32::from(*right)).fold(0, i32::wrapping_add)
}

impl TryFrom<ByteBuf> for Vector {
    type Error = &'static str;

    fn try_from(bytes: ByteBuf) -> Result<Self, Self::Error> {
        Self::from_bytes(&bytes).ok_or("a vector has the wrong length")
    }
}

impl From<Vector> for ByteBuf {
    fn from(vector: Vector) -> Self {
        vector.to_bytes().into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn any_values() -> impl Strategy<Value = [f32; DIMENSIONS]> {
        proptest::array::uniform(-1.0f32..1.0)
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]
        #[test]
        fn similarity_is_the_cosine_and_survives_storage(left in any_values(), right in any_values()) {
            let product = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let cosine = product(&left, &right) / (product(&left, &left) * product(&right, &right)).sqrt();
            let (left, right) = (Vector::from_values(&left), Vector::from_values(&right));
            prop_assert!((left.similarity(&right) - cosine).abs() < 0.002);
            prop_assert_eq!(Vector::from_bytes(&left.to_bytes()), Some(left));
        }
    }
}
