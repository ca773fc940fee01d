//! REST, MCP and the web pages.
