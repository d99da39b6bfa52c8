//! The cold-start audit and the score.
