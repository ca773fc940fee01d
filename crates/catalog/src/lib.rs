//! The service record and one reader per catalog format.
