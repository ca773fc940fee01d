//! Replicas on PostgreSQL.
