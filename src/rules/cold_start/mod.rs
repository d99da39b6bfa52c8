use super::Builtin;

pub const RULES: &[&Builtin] = &[];
