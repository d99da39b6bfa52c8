//! The report of `init`.
