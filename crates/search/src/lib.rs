//! The keyword index, vectors and their fusion.
