//! The task model that a user keeps on their own machine.
