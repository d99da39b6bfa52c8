//! Rules for every kind of harness file.

mod encoding;
mod hidden_text;
mod missing_instructions;
mod placeholder;
mod secret;
mod unreadable;

use super::Builtin;

pub const RULES: &[&Builtin] = &[
    &encoding::RULE,
    &hidden_text::RULE,
    &missing_instructions::RULE,
    &placeholder::RULE,
    &secret::RULE,
    &unreadable::RULE,
];
