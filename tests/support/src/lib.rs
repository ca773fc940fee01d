//! Runs the built binary and mock servers for the end-to-end tests.
