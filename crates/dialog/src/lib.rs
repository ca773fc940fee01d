//! The belief over services and the choice of questions.
