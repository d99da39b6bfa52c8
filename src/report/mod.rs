//! A file for each output. Nothing here decides anything, and every function returns masked text.

pub mod audit;
pub mod can;
pub mod catalogue;
pub mod check;
pub mod editor;
pub mod fix;
pub mod hook;
pub mod init;
mod look;
pub mod output;
pub mod policy;
pub mod rule_tests;
mod snippet;
pub mod status;
pub mod verify;

use serde::Serialize;

pub use self::look::{Look, Tone};
pub use self::snippet::{Excerpt, Snippet};
use crate::error::Error;
use crate::text::Masked;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Human,
    Short,
    Json,
    Sarif,
    Github,
    Gitlab,
    Junit,
    Markdown,
    Html,
}

/// The `version` of every JSON report. Fields may be added without changing it.
const JSON_VERSION: u32 = 1;

/// `value` as JSON. Text from the repository must be in it as [`Masked`], since escapes would hide a secret from a later scan.
pub fn json(value: &impl Serialize) -> Masked {
    Masked::document(serde_json::to_string_pretty(value).expect("a report has only string keys") + "\n")
}

pub fn error(error: &Error, look: Look) -> Masked {
    let mut page = String::new();
    let snippet = Snippet { place: error.place(), help: error.help(), ..Snippet::new(Tone::Bad, error.message()) };
    snippet.write(&mut page, look);
    Masked::document(page)
}
