//! Every outgoing request, with its limits and guards.
