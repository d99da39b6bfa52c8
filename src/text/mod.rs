//! Text with positions, and the helpers that every layer shares.

mod masked;
pub mod paths;
mod patterns;
pub mod secrets;
mod source;
mod vocabulary;
mod wording;

pub use masked::{Masked, is_hidden};
pub use patterns::{Globs, compile_regex};
pub use source::{Place, Position, Source, Span};
pub use vocabulary::{Vocabulary, is_unspaced, is_word_char};
pub use wording::{clip, count, did_you_mean, estimate_tokens, listed, nearest, squash};
