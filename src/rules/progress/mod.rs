//! Rules for progress logs. `progress/too-long` is a Rhai rule.

mod contradicts_features;
mod empty;
mod missing;
mod no_next_steps;
mod stale;

use super::Builtin;

pub const RULES: &[&Builtin] =
    &[&contradicts_features::RULE, &empty::RULE, &missing::RULE, &no_next_steps::RULE, &stale::RULE];
