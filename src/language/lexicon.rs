//! Splits prose into tokens and looks each one up in several vocabularies at once.

use crate::text::{Vocabulary, is_unspaced, is_word_char};

/// A set of a lexicon's sections, a bit each.
pub type Kinds = u32;

const SLOTS: usize = 8192;
/// How many letters decide a word's slot. No stem may be shorter.
const OPENING: usize = 4;
/// A quotation mark with no partner within this many bytes is only a mark.
const LONGEST_QUOTATION: usize = 160;

/// Sections of one data file. A table of how their phrases open spares most words any lookup.
pub struct Lexicon {
    sections: [Option<Vocabulary>; Kinds::BITS as usize],
    openings: Vec<Kinds>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// A word, a listed phrase, or a run of unspaced letters between listed phrases.
    Word,
    /// Anything that starts with a digit: `12`, `200ms`, `3/4`, `2026-03-02`.
    Number,
    /// A path, file name or identifier.
    Name,
    /// Text between backticks.
    Code,
    Quotation,
    /// Punctuation, a symbol or a line break.
    Mark,
    /// What lies before and after the text.
    #[default]
    Edge,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'a> {
    pub text: &'a str,
    pub shape: Shape,
    /// The sections that list the longest phrase found here.
    pub kinds: Kinds,
}

impl Token<'_> {
    pub fn is(&self, kinds: Kinds) -> bool {
        self.kinds & kinds != 0
    }

    /// Whether no word runs on into this token.
    pub fn is_break(&self) -> bool {
        matches!(self.shape, Shape::Mark | Shape::Edge)
    }

    pub fn is_unspaced(&self) -> bool {
        self.text.starts_with(is_unspaced)
    }

    /// About how many words this is. In unspaced scripts two letters make a word.
    pub fn words(&self) -> usize {
        match self.shape {
            Shape::Mark | Shape::Edge => 0,
            _ if self.is_unspaced() => (self.text.len() / 6).max(1),
            _ => 1,
        }
    }
}

impl Lexicon {
    pub fn new(data: &'static str, names: &[(Kinds, &'static str)]) -> Self {
        let mut lexicon = Self { sections: Default::default(), openings: vec![0; SLOTS] };
        for &(kind, name) in names {
            let section = lexicon.sections[kind.trailing_zeros() as usize].insert(Vocabulary::new(data, name));
            for phrase in section.phrases() {
                debug_assert!(!phrase.ends_with('*') || phrase.len() > OPENING, "the stem {phrase} is too short");
                lexicon.openings[slot(phrase)] |= kind;
            }
        }
        lexicon
    }

    /// Whether a phrase of the `wanted` sections occurs anywhere, even in quotes. Much quicker than reading tokens.
    pub fn mentions(&self, text: &str, wanted: Kinds) -> bool {
        let mut is_in_word = false;
        text.bytes().enumerate().any(|(at, byte)| {
            let was_in_word = std::mem::replace(&mut is_in_word, byte.is_ascii_alphanumeric());
            let may_open = (is_in_word && !was_in_word) || byte >= 0xc0;
            may_open && self.longest(&text[at..], wanted).0 != 0
        })
    }

    pub fn tokens<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Token<'a>> {
        let mut at = 0;
        std::iter::from_fn(move || {
            at += text.as_bytes()[at..].iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
            let (before, rest) = text.split_at(at);
            let (mut shape, mut length) = measure(before, rest);
            let (kinds, phrase_length) = self.longest(rest, Kinds::MAX);
            // A phrase that covers only part of `fast-forward` or `pass.ts` is not that word.
            let is_listed = phrase_length >= length;
            if is_listed {
                (shape, length) = (Shape::Word, phrase_length);
            } else if rest.starts_with(is_unspaced) {
                let ends_run = |&(index, letter): &(usize, char)| {
                    !is_unspaced(letter) || self.longest(&rest[index..], Kinds::MAX).0 != 0
                };
                length = rest.char_indices().skip(1).find(ends_run).map_or(rest.len(), |(index, _)| index);
            }
            at += length;
            Some(Token { text: &rest[..length], shape, kinds: if is_listed { kinds } else { 0 } })
        })
    }

    #[inline]
    fn longest(&self, text: &str, wanted: Kinds) -> (Kinds, usize) {
        let (mut candidates, mut kinds, mut longest) = (self.openings[slot(text)] & wanted, 0, 0);
        while candidates != 0 {
            let number = candidates.trailing_zeros();
            candidates &= candidates - 1;
            match self.sections[number as usize].as_ref().and_then(|section| section.opens(text)) {
                Some(length) if length > longest => (kinds, longest) = (1 << number, length),
                Some(length) if length == longest => kinds |= 1 << number,
                _ => {}
            }
        }
        (kinds, longest)
    }
}

/// A hash of a text's first letters in any case, which a phrase shares with every text that it opens.
fn slot(text: &str) -> usize {
    let letters = text.bytes().take(OPENING).take_while(u8::is_ascii_alphanumeric);
    let opening = match letters.fold(0, |opening, letter| opening << 8 | u32::from(letter | 0x20)) {
        0 => text.chars().next().map_or(0, |first| u32::from(first) | 0x20),
        opening => opening,
    };
    (opening.wrapping_mul(0x9e37_79b1) >> 16) as usize % SLOTS
}

/// The shape and length of the token that `rest` begins with, if no phrase is listed there.
fn measure(before: &str, rest: &str) -> (Shape, usize) {
    let first = rest.chars().next().unwrap_or_default();
    let closer = match first {
        _ if is_word_char(first) => return measure_word(rest),
        _ if is_unspaced(first) => return (Shape::Word, first.len_utf8()),
        '/' if rest[1..].starts_with(|it: char| it.is_ascii_alphabetic()) => {
            return (Shape::Name, 1 + measure_word(&rest[1..]).1);
        }
        '`' => {
            let fenced = |fence: &str| Some(rest.strip_prefix(fence)?.find(fence)? + 2 * fence.len());
            return fenced("``").or_else(|| fenced("`")).map_or((Shape::Mark, 1), |length| (Shape::Code, length));
        }
        '"' => '"',
        '\'' if !before.ends_with(is_word_char) => '\'',
        '“' => '”',
        '‘' => '’',
        '„' => '“',
        '«' => '»',
        '「' => '」',
        '『' => '』',
        _ => return (Shape::Mark, first.len_utf8()),
    };
    let mut line = rest.char_indices().skip(1).take_while(|&(index, it)| index < LONGEST_QUOTATION && it != '\n');
    match line.find(|&(_, it)| it == closer) {
        Some((index, _)) => (Shape::Quotation, index + closer.len_utf8()),
        None => (Shape::Mark, first.len_utf8()),
    }
}

fn measure_word(text: &str) -> (Shape, usize) {
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    let (mut length, mut is_name) = (0, false);
    loop {
        length += text.as_bytes()[length..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let mut rest = text[length..].chars();
        match rest.next() {
            Some(' ') | None => break,
            Some(letter) if is_word_char(letter) => is_name |= letter == '_',
            // "12 passed/3 skipped" is no path.
            Some('/') if !is_number && !is_name && rest.as_str().starts_with(|it: char| it.is_ascii_digit()) => break,
            Some('.' | '/' | '\\') if rest.as_str().starts_with(is_word_char) => is_name = true,
            Some('-') if rest.as_str().starts_with(is_word_char) => {}
            Some(':') if is_number && rest.as_str().starts_with(|it: char| it.is_ascii_digit()) => {}
            _ => break,
        }
        length = text.len() - rest.as_str().len();
    }
    let shape = match (is_number, is_name) {
        (true, _) => Shape::Number,
        (_, true) => Shape::Name,
        _ => Shape::Word,
    };
    (shape, length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(String, Shape, Kinds)> {
        let lexicon = Lexicon::new("\n[a]\nfast | élégant* | 正常\n[b]\nfast | fast lane", &[(1, "a"), (2, "b")]);
        lexicon.tokens(text).map(|token| (token.text.to_owned(), token.shape, token.kinds)).collect()
    }

    #[test]
    fn the_longest_phrase_wins_and_names_all_of_its_sections() {
        let kinds: Vec<_> = read("Fast fast lane fast-forward Élégante 页面正常").iter().map(|it| it.2).collect();
        assert_eq!(kinds, [3, 2, 0, 1, 0, 1]);
    }

    #[test]
    fn names_numbers_and_quotations_are_single_tokens() {
        use Shape::*;
        let shapes: Vec<_> = read("src/fast.rs 10:30 'so fast' ``a ` b`` it's `").iter().map(|it| it.1).collect();
        assert_eq!(shapes, [Name, Number, Quotation, Code, Word, Mark, Word, Mark]);
    }
}
