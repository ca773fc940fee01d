//! How dialogs are going, for the operator.
