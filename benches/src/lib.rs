//! Benchmarks and fuzzers that run in process.
