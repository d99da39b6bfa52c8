//! Runs verification commands.
