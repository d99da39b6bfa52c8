//! Reads prose, in the languages that harnesses are written in. It knows nothing of files.

pub mod command;
pub mod criteria;
pub mod cues;
pub mod evidence;
mod lexicon;
pub mod placeholder;
