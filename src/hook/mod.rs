//! Answers Claude Code's hook events.
