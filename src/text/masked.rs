//! The only kind of text that may leave the program.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use serde::Serialize;

use super::secrets;

/// Text without secrets. Every output takes this type, and its constructors are the only way to get one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Masked(String);

impl Masked {
    /// Someone else's text as one line: no secret, no control character and no line end.
    pub fn line(text: &str) -> Self {
        Self(replace_controls(secrets::mask(text), ' '))
    }

    /// Like [`Masked::line`], but keeps line ends.
    pub fn block(text: &str) -> Self {
        let text = secrets::mask(text);
        Self(replace_controls(if text.contains("\r\n") { text.replace("\r\n", "\n").into() } else { text }, '\n'))
    }

    /// A whole report that was put together from masked parts and our own markup or colours.
    pub fn document(text: String) -> Self {
        match secrets::mask(&text) {
            Cow::Borrowed(_) => Self(text),
            Cow::Owned(masked) => Self(masked),
        }
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

/// Whether `character` is a bidirectional control or a tag character, which a reader cannot see.
pub fn is_hidden(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

fn replace_controls(text: Cow<'_, str>, line_end: char) -> String {
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) {
        return text.into_owned();
    }
    let visible = |character: char| match character {
        '\n' | '\r' | '\u{2028}' | '\u{2029}' => line_end,
        '\t' if line_end == '\n' => '\t',
        '\t' => ' ',
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if character.is_control() || is_hidden(character) => '\u{fffd}',
        _ => character,
    };
    text.chars().map(visible).collect()
}

impl Deref for Masked {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Masked {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Masked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible() {
        assert_eq!(&*Masked::line("a\x1b[2J\nb\u{202e}"), "a\u{fffd}[2J b\u{fffd}");
        assert_eq!(&*Masked::block("a\r\n\tb\x07"), "a\n\tb\u{fffd}");
    }
}
