//! Compares a harness with that of an earlier revision.

use std::sync::Arc;

use crate::model::Harness;

pub struct Change {
    pub before: Arc<Harness>,
    pub after: Arc<Harness>,
}

impl Change {
    /// The change between two trees that have no history, for rule tests.
    pub fn in_memory(before: Arc<Harness>, after: Arc<Harness>) -> Arc<Self> {
        Arc::new(Self { before, after })
    }
}
