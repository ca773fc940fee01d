//! The keyword index, vectors and their fusion.

mod index;
mod passages;
mod vectors;

pub use index::{Index, IndexError};
pub use passages::passages;
pub use vectors::Vectors;
