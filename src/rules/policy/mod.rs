//! Rules for the policy's own working.

mod expired_waiver;
mod locked;
mod unused_waiver;

use super::Builtin;

pub const RULES: &[&Builtin] = &[&expired_waiver::RULE, &locked::RULE, &unused_waiver::RULE];
