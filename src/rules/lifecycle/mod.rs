//! Rules for how a session starts, ends and is evaluated. Those that ask for a missing file are Rhai rules.

mod broken_init;
mod evaluator_disagrees;
mod incomplete_evaluation;
mod missing_init;
mod stale_artifacts;

use super::Builtin;

pub const RULES: &[&Builtin] = &[
    &broken_init::RULE,
    &evaluator_disagrees::RULE,
    &incomplete_evaluation::RULE,
    &missing_init::RULE,
    &stale_artifacts::RULE,
];
