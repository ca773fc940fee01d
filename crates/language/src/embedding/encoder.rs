//! The six-layer BERT encoder, from tokens to their mean state.

use std::fs::File;
use std::io;
use std::sync::{Mutex, PoisonError};

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use super::DIMENSIONS;
use super::attention::attend;
use super::gelu::Gelu;
use super::linear::Linear;
use super::table::Table;
use super::weights::{Result, Weights};

const MOST_TOKENS: usize = 128;
const LAYERS: usize = 6;
const WIDE_DIMENSIONS: usize = 4 * DIMENSIONS;
const VARIANCE_FLOOR: f32 = 1e-12;

/// The model's weights.
pub struct Encoder {
    file: Mutex<File>,
    words: Table,
    /// What each position adds to the word there.
    positions: Vec<[f32; DIMENSIONS]>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Encoder {
    /// Takes the weights from an ONNX file, given all its bytes.
    pub fn read(mut file: File, bytes: &[u8]) -> Result<Self> {
        let weights = Weights::parse(bytes)?;
        let (positions, token_types) = (weights.table("position_embeddings")?, weights.table("token_type_embeddings")?);
        let position = |number| {
            let mut row = positions.row(&mut file, number)?;
            add(&mut row, &token_types.row(&mut file, 0)?);
            Ok(row)
        };
        Ok(Self {
            positions: (0..MOST_TOKENS).map(position).collect::<io::Result<_>>().map_err(|error| error.to_string())?,
            file: file.into(),
            words: weights.table("word_embeddings")?,
            norm: Norm::read(&weights, "embeddings")?,
            layers: (0..LAYERS).map(|number| Layer::read(&weights, number)).collect::<Result<_>>()?,
        })
    }

    /// The sum of the tokens' last states, which points the same way as their mean.
    pub fn encode(&self, tokens: &[u32]) -> io::Result<[f32; DIMENSIONS]> {
        const ROOM: usize = 2 * DIMENSIONS + WIDE_DIMENSIONS;
        // One block of one size for every text. An allocator would keep pages for each of many sizes, on each thread.
        let (count, mut space) = (tokens.len().min(MOST_TOKENS), Vec::with_capacity(MOST_TOKENS * ROOM));
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        for token in &tokens[..count] {
            space.extend(self.words.row(&mut file, *token as usize)?);
        }
        drop(file);
        space.resize(count * ROOM, 0.0);
        let (states, spare) = space.split_at_mut(count * DIMENSIONS);
        let (narrow, wide) = spare.split_at_mut(count * DIMENSIONS);
        add(states, self.positions.as_flattened());
        self.norm.apply(states);
        for layer in &self.layers {
            layer.apply(states, narrow, wide);
        }
        let mut sum = [0.0; DIMENSIONS];
        for state in states.chunks_exact(DIMENSIONS) {
            add(&mut sum, state);
        }
        Ok(sum)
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
        add(states, self.attention_output.apply(narrow, wide));
        self.attention_norm.apply(states);
        Gelu.map_mut(self.widen.apply(states, wide));
        add(states, self.narrow.apply(wide, narrow));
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

fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
