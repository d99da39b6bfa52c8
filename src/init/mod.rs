//! Writes the harness files that are missing.
