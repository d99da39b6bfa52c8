//! Finds a map of the code: several real folders, files or modules, drawn as a tree or listed with their jobs.

use super::DATA;
use super::description::word_count;
use crate::language::{command, placeholder};
use crate::model::discovery;
use crate::model::markdown::{Document, Line, LineKind, is_list_item, without_markers};
use crate::model::references::has_known_extension;
use crate::snapshot::Snapshot;
use crate::text::{Span, Vocabulary, is_unspaced, paths};

pub(super) static LAYOUT: Vocabulary = Vocabulary::new(DATA, "layout");
static PARTS: Vocabulary = Vocabulary::new(DATA, "parts");

const MIN_PARTS: usize = 3;
/// Entries further apart than this many lines are scattered mentions. A heading that announces a map allows more.
const MAX_GAP: usize = 4;
const MAX_ANNOUNCED_GAP: usize = 12;
/// An entry names its part within this many bytes.
const REACH: usize = 240;

pub(super) fn find(document: &Document, snapshot: &Snapshot) -> Option<Span> {
    let mut sections = document.sections.iter().peekable();
    // The last line of the section that announces a map, and whether the nearest heading announces named parts.
    let (mut announced_until, mut lists_parts) = (0, false);
    let mut entries: Vec<(Line<'_>, &str)> = Vec::new();
    for line in document.lines() {
        if let Some(section) = sections.next_if(|section| section.first_line == line.number) {
            let title = document.source.slice(section.title);
            lists_parts = PARTS.occurs_in(title);
            if section.level > 1 && line.number > announced_until && LAYOUT.occurs_in(title) {
                announced_until = section.last_line;
                entries.clear();
            }
        }
        let is_announced = line.number <= announced_until;
        let text = &line.text[..line.text.floor_char_boundary(REACH)];
        let part = match line.kind {
            LineKind::Code => drawn_part(text, is_announced).filter(|name| is_part(name, snapshot)),
            LineKind::Prose | LineKind::Heading => listed_part(line.kind, text, is_announced, snapshot)
                .or_else(|| named_part(text).filter(|_| lists_parts)),
            LineKind::Blank | LineKind::Aside => None,
        };
        let Some(part) = part.filter(|_| placeholder::find(text).is_none()) else { continue };
        let is_far = |last: &Line<'_>| match is_announced {
            true => line.number - last.number > MAX_ANNOUNCED_GAP && last.kind != LineKind::Heading,
            false => line.number - last.number > MAX_GAP,
        };
        if entries.last().is_some_and(|(last, _)| is_far(last)) {
            entries.clear();
        }
        if entries.iter().all(|(_, known)| *known != part) {
            entries.push((line, part));
        }
        if entries.len() == MIN_PARTS {
            let span = |line: &Line<'_>| document.source.span_of(line.text.trim());
            return Some(Span::new(span(&entries[0].0).start(), span(&line).end()));
        }
    }
    None
}

/// The name on a line of a drawn tree.
fn drawn_part(line: &str, is_announced: bool) -> Option<&str> {
    let text = line.trim_start_matches(|it: char| it.is_whitespace() || "|`+-".contains(it) || is_box(it));
    let name = first_word(text);
    let is_drawn = line.contains(is_box) || name.ends_with('/') || (is_announced && is_path(name));
    (is_drawn && !command::is_script_path(name) && !name.starts_with("//")).then(|| name.trim_start_matches('/'))
}

fn is_box(character: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&character)
}

/// The real part that a list item, table row or heading is about, if it also says what the part is for.
fn listed_part<'a>(kind: LineKind, line: &'a str, is_announced: bool, snapshot: &Snapshot) -> Option<&'a str> {
    let is_entry = is_list_item(line) || line.starts_with(['|', '`', '*']) || line.contains(is_box);
    if !(is_entry || (is_announced && kind == LineKind::Heading)) {
        return None;
    }
    let text = without_markers(line).trim_start_matches(|it: char| it == '[' || it == ' ' || is_box(it));
    let opening = first_word(text.trim_start_matches(['`', '*']));
    let is_marked = is_path(opening) || (is_announced && (text.starts_with('`') || line.contains("**")));
    // Away from a heading that announces a map, a path later in the line is only a mention.
    let quoted = text.split('`').skip(1).step_by(2).filter(|name| is_path(name) && !name.contains(' '));
    let later = quoted.take(if is_announced || line.starts_with('|') { 3 } else { 0 });
    let has_job = |name: &&str| kind == LineKind::Heading || word_count(text) > word_count(name);
    is_marked.then_some(opening).into_iter().chain(later).filter(has_job).find(|name| is_part(name, snapshot))
}

/// The name in "- **Gateway**: routes each request to a model".
fn named_part(line: &str) -> Option<&str> {
    let (name, job) = line.split_once("**").filter(|_| is_list_item(line))?.1.split_once("**")?;
    (word_count(job) >= 4).then_some(name)
}

fn first_word(text: &str) -> &str {
    let is_end = |it: char| it.is_whitespace() || is_unspaced(it) || "`*:：,#|(（]".contains(it);
    text.split(is_end).next().unwrap_or_default()
}

fn is_path(name: &str) -> bool {
    name.contains('/') || has_known_extension(name)
}

/// Whether `written` is in the tree, and is neither a document nor part of the harness.
fn is_part(written: &str, snapshot: &Snapshot) -> bool {
    let path = written.trim_start_matches("./").trim_matches('/');
    let name = paths::file_name(path);
    let is_document = paths::extension(name).is_some_and(|it| it.eq_ignore_ascii_case("md") || it == "txt");
    let is_aside = path.starts_with('.') || path.starts_with("docs/") || discovery::classify(name).is_some();
    // In prose, `/team` is as likely a route or a slash command.
    let is_tail = |real: &str| real.ends_with(path) && !real.starts_with('.') && !written.starts_with('/');
    let is_real = || snapshot.exists(path) || snapshot.named(name).take(64).any(is_tail);
    !name.is_empty() && !is_document && !is_aside && is_real()
}
