//! A decoded file, and places in it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Character counts are indexed at this distance, so that a column on a huge line costs little.
const CHECKPOINT_BYTES: usize = 1024;

/// A byte range of a [`Source`]'s text, on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        // The file size limit keeps every offset far below 4 GiB.
        Self { start: start as u32, end: end as u32 }
    }

    /// The span of `part`, which must be a slice of `whole`.
    pub fn of(part: &str, whole: &str) -> Self {
        let start = part.as_ptr() as usize - whole.as_ptr() as usize;
        debug_assert!(start + part.len() <= whole.len());
        Self::new(start, start + part.len())
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn contains(self, offset: usize) -> bool {
        self.range().contains(&offset)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The text of one file, with what is needed to write it back as it was saved.
pub struct Source {
    pub path: String,
    pub text: String,
    /// Some bytes were not valid text, and stand as U+FFFD.
    pub lossy: bool,
    /// The encoding that the file's byte-order mark names, if it has one.
    marked_as: Option<&'static Encoding>,
    line_starts: OnceLock<Vec<u32>>,
    characters_before: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            lossy: false,
            marked_as: None,
            line_starts: OnceLock::new(),
            characters_before: OnceLock::new(),
        }
    }

    pub fn decode(path: impl Into<String>, bytes: &[u8]) -> Self {
        let (text, _, lossy) = UTF_8.decode(bytes);
        Self { lossy, marked_as: Encoding::for_bom(bytes).map(|(encoding, _)| encoding), ..Self::new(path, text) }
    }

    /// `text` in the encoding that this file was saved in.
    pub fn encode<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self.marked_as {
            None => text.as_bytes().into(),
            Some(encoding) if encoding == UTF_16LE => units().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => units().flat_map(u16::to_be_bytes).collect(),
            Some(_) => ["\u{feff}", text].concat().into_bytes().into(),
        }
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The span of `part`, which must be a slice of this text.
    pub fn span_of(&self, part: &str) -> Span {
        Span::of(part, &self.text)
    }

    pub fn place(self: &Arc<Self>, span: Span) -> Place {
        Place { source: self.clone(), span }
    }

    /// The place of `part`, which must be a slice of this text.
    pub fn place_of(self: &Arc<Self>, part: &str) -> Place {
        self.place(self.span_of(part))
    }

    /// The first line, which stands for the whole file.
    pub fn top(self: &Arc<Self>) -> Place {
        self.place_of(self.line(1))
    }

    pub fn line_ending(&self) -> &'static str {
        if self.text[self.line(1).len()..].starts_with("\r\n") { "\r\n" } else { "\n" }
    }

    pub fn line_count(&self) -> usize {
        let starts = self.line_starts();
        starts.len() - usize::from(starts.last() == Some(&(self.text.len() as u32)))
    }

    /// Line `number`, from 1, without its line end.
    pub fn line(&self, number: usize) -> &str {
        let start_of = |index: usize| self.line_starts().get(index).map_or(self.text.len(), |&start| start as usize);
        self.text[start_of(number.saturating_sub(1))..start_of(number)].trim_end_matches(['\r', '\n'])
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.line_count()).map(|index| self.line(index + 1))
    }

    pub fn line_number(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset)
    }

    pub fn line_at(&self, offset: usize) -> &str {
        self.line(self.line_number(offset))
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_number(offset);
        let start = self.line_starts()[line - 1] as usize;
        let before = if offset - start <= CHECKPOINT_BYTES {
            count_characters(&self.text.as_bytes()[start..offset])
        } else {
            self.characters_before(offset) - self.characters_before(start)
        };
        Position { line, column: before + 1 }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }

    fn characters_before(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let checkpoints = self.characters_before.get_or_init(|| {
            let totals = bytes.chunks(CHECKPOINT_BYTES).scan(0, |total, chunk| {
                *total += count_characters(chunk) as u32;
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let index = offset / CHECKPOINT_BYTES;
        checkpoints[index] as usize + count_characters(&bytes[index * CHECKPOINT_BYTES..offset])
    }
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.path)
    }
}

/// A span together with its file.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn text(&self) -> &str {
        self.source.slice(self.span)
    }

    pub fn line(&self) -> usize {
        self.source.line_number(self.span.start())
    }
}

/// `path:line`
impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.source.path, self.line())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_gives_the_same_lines() {
        for ending in ["\n", "\r\n", "\r"] {
            let source = Source::new("a", ["one", "", "two", ""].join(ending));
            assert_eq!(source.lines().collect::<Vec<_>>(), ["one", "", "two"]);
        }
    }

    #[test]
    fn columns_count_characters_on_long_lines() {
        let source = Source::new("a", format!("é\n{}x", "退".repeat(2000)));
        assert_eq!(source.position(source.text.len() - 1), Position { line: 2, column: 2001 });
    }

    #[test]
    fn a_file_is_encoded_as_it_was_saved() {
        for bytes in [&b"\xFF\xFEa\0\xE9\0"[..], b"\xFE\xFF\0a\0\xE9", b"\xEF\xBB\xBFa\xC3\xA9", b"a\xC3\xA9"] {
            let source = Source::decode("a", bytes);
            assert_eq!(source.text, "aé");
            assert_eq!(source.encode(&source.text), bytes);
        }
    }
}
