//! Sentence embeddings from all-MiniLM-L6-v2, computed in process.

mod attention;
mod encoder;
mod gelu;
mod linear;
mod table;
mod vector;
mod weights;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tokenizers::{EncodeOptions, Override, Tokenizer};
pub use vector::Vector;
use xxhash_rust::xxh3::xxh3_64;

use self::encoder::Encoder;

/// How many numbers a vector holds.
pub const DIMENSIONS: usize = 384;

const MODEL_FILE: &str = "model_quantized.onnx";
const TOKENIZER_FILE: &str = "tokenizer.json";

/// The model reads 128 tokens, which this many bytes always cover in practice.
const BYTES_READ: usize = 2_000;

/// Turns text into vectors. One call uses one thread, and the same text always gives the same vector.
pub struct Embedder {
    /// It would keep a cache of two megabytes for each thread that used it at once, and its work is brief.
    tokenizer: Mutex<Tokenizer>,
    encoder: Encoder,
    identity: String,
}

/// A file of the model is missing or is not what it should be.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {}: {cause}", path.display())]
pub struct ModelError {
    path: PathBuf,
    cause: String,
}

impl Embedder {
    /// Loads `model_quantized.onnx` and `tokenizer.json` from a folder. The first stays open.
    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        let (encoder, model_hash) = read(folder.join(MODEL_FILE), Encoder::read)?;
        let (tokenizer, tokenizer_hash) = read(folder.join(TOKENIZER_FILE), |_, bytes| tokenizers::from_bytes(bytes))?;
        let identity = format!("minilm-{model_hash:016x}-{tokenizer_hash:016x}");
        Ok(Self { tokenizer: tokenizer.into(), encoder, identity })
    }

    /// The meaning of a text's first 128 tokens.
    ///
    /// # Panics
    /// If the model's file has been overwritten in place or has become unreadable. Moving or deleting it is harmless.
    pub fn embed(&self, text: &str) -> Vector {
        let mut options = EncodeOptions::default();
        (options.padding, options.encode_special_tokens) = (Override::Off, true);
        let text = &text[..text.floor_char_boundary(BYTES_READ)];
        // WordPiece has a token for unknown text, so encoding has no cause to fail.
        let encodings = self.tokenizer.lock().unwrap_or_else(PoisonError::into_inner).encode(text, &options).wait();
        let tokens = encodings.iter().flatten().next().map_or(&[][..], |encoding| encoding.ids());
        Vector::from_values(&self.encoder.encode(tokens).expect("the model's file should stay as it was loaded"))
    }

    /// Differs whenever the model's files do, so that stored vectors can be keyed on it.
    pub fn identity(&self) -> &str {
        &self.identity
    }
}

/// What a file holds, and its hash.
fn read<T, E: ToString>(path: PathBuf, parse: impl Fn(File, &[u8]) -> Result<T, E>) -> Result<(T, u64), ModelError> {
    let failed = |cause: String| ModelError { path: path.clone(), cause };
    let (mut file, mut bytes) = (File::open(&path).map_err(|error| failed(error.to_string()))?, Vec::new());
    file.read_to_end(&mut bytes).map_err(|error| failed(error.to_string()))?;
    Ok((parse(file, &bytes).map_err(|error| failed(error.to_string()))?, xxh3_64(&bytes)))
}
