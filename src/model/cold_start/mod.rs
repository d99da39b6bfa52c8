//! What a fresh agent can learn from the repository alone.

/// The answers to the five cold-start questions.
#[derive(Debug, Default)]
pub struct ColdStart {}
