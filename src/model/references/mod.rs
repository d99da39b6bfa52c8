//! The paths that a document names, in links, code spans, prose and drawn trees.

mod drawing;
mod resolve;

pub use drawing::is_drawing;
pub use resolve::{Resolution, near_miss, resolve};

use super::markdown::{Document, LineKind};
use crate::language::{command, cues};
use crate::snapshot::Snapshot;
use crate::text::{Span, Vocabulary, is_unspaced, paths};

pub(super) const FILE_WORDS: &str = include_str!("../../data/files.txt");
static EXTENSIONS: Vocabulary = Vocabulary::new(FILE_WORDS, "extensions");
static STAND_INS: Vocabulary = Vocabulary::new(FILE_WORDS, "stand-ins");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Link,
    Code,
    Prose,
    Drawing,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub span: Span,
    /// The path as meant: without a fragment or line number, and in a drawing with its parents.
    pub path: String,
    pub form: Form,
    pub resolution: Resolution,
}

pub fn has_known_extension(path: &str) -> bool {
    paths::extension(path).is_some_and(|extension| EXTENSIONS.has(extension) || extension == "MD")
}

/// The literal path in `word`, if it has the shape of one: not a pattern, route, package, address or stand-in.
pub fn literal_path(word: &str) -> Option<&str> {
    let word = word.split(['#', ':']).next().filter(|_| !word.contains("://"))?;
    let is_plain = |character: char| character.is_alphanumeric() || "/\\._-+".contains(character);
    let has_shape = has_known_extension(word) || word.ends_with('/') || word.starts_with("./") || word.contains('/');
    let is_literal = word.len() < 256 && word.chars().all(is_plain) && !word.contains("...") && !word.contains("//");
    // "a.yml/b.yml" is a choice between two files.
    let is_choice = word
        .trim_end_matches('/')
        .rsplit('/')
        .skip(1)
        .any(|part| has_known_extension(part) && !part.starts_with('.') && !part.ends_with(".js"));
    (has_shape && is_literal && !is_choice && !word.starts_with(['/', '\\', '-']) && word.contains(char::is_alphabetic))
        .then_some(word)
}

/// The words of `prose` that are literal paths with a known extension.
pub fn file_names_in(prose: &str) -> impl Iterator<Item = &str> {
    let is_break = |it: char| match it {
        ' ' | '\t' | '\n' | '(' | ')' | '"' | '\'' | ',' | ';' | '|' | '`' => true,
        _ => !it.is_ascii() && (it.is_whitespace() || is_unspaced(it) || "，。、：；（）「」".contains(it)),
    };
    let prose = if prose.contains('.') { prose } else { "" };
    prose.split(is_break).filter(|word| word.contains('.')).filter_map(|word| {
        let word = word.trim_start_matches("**").trim_end_matches(['.', ':', '!', '?']).trim_end_matches("**");
        literal_path(word).filter(|path| has_known_extension(path))
    })
}

/// Whether `path` has a made-up part, as in `path/to/foo.ts`.
pub fn is_stand_in(path: &str) -> bool {
    let stem = paths::file_name(path.trim_end_matches('/')).split('.').next().unwrap_or_default();
    let is_made_up = |part: &str| STAND_INS.is(part) && !["file", "name", "path", "example", "bar"].contains(&part);
    STAND_INS.is(stem)
        || path.contains("path/to")
        || path.contains("XX")
        || (stem.starts_with("My") && stem[2..].starts_with(char::is_uppercase))
        || path.split(['/', '-', '_', '.']).any(is_made_up)
}

/// Whether the heading or lead-in over `span` makes it an example, an option or something to be made.
pub fn is_introduced_as_hypothetical(document: &Document, span: Span) -> bool {
    let number = document.source.line_number(span.start());
    document.lead_in(number).is_some_and(cues::introduces_hypotheticals)
        || document.heading_over(number).is_some_and(|heading| cues::EXAMPLE.occurs_in(heading))
}

pub(super) fn find(document: &Document, snapshot: &Snapshot) -> Vec<Reference> {
    let (source, folder) = (&document.source, paths::parent(document.path()));
    let mut references = Vec::new();
    let mut add = |span: Span, written: &str, form: Form| {
        let path = written.replace('\\', "/");
        let mut resolution = resolve(&path, folder, form, snapshot);
        if matches!(resolution, Resolution::Missing | Resolution::Doubtful) {
            resolution = weigh(document, span, form, resolution);
        }
        references.push(Reference { span, path, form, resolution });
    };
    for link in &document.links {
        let target = link.target.split(['#', '?']).next().unwrap_or_default();
        let decoded = percent_encoding::percent_decode_str(target).decode_utf8_lossy();
        if !target.contains([':', '<', '{', '$', '*', '@']) && (literal_path(&decoded.replace(' ', "_")).is_some()) {
            let whole = source.slice(link.span);
            let span = whole.rfind(target).map_or(link.span, |at| source.span_of(&whole[at..at + target.len()]));
            add(span, &decoded, Form::Link);
        }
    }
    for &span in document.code_spans.iter().filter(|span| !document.is_in_link(span.start())) {
        if let Some(path) = literal_path(source.slice(span)).filter(|_| !source.slice(span).contains(' ')) {
            add(source.span_of(path), path, Form::Code);
        }
    }
    for line in document.prose().filter(|line| line.kind == LineKind::Prose) {
        for path in file_names_in(line.text) {
            let span = source.span_of(path);
            if !document.is_in_code_span(span.start()) && !document.is_in_link(span.start()) {
                add(span, path, Form::Prose);
            }
        }
    }
    for block in document.code_blocks.iter().filter(|block| is_drawing(document, block)) {
        references.extend(drawing::references(document, block, snapshot));
    }
    references.sort_by_key(|reference| reference.span);
    references
}

/// What the words around a path that is not there make of it.
fn weigh(document: &Document, span: Span, form: Form, resolution: Resolution) -> Resolution {
    let source = &document.source;
    let line = source.line_at(span.start());
    let start = span.start() - source.span_of(line).start();
    let range = start..(start + span.range().len()).min(line.len());
    let (before, _) = cues::sentence_around(line, range.clone());
    // A script that is shown as a command is reported as one.
    let is_command = form == Form::Code && command::opens_with_command(source.slice(span));
    let is_excused = match form {
        Form::Link => cues::EXAMPLE.occurs_in(before.rsplit_once('[').map_or(before, |(lead, _)| lead)),
        _ => {
            cues::is_hypothetical(line, range.clone())
                || cues::is_to_be_made(line, range)
                || is_introduced_as_hypothetical(document, span)
        }
    };
    match resolution {
        _ if is_excused || is_command => Resolution::Unknown,
        Resolution::Doubtful if cues::READING.occurs_in(before) => Resolution::Missing,
        other => other,
    }
}
