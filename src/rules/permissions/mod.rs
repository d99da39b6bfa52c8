//! Rules for permissions. `missing-allow` and `missing-deny` are Rhai rules.

mod boundary_not_enforced;
mod dead_allow;
mod dead_guard;
mod flaws;
mod missing_settings;
mod risky_allow;
mod secrets_readable;
mod unrestricted;
mod verification_prompts;

use super::Builtin;
use crate::model::Harness;
use crate::model::permissions::PermissionRule;
use crate::model::settings::{Scope, Settings};

pub const RULES: &[&Builtin] = &[
    &boundary_not_enforced::RULE,
    &dead_allow::RULE,
    &dead_guard::RULE,
    &missing_settings::RULE,
    &risky_allow::RULE,
    &secrets_readable::RULE,
    &unrestricted::RULE,
    &verification_prompts::RULE,
];

fn allows_all_of_bash(rule: &PermissionRule) -> bool {
    rule.tool == "Bash" && rule.matches_command("\u{1}")
}

/// A runner's settings are given to other sessions than a person's are.
fn load_together(one: &Settings, other: &Settings) -> bool {
    one.scope == other.scope
        || other.scope == Scope::Shared
        || (one.scope, other.scope) == (Scope::Shared, Scope::Local)
}

fn is_sandboxed(harness: &Harness, settings: &Settings) -> bool {
    harness.loaded_settings().any(|other| load_together(settings, other) && other.is_on("sandbox.enabled"))
}
