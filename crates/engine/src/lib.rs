//! The use cases, over a snapshot of catalog and models.
