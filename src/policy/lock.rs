//! Locks: a later layer may make a locked rule stricter, and nothing else.

use std::sync::Arc;

use serde_json::Value;

use super::{Adjustment, Configured, FailOn, Origin, Setting};
use crate::model::Reading;
use crate::rules::Tighter;

#[derive(Debug)]
pub struct Lock {
    /// The `locked` entry.
    pub origin: Origin,
    /// How the locking layer read the tree. The rule also runs on that reading, so that a later `exclude`, `files`,
    /// `fields`, `statuses` or `agents` can add findings and never take one away.
    pub reading: Arc<Reading>,
    pub fail_on: FailOn,
    /// How many waivers the layers had by then. Only those can waive the rule.
    pub waivers: usize,
}

/// Something that would have weakened a locked rule.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub rule: Arc<str>,
    pub origin: Origin,
    /// Completes "this …".
    pub what: String,
    pub lock: Arc<Lock>,
}

impl Configured {
    /// Drops from `adjustment` whatever is looser than `current`, and says what that was.
    pub(super) fn strip_loosening(&self, adjustment: &mut Adjustment, current: &Setting) -> Vec<(Origin, String)> {
        let mut dropped = Vec::new();
        if let Some(level) = adjustment.level.take_if(|level| level.value < current.level.value) {
            dropped.extend(
                level
                    .origin
                    .map(|origin| (origin, format!("lowers it from {} to {}", current.level.value, level.value))),
            );
        }
        for option in self.rule.options() {
            let now = current.options.get(&option.name).map_or(&option.default, |set| &set.value);
            if adjustment.options.get(&option.name).is_some_and(|new| !is_as_tight(&new.value, now, option.tighter))
                && let Some(new) = adjustment.options.remove(&option.name)
            {
                dropped.extend(
                    new.origin.map(|origin| (origin, format!("changes `{}` from {now} to {}", option.name, new.value))),
                );
            }
        }
        dropped
    }
}

/// Whether `new` makes a rule at least as strict as `old` does.
pub fn is_as_tight(new: &Value, old: &Value, tighter: Option<Tighter>) -> bool {
    let (low, high) = match tighter {
        Some(Tighter::Lower) => (new, old),
        Some(Tighter::Higher) => (old, new),
        None => return new == old,
    };
    match (low, high) {
        (Value::Number(low), Value::Number(high)) => low.as_f64() <= high.as_f64(),
        (Value::Bool(low), Value::Bool(high)) => low <= high,
        (Value::Array(low), Value::Array(high)) => low.iter().all(|item| high.contains(item)),
        _ => new == old,
    }
}
