//! The names that Claude Code knows, from a data file that follows its releases.

use crate::text::{Vocabulary, nearest};

const DATA: &str = include_str!("../../data/claude.txt");

pub static TOOLS: Vocabulary = Vocabulary::new(DATA, "tools");
pub static ALIASES: Vocabulary = Vocabulary::new(DATA, "aliases");
pub static FORMER_TOOLS: Vocabulary = Vocabulary::new(DATA, "former-tools");
pub static EVENTS: Vocabulary = Vocabulary::new(DATA, "events");
pub static FOREIGN_EVENTS: Vocabulary = Vocabulary::new(DATA, "foreign-events");
pub static TOOL_EVENTS: Vocabulary = Vocabulary::new(DATA, "tool-events");
pub static GUARD_EVENTS: Vocabulary = Vocabulary::new(DATA, "guard-events");
pub static SESSION_SOURCES: Vocabulary = Vocabulary::new(DATA, "session-sources");
pub static HANDLERS: Vocabulary = Vocabulary::new(DATA, "handlers");
pub static UNSET_VARIABLES: Vocabulary = Vocabulary::new(DATA, "unset-variables");
pub static KEYS: Vocabulary = Vocabulary::new(DATA, "keys");
pub static PERMISSION_KEYS: Vocabulary = Vocabulary::new(DATA, "permission-keys");
pub static MISPLACED_KEYS: Vocabulary = Vocabulary::new(DATA, "misplaced-keys");
pub static TYPES: Vocabulary = Vocabulary::new(DATA, "types");
pub static MODES: Vocabulary = Vocabulary::new(DATA, "modes");
pub static READ_ONLY: Vocabulary = Vocabulary::new(DATA, "read-only");
pub static READ_ONLY_GIT: Vocabulary = Vocabulary::new(DATA, "read-only-git");
pub static PROTECTED: Vocabulary = Vocabulary::new(DATA, "protected");
pub static POWERSHELL_ALIASES: Vocabulary = Vocabulary::new(DATA, "powershell-aliases");
pub static RISKY: Vocabulary = Vocabulary::new(DATA, "risky");

/// The rows of a section whose phrases are `key=value`.
pub fn pairs(table: &Vocabulary) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.phrases().iter().filter_map(|row| row.split_once('='))
}

pub fn look_up(table: &Vocabulary, key: &str) -> Option<&'static str> {
    pairs(table).find(|(known, _)| *known == key).map(|(_, value)| value)
}

/// The tool that `name` stands for.
pub fn canonical_tool(name: &str) -> &str {
    if TOOLS.has(name) { name } else { look_up(&ALIASES, name).unwrap_or(name) }
}

/// The known name that `name` is a slip for. One that resembles none may be newer than our data.
pub fn slip_for(name: &str, known: &Vocabulary) -> Option<&'static str> {
    let unseparated = name.replace(['_', '-'], "");
    if known.has(name) { None } else { nearest(&unseparated, known.phrases().iter().copied()) }
}

pub fn misspelt_tool(name: &str) -> Option<&'static str> {
    let is_exempt = name.contains(['_', '*']) || FORMER_TOOLS.has(name);
    if is_exempt { None } else { slip_for(canonical_tool(name), &TOOLS) }
}
