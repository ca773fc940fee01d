//! Part of the site miner.
