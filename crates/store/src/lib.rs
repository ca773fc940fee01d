//! Durable storage on SQLite or PostgreSQL.
