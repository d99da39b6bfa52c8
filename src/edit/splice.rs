//! Changes to parts of a text, which leave every other byte as it is.

use crate::text::{Source, Span};

/// Puts `text` in the place of `span`. Its line ends are `\n`, and become those of the file.
#[derive(Clone, Debug)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub fn insert(offset: usize, text: String) -> Self {
        Self { span: Span::new(offset, offset), text }
    }
}

/// The text of `source` with `splices` made. They must not overlap; insertions at one place keep their order.
pub fn spliced(source: &Source, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| splice.span);
    let (mut text, mut copied, ending) = (String::with_capacity(source.text.len()), 0, source.line_ending());
    for splice in splices {
        text.push_str(&source.text[copied..splice.span.start()]);
        text.push_str(&splice.text.replace('\n', ending));
        copied = splice.span.end();
    }
    text + &source.text[copied..]
}
