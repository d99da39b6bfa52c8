//! What a sentence of an instruction file does: gives an example, forbids, makes a condition.

use std::ops::Range;

use crate::text::Vocabulary;

const DATA: &str = include_str!("../data/cues.txt");

pub static EXAMPLE: Vocabulary = Vocabulary::new(DATA, "example");
static CONDITIONAL: Vocabulary = Vocabulary::new(DATA, "conditional");
static ABSENT: Vocabulary = Vocabulary::new(DATA, "absent");
static CREATION: Vocabulary = Vocabulary::new(DATA, "creation");
static CREATION_AFTER: Vocabulary = Vocabulary::new(DATA, "creation-after");
pub static FORBID: Vocabulary = Vocabulary::new(DATA, "forbid");
static NEGATION: Vocabulary = Vocabulary::new(DATA, "negation");
pub static EDIT: Vocabulary = Vocabulary::new(DATA, "edit");
pub static RUN: Vocabulary = Vocabulary::new(DATA, "run");
pub static GLUE: Vocabulary = Vocabulary::new(DATA, "glue");
pub static QUALIFIER: Vocabulary = Vocabulary::new(DATA, "qualifier");
pub static HARD: Vocabulary = Vocabulary::new(DATA, "hard");
pub static HARD_HEADING: Vocabulary = Vocabulary::new(DATA, "hard-heading");
pub static BOUNDARY: Vocabulary = Vocabulary::new(DATA, "boundary");
pub static BOUNDARY_HEADING: Vocabulary = Vocabulary::new(DATA, "boundary-heading");
pub static COMPLETION: Vocabulary = Vocabulary::new(DATA, "completion");
pub static CHECKING: Vocabulary = Vocabulary::new(DATA, "checking");
pub static EVIDENCE: Vocabulary = Vocabulary::new(DATA, "evidence");
pub static READING: Vocabulary = Vocabulary::new(DATA, "reading");
pub static PLATITUDE: Vocabulary = Vocabulary::new(DATA, "platitude");
pub static PLACEHOLDER: Vocabulary = Vocabulary::new(DATA, "placeholder");
pub static SAMPLE_VALUE: Vocabulary = Vocabulary::new(DATA, "sample-value");

/// A cue further away than this is about something else. It also keeps the work on a huge line linear.
const REACH: usize = 240;

/// The parts of its sentence that stand before and after `range` of `line`.
pub fn sentence_around(line: &str, range: Range<usize>) -> (&str, &str) {
    let before = &line[line.ceil_char_boundary(range.start.saturating_sub(REACH))..range.start];
    let after = &line[range.end..line.floor_char_boundary(range.end + REACH)];
    let start = sentence_ends(before).last().unwrap_or(0);
    (&before[start..], &after[..sentence_ends(after).next().unwrap_or(after.len())])
}

/// The offset after each mark that closes a sentence.
fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(['.', '!', '?', '。', '；']).filter_map(move |(at, mark)| {
        let end = at + mark.len();
        let is_abbreviation =
            ["e.g", "i.e", "E.g", " ej", "z.B", " vs", " eg"].iter().any(|it| text[..at].ends_with(it));
        (!mark.is_ascii() || (text[end..].starts_with(' ') && !is_abbreviation)).then_some(end)
    })
}

/// Whether its sentence leaves open that the thing at `range` exists: as an example, an option, a ban or a memory.
pub fn is_hypothetical(line: &str, range: Range<usize>) -> bool {
    let (before, after) = sentence_around(line, range);
    let (before, after) = (without_code(before, true), without_code(after, false));
    let just_before = &before[before.ceil_char_boundary(before.len().saturating_sub(24))..];
    EXAMPLE.occurs_in(&before)
        || FORBID.occurs_in(&before)
        || NEGATION.occurs_in(just_before)
        || before.trim_end().ends_with(" as")
        || [&before, &after].iter().any(|side| CONDITIONAL.occurs_in(side) || ABSENT.occurs_in(side))
}

/// Whether its sentence has the path at `range` being made, and not read.
pub fn is_to_be_made(line: &str, range: Range<usize>) -> bool {
    let (before, after) = sentence_around(line, range);
    let before = without_code(before, true);
    let last = |words: &Vocabulary| words.find_all(&before).last().map(|found| found.start);
    last(&CREATION) > last(&READING) || CREATION_AFTER.occurs_in(&without_code(after, false))
}

/// Whether a heading, or the line that leads into a list or a code block, makes all that follows hypothetical.
pub fn introduces_hypotheticals(line: &str) -> bool {
    let line = without_code(&line[..line.floor_char_boundary(REACH)], true);
    [&EXAMPLE, &ABSENT, &CONDITIONAL, &FORBID, &CREATION].iter().any(|words| words.occurs_in(&line))
}

/// Whether a line leads into something that the reader is to write.
pub fn introduces_a_form(line: &str) -> bool {
    EXAMPLE.occurs_in(line) || CREATION.occurs_in(line)
}

/// `side` of a sentence without its code spans, whose words are names. The span that it was cut at may be open.
fn without_code(side: &str, is_before: bool) -> String {
    let side = if is_before { side } else { side.strip_prefix('`').unwrap_or(side) };
    side.split('`').step_by(2).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_x(line: &str) -> Range<usize> {
        line.find("X").map(|start| start..start + 1).unwrap()
    }

    #[test]
    fn a_cue_reaches_only_within_its_sentence() {
        for line in ["Add one, e.g. `X`.", "Read `X` if it exists.", "例如`X`", "Never use `X`."] {
            assert!(is_hypothetical(line, at_x(line)), "{line}");
        }
        for line in ["Read `X` for terms, e.g. shard.", "Never guess. Read `X`.", "See `old/if.ts` and `X`."] {
            assert!(!is_hypothetical(line, at_x(line)), "{line}");
        }
    }
}
