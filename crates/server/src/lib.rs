//! REST, MCP and the web pages: thin adapters over the engine's use cases.

mod access;
mod app;
mod connections;
mod extract;
mod load;
pub mod mcp;
mod observe;
mod openapi;
mod origins;
mod problem;
mod routes;
mod visitors;

pub use app::{App, serve};
