//! Finds the sentence that says what a project is.

use super::DATA;
use super::layout::LAYOUT;
use crate::language::{command, placeholder};
use crate::model::instructions::{Instruction, Role};
use crate::model::markdown::{Document, Line, LineKind, is_list_item, without_markers};
use crate::text::{Span, Vocabulary, is_unspaced, paths};

static OVERVIEW: Vocabulary = Vocabulary::new(DATA, "overview");
static OVERVIEW_ALONE: Vocabulary = Vocabulary::new(DATA, "overview-alone");
static SUBJECT: Vocabulary = Vocabulary::new(DATA, "subject");
static USAGE: Vocabulary = Vocabulary::new(DATA, "usage");
static COPULA: Vocabulary = Vocabulary::new(DATA, "copula");
static ARTICLE: Vocabulary = Vocabulary::new(DATA, "article");
static META: Vocabulary = Vocabulary::new(DATA, "meta");
static ORDER: Vocabulary = Vocabulary::new(DATA, "order");
static SCAFFOLD: Vocabulary = Vocabulary::new(DATA, "scaffold");

/// Fewer words are a title.
const MIN_WORDS: usize = 4;
/// A description is among the first paragraphs of its document.
const MAX_PARAGRAPHS: usize = 12;
/// A description shows itself within this many bytes of a line.
const REACH: usize = 600;
/// The project's name ends within this many bytes of the start of its definition.
const NAME_REACH: usize = 48;

/// How much a document's place and name promise that it describes the project.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Promise {
    /// Whatever opens a README is about the project.
    Readme,
    /// Instructions and overview pages may as well open with something else.
    General,
    /// A page on one topic describes that topic, even under "Overview".
    Topic,
}

pub(super) fn find(file: &Instruction) -> Option<Span> {
    let (document, promise) = (&file.document, promise_of(file));
    let (mut paragraphs, mut is_generated) = (0, false);
    for line in document.lines().filter(|line| opens_paragraph(document, line)) {
        let whole = plain(line.text);
        let (label, text) = split_label(&whole);
        // After a generator's first paragraph come its others, so only a heading can still announce the owner's words.
        let is_scaffold = is_boilerplate(&whole);
        is_generated |= is_scaffold;
        if is_scaffold || !could_describe(line.text, text) {
            continue;
        }
        paragraphs += 1;
        let is_early = paragraphs <= MAX_PARAGRAPHS && !is_generated;
        let is_opening = is_early && !is_list_item(line.text) && is_above_sections(document, line.number);
        let is_announced = match label {
            Some(label) if announces(label) => is_early,
            _ => document.heading_over(line.number).is_some_and(announces),
        };
        let describes = match promise {
            _ if is_early && SUBJECT.opens(text).is_some() => true,
            Promise::Readme => is_announced || (is_opening && label.is_none()) || (is_early && defines(text)),
            Promise::General => is_announced || (is_opening && defines(text)),
            Promise::Topic => false,
        };
        if describes {
            return Some(paragraph(document, line));
        }
    }
    None
}

/// The text from `first` to the end of its paragraph.
fn paragraph(document: &Document, first: Line<'_>) -> Span {
    let following = (first.number + 1..).map(|number| document.line(number));
    let rest = following.take_while(|line| line.kind == LineKind::Prose && !opens_paragraph(document, line));
    let start = document.source.span_of(first.text.trim_start_matches(['>', '-', ' ', '\t'])).start();
    Span::new(start, document.source.span_of(rest.last().unwrap_or(first).text).end())
}

/// Whether `text` is what a project generator wrote.
pub fn is_boilerplate(text: &str) -> bool {
    SCAFFOLD.occurs_in(text)
}

fn promise_of(file: &Instruction) -> Promise {
    let stem = paths::file_name(file.path()).split('.').next().unwrap_or_default().replace(['-', '_'], " ");
    let is_overview =
        announces(&stem) || ["architecture", "prd", "spec"].iter().any(|it| stem.eq_ignore_ascii_case(it));
    match file.role {
        _ if stem.eq_ignore_ascii_case("readme") && file.names.iter().any(|name| !name.contains('/')) => {
            Promise::Readme
        }
        Role::Root | Role::Imported => Promise::General,
        _ if is_overview => Promise::General,
        _ => Promise::Topic,
    }
}

fn opens_paragraph(document: &Document, line: &Line<'_>) -> bool {
    let above = document.line(line.number - 1);
    let continues = above.kind == LineKind::Prose
        && !is_list_item(line.text)
        && !line.text.trim_start().starts_with(['<', '*'])
        && word_count(&plain(above.text)) >= MIN_WORDS;
    line.kind == LineKind::Prose && !continues && !line.text.trim_start().starts_with('|')
}

/// Whether nothing but titles stands over line `number`.
fn is_above_sections(document: &Document, number: usize) -> bool {
    let headings = document.sections.partition_point(|section| section.first_line <= number);
    headings <= 1 || (headings == 2 && document.sections[1].level == 1)
}

/// Whether `heading` introduces the project, and not one side of it as "Architecture overview" does.
fn announces(heading: &str) -> bool {
    let heading = &heading[..heading.floor_char_boundary(REACH)];
    let is_short = |found: std::ops::Range<usize>| word_count(heading) <= word_count(&heading[found]) + 3;
    (OVERVIEW.find(heading).is_some_and(is_short) && !LAYOUT.occurs_in(heading))
        || OVERVIEW_ALONE.is(heading.trim_matches(|it: char| !it.is_alphabetic()))
}

fn could_describe(written: &str, text: &str) -> bool {
    let first_sentence = text.split(['。', '！']).next().and_then(|it| it.split(". ").next()).unwrap_or(text);
    let links = written.matches("](").count();
    let is_menu = links * 3 > word_count(text) || (links > 1 && text.contains(['·', '|', '•']));
    let names_a_tool = SUBJECT.opens(text).is_some_and(|end| USAGE.opens(text[end..].trim_start()).is_some());
    word_count(text) >= MIN_WORDS
        && !is_menu
        && !names_a_tool
        && !written.starts_with('#')
        && !text.starts_with(['[', '(', '{', '@'])
        && placeholder::find(written).is_none()
        && ORDER.opens(text).is_none()
        && !META.occurs_in(first_sentence)
        && !command::is_command(text)
}

/// Whether `text` has the form "A tool that …", "Name is a …" or "Name — …".
fn defines(text: &str) -> bool {
    let is_early = |offset: usize| offset <= NAME_REACH;
    ARTICLE.opens(text).is_some()
        || COPULA.find(text).is_some_and(|found| is_early(found.start))
        || text.find(" — ").is_some_and(|dash| word_count(&text[..dash]) <= 3 && !text[..dash].contains(['.', '/']))
}

/// "Purpose: sells tickets" as its label and the rest.
fn split_label(text: &str) -> (Option<&str>, &str) {
    match text.split_once(": ").or_else(|| text.split_once('：')) {
        Some((label, rest)) if word_count(label) <= 3 => (Some(label), rest.trim_start()),
        _ => (None, text),
    }
}

/// The words of `line` without its markup, images and link targets.
fn plain(line: &str) -> String {
    let mut rest = without_markers(&line[..line.floor_char_boundary(REACH)]);
    let mut text = String::new();
    while let Some(character) = rest.chars().next() {
        let past = |closing: char| rest.split_once(closing).map_or("", |(_, after)| after);
        rest = match character {
            '<' => past('>'),
            '!' if rest.starts_with("![") => past(')'),
            ']' if rest.starts_with("](") => past(')'),
            '[' if rest.contains("](") => &rest[1..],
            '*' | '`' => &rest[1..],
            _ => {
                text.push(character);
                &rest[character.len_utf8()..]
            }
        };
    }
    text.trim_start_matches(|it: char| !it.is_alphanumeric() && !"[({@".contains(it)).trim_end().to_owned()
}

/// Two characters of a script without spaces count as a word.
pub(super) fn word_count(text: &str) -> usize {
    let is_word = |word: &&str| word.contains(char::is_alphabetic) && !word.contains("://") && !word.contains('=');
    let spaced = text.split(|it: char| it.is_whitespace() || is_unspaced(it)).filter(is_word).count();
    spaced + text.chars().filter(|&it| is_unspaced(it)).count() / 2
}
