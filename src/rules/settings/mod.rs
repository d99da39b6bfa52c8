//! Rules for settings files and their hooks. `local-committed` is a Rhai rule.

mod dead_hook;
mod fragile_hook;
mod invalid;
mod unknown_key;

use super::Builtin;

pub const RULES: &[&Builtin] = &[&dead_hook::RULE, &fragile_hook::RULE, &invalid::RULE, &unknown_key::RULE];
