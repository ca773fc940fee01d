//! The six-layer BERT encoder, from tokens to their mean state.

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use super::DIMENSIONS;
use super::attention::attend;
use super::gelu::Gelu;
use super::linear::Linear;
use super::weights::{Result, Table, Weights};

const LAYERS: usize = 6;
const WIDE_DIMENSIONS: usize = 4 * DIMENSIONS;
const VARIANCE_FLOOR: f32 = 1e-12;

/// The model's weights.
pub struct Encoder {
    words: Table,
    positions: Table,
    token_types: Table,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Encoder {
    /// Takes the weights from an ONNX file.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let weights = Weights::parse(bytes)?;
        Ok(Self {
            words: weights.table("word_embeddings")?,
            positions: weights.table("position_embeddings")?,
            token_types: weights.table("token_type_embeddings")?,
            norm: Norm::read(&weights, "embeddings")?,
            layers: (0..LAYERS).map(|number| Layer::read(&weights, number)).collect::<Result<_>>()?,
        })
    }

    /// The sum of the tokens' last states, which points the same way as their mean.
    pub fn encode(&self, tokens: &[u32]) -> [f32; DIMENSIONS] {
        let mut states = vec![0.0; tokens.len() * DIMENSIONS];
        for (position, (state, token)) in states.chunks_exact_mut(DIMENSIONS).zip(tokens).enumerate() {
            for (table, row) in [(&self.words, *token as usize), (&self.positions, position), (&self.token_types, 0)] {
                let bytes = table.bytes.as_chunks::<DIMENSIONS>().0.get(row).map_or(&[][..], |bytes| bytes);
                add(state, bytes.iter().map(|byte| (f32::from(*byte) - table.zero) * table.scale));
            }
        }
        self.norm.apply(&mut states);
        let (mut narrow, mut wide) = (vec![0.0; states.len()], vec![0.0; tokens.len() * WIDE_DIMENSIONS]);
        for layer in &self.layers {
            layer.apply(&mut states, &mut narrow, &mut wide);
        }
        let mut sum = [0.0; DIMENSIONS];
        for state in states.chunks_exact(DIMENSIONS) {
            add(&mut sum, state.iter().copied());
        }
        sum
    }
}

struct Layer {
    /// Gives each token its query, its key and its value.
    attention_input: Linear,
    attention_output: Linear,
    attention_norm: Norm,
    widen: Linear,
    narrow: Linear,
    output_norm: Norm,
}

impl Layer {
    fn read(weights: &Weights, number: usize) -> Result<Self> {
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let square = |part| weights.linear(&name(part), DIMENSIONS, DIMENSIONS);
        let [query, key, value] = ["attention.self.query", "attention.self.key", "attention.self.value"].map(square);
        Ok(Self {
            attention_input: query?.beside(key?).beside(value?),
            attention_output: square("attention.output.dense")?,
            attention_norm: Norm::read(weights, &name("attention.output"))?,
            widen: weights.linear(&name("intermediate.dense"), DIMENSIONS, WIDE_DIMENSIONS)?,
            narrow: weights.linear(&name("output.dense"), WIDE_DIMENSIONS, DIMENSIONS)?,
            output_norm: Norm::read(weights, &name("output"))?,
        })
    }

    /// `narrow` and `wide` are space to work in.
    fn apply(&self, states: &mut [f32], narrow: &mut [f32], wide: &mut [f32]) {
        attend(self.attention_input.apply(states, wide), narrow);
        add(states, self.attention_output.apply(narrow, wide).iter().copied());
        self.attention_norm.apply(states);
        Gelu.map_mut(self.widen.apply(states, wide));
        add(states, self.narrow.apply(wide, narrow).iter().copied());
        self.output_norm.apply(states);
    }
}

/// Layer normalisation.
struct Norm {
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Norm {
    fn read(weights: &Weights, owner: &str) -> Result<Self> {
        let floats = |part| weights.floats(&format!("{owner}.LayerNorm.{part}"), DIMENSIONS);
        Ok(Self { scales: floats("weight")?, biases: floats("bias")? })
    }

    fn apply(&self, states: &mut [f32]) {
        for state in states.chunks_exact_mut(DIMENSIONS) {
            let mean = Sum::new(state).dispatch() / DIMENSIONS as f32;
            let variance = SumSquareSub::new(state, mean).dispatch() / DIMENSIONS as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + VARIANCE_FLOOR).sqrt().recip(),
                element_scale: Some(&self.scales),
                bias: 0.0,
                element_bias: Some(&self.biases),
            };
            Normalize::new_mut(state, options).dispatch();
        }
    }
}

fn add(sums: &mut [f32], terms: impl IntoIterator<Item = f32>) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
