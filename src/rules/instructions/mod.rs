//! Rules for instruction files.

mod buried_constraint;
mod dead_command;
mod dead_import;
mod dead_path;
mod no_boundaries;
mod no_completion_rule;
mod not_loaded;
mod too_long;
mod too_many_constraints;
mod topic_too_long;
mod truncated;
mod unlinked_state;
mod vague;

use super::Builtin;

pub const RULES: &[&Builtin] = &[
    &buried_constraint::RULE,
    &dead_command::RULE,
    &dead_import::RULE,
    &dead_path::RULE,
    &no_boundaries::RULE,
    &no_completion_rule::RULE,
    &not_loaded::RULE,
    &too_long::RULE,
    &too_many_constraints::RULE,
    &topic_too_long::RULE,
    &truncated::RULE,
    &unlinked_state::RULE,
    &vague::RULE,
];
