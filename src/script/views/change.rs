//! The change under review.

use std::sync::Arc;

use rhai::Dynamic;

use super::Outline;
use crate::change::Change;

pub fn outlines() -> Vec<Outline> {
    Vec::new()
}

pub fn view(_: &Arc<Change>) -> Dynamic {
    Dynamic::UNIT
}
