//! Word lists kept as data.
//!
//! A data file holds `[section]` headings, each followed by lines of phrases separated by ` | `. A line that starts with
//! `# ` is a comment. A phrase matches in any letter case and only as whole words; one that ends in `*` is a stem.
//! Phrases in scripts that join their words (Chinese, Japanese, Korean) match anywhere.

use std::ops::Range;
use std::sync::OnceLock;

const BUCKETS: usize = 1024;

/// One section of a data file, indexed on first use.
pub struct Vocabulary {
    data: &'static str,
    section: &'static str,
    index: OnceLock<Index>,
}

/// Phrases chained by their first bytes. Building automata for all of our lists would outlast a whole small run.
struct Index {
    phrases: Vec<&'static str>,
    /// For each bucket, then for each phrase: one more than the number of the next phrase to try, or 0.
    first: Box<[u16; BUCKETS]>,
    next: Vec<u16>,
}

impl Vocabulary {
    pub const fn new(data: &'static str, section: &'static str) -> Self {
        Self { data, section, index: OnceLock::new() }
    }

    /// The phrases as written.
    pub fn phrases(&self) -> &[&'static str] {
        &self.index().phrases
    }

    /// Whether `text` is one of the phrases, in the same letter case.
    pub fn has(&self, text: &str) -> bool {
        self.index().candidates(text).any(|phrase| phrase == text)
    }

    /// Whether the whole of `text` is one of the phrases, in any letter case.
    pub fn is(&self, text: &str) -> bool {
        self.opens(text) == Some(text.len())
    }

    /// The length of the longest phrase that `text` begins with.
    pub fn opens(&self, text: &str) -> Option<usize> {
        self.index().candidates(text).filter_map(|phrase| match_length(phrase, text)).max()
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.find_all(text).next()
    }

    /// The longest match at each place, without overlaps. A stem's match runs to the end of its word.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut at = 0;
        std::iter::from_fn(move || {
            while at < text.len() {
                let (start, rest) = (at, &text[at..]);
                if let Some(length) = self.opens(rest) {
                    at += length;
                    return Some(start..at);
                }
                at += match word_length(rest) {
                    0 => rest.chars().next().map_or(1, char::len_utf8),
                    length => length + usize::from(rest.as_bytes().get(length) == Some(&b' ')),
                };
            }
            None
        })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let heading = format!("\n[{}]", self.section);
            let start = memchr::memmem::find(self.data.as_bytes(), heading.as_bytes());
            let body = &self.data[start.expect("the data file has this section") + heading.len()..];
            let lines = body.lines().take_while(|line| !(line.starts_with('[') && line.ends_with(']')));
            let phrases = lines.filter(|line| !line.starts_with("# ")).flat_map(|line| line.split('|'));
            Index::new(phrases.map(str::trim_ascii).filter(|phrase| !phrase.is_empty()).collect())
        })
    }
}

impl Index {
    fn new(phrases: Vec<&'static str>) -> Self {
        let mut first = Box::new([0; BUCKETS]);
        let chain = |(number, phrase): (usize, &&str)| std::mem::replace(&mut first[bucket(phrase)], number as u16 + 1);
        let next = phrases.iter().enumerate().map(chain).collect();
        Self { phrases, first, next }
    }

    fn candidates(&self, text: &str) -> impl Iterator<Item = &'static str> {
        let mut link = self.first[bucket(text)];
        std::iter::from_fn(move || {
            let number = usize::from(link.checked_sub(1)?);
            link = self.next[number];
            Some(self.phrases[number])
        })
    }
}

/// A hash of how a text begins, which a phrase shares with every text that it opens.
fn bucket(text: &str) -> usize {
    match text.as_bytes() {
        [] => 0,
        [first, second, ..] if first.is_ascii_alphanumeric() && second.is_ascii_alphanumeric() => {
            (usize::from(first | 0x20) * 31 + usize::from(second | 0x20)) % BUCKETS
        }
        [first, ..] if first.is_ascii() => usize::from(first.to_ascii_lowercase()),
        _ => text.chars().next().map_or(0, |first| fold(first) as usize % BUCKETS),
    }
}

fn fold(character: char) -> char {
    match character {
        '\0'..='\x7f' => character.to_ascii_lowercase(),
        '’' => '\'',
        '\u{a0}' => ' ',
        '\u{2000}'.. => character,
        _ => character.to_lowercase().next().unwrap_or(character),
    }
}

fn match_length(phrase: &str, text: &str) -> Option<usize> {
    let (wanted, is_stem) = phrase.strip_suffix('*').map_or((phrase, false), |stem| (stem, true));
    let mut characters = text.chars();
    for expected in wanted.chars() {
        if fold(characters.next()?) != fold(expected) {
            return None;
        }
    }
    let rest = characters.as_str();
    let overhang = if wanted.ends_with(is_word_char) { word_length(rest) } else { 0 };
    (is_stem || overhang == 0).then_some(text.len() - rest.len() + overhang)
}

fn word_length(text: &str) -> usize {
    text.find(|character| !is_word_char(character)).unwrap_or(text.len())
}

/// Whether `character` continues a word of a script that separates its words.
pub fn is_word_char(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || character == '_'
    } else {
        character < '\u{2000}' && character.is_alphanumeric()
    }
}

/// Whether `character` is a Chinese, Japanese or Korean letter.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    static WORDS: Vocabulary =
        Vocabulary::new("# Test.\n[words]\nwork | works well | clean* | élégant | 正常\n[next]\nx", "words");

    fn found(text: &str) -> Vec<&str> {
        WORDS.find_all(text).map(|range| &text[range]).collect()
    }

    #[test]
    fn phrases_match_whole_words_in_any_case() {
        assert_eq!(found("Network x WORKS WELL, work; workshop Élégant"), ["WORKS WELL", "work", "Élégant"]);
    }

    #[test]
    fn stems_and_unspaced_scripts_need_no_boundary() {
        assert_eq!(found("页面正常work unclean cleanly"), ["正常", "work", "cleanly"]);
    }

    #[test]
    fn lookups_differ_in_letter_case() {
        assert!(WORDS.has("work") && !WORDS.has("Work") && WORDS.is("Work") && !WORDS.is("work it"));
    }
}
