//! Hard rules, and the paths and commands that they put off limits.

use crate::language::{command, cues};
use crate::model::markdown::{Document, Line, LineKind, is_list_item, without_markers};
use crate::snapshot::Snapshot;
use crate::text::{Span, Vocabulary, paths};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Forbidden {
    /// Editing this file, or anything in this folder.
    Editing(String),
    Running(String),
}

impl Forbidden {
    /// The deny rule that would enforce it.
    pub fn as_rule(&self, snapshot: &Snapshot) -> String {
        match self {
            Self::Editing(path) if snapshot.is_folder(path) => format!("Edit(/{path}/**)"),
            Self::Editing(path) => format!("Edit(/{path})"),
            Self::Running(command) => format!("Bash({command} *)"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Boundary {
    pub span: Span,
    pub forbidden: Forbidden,
}

pub(super) fn hard(document: &Document) -> Vec<Span> {
    let is_hard = |line: &Line<'_>| {
        let text = without_markers(line.text);
        // In the middle of a sentence these words mostly describe; a rule opens with one, or shouts it.
        let commands = |found: std::ops::Range<usize>| {
            let (before, word) = (text[..found.start].trim_end_matches(['*', '_', ' ']), &text[found]);
            let opens_clause =
                !before.ends_with(|character: char| character.is_alphanumeric() || "`,)".contains(character));
            opens_clause || !word.contains(char::is_lowercase) || (word == "must" && is_list_item(line.text))
        };
        let is_declared =
            || is_list_item(line.text) && !line.text.starts_with(' ') && is_under(document, line, &cues::HARD_HEADING);
        cues::HARD.find_all(text).any(commands) || is_declared()
    };
    let rules = document.prose().filter(|line| line.kind == LineKind::Prose).filter(is_hard);
    rules.map(|line| document.source.span_of(without_markers(line.text))).collect()
}

fn is_under(document: &Document, line: &Line<'_>, words: &Vocabulary) -> bool {
    document.heading_over(line.number).is_some_and(|heading| words.occurs_in(heading))
}

pub(super) fn boundaries(document: &Document, snapshot: &Snapshot) -> Vec<Boundary> {
    let source = &document.source;
    let editing = |span: Span| {
        let written = source.slice(span).trim_end_matches(['*', '/']).trim_start_matches('/');
        let mut candidates =
            [paths::parent(document.path()), ""].into_iter().filter_map(|folder| paths::join(folder, written));
        let path = candidates.find(|path| !path.is_empty() && snapshot.exists(path))?;
        Some(Boundary { span, forbidden: Forbidden::Editing(path) })
    };
    // A lone program, as in "never use `pip`", is a preference between tools.
    let running = |span: Span| {
        let text = source.slice(span);
        (command::is_command(text) && text.contains(' '))
            .then(|| Boundary { span, forbidden: Forbidden::Running(text.to_owned()) })
    };
    let mut found = Vec::new();
    for line in document.prose().filter(|line| line.kind == LineKind::Prose) {
        let whole = source.span_of(line.text);
        let Some(&first) = document.code_spans_in(whole).first() else { continue };
        let opens_item =
            is_list_item(line.text) && source.span_of(without_markers(line.text)).start() + 1 == first.start();
        let is_banning = |text: &str| cues::BOUNDARY_HEADING.occurs_in(text) && !cues::QUALIFIER.occurs_in(text);
        if opens_item
            && [document.lead_in(line.number), document.heading_over(line.number)].into_iter().flatten().any(is_banning)
        {
            found.extend(editing(first));
            continue;
        }
        for ban in cues::FORBID.find_all(line.text) {
            let (lead, rest) = cues::sentence_around(line.text, ban);
            let rest = skip_glue(rest);
            let is_conditional = cues::QUALIFIER.opens(without_markers(lead)).is_some();
            let named = |rest: &str| if is_conditional { Vec::new() } else { named_things(document, rest) };
            match cues::EDIT.opens(rest) {
                Some(verb) => found.extend(named(&rest[verb..]).into_iter().filter_map(editing)),
                None => {
                    found.extend(named(&rest[cues::RUN.opens(rest).unwrap_or(0)..]).into_iter().filter_map(running))
                }
            }
        }
    }
    found
}

fn skip_glue(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '*', '_', ',', ':', '/', '、', '：']);
        match cues::GLUE.opens(text) {
            Some(length) => text = &text[length..],
            None => return text,
        }
    }
}

/// The code spans that `rest` of a sentence lists, unless words follow that narrow the ban.
fn named_things(document: &Document, mut rest: &str) -> Vec<Span> {
    let mut things = Vec::new();
    while let Some((thing, after)) = skip_glue(rest).strip_prefix('`').and_then(|open| open.split_once('`')) {
        things.push(document.source.span_of(thing));
        rest = after;
    }
    let clause = rest.split([';', ',', '(', '—', '–', '，', '（', ':']).next().unwrap_or_default();
    let clause = clause.split(" - ").next().unwrap_or_default();
    let goes_on = skip_glue(clause).starts_with(char::is_alphanumeric) || cues::QUALIFIER.occurs_in(clause);
    let has_exception = cues::QUALIFIER.opens(rest.trim_start_matches([',', '(', ' ', '，', '（'])).is_some();
    if goes_on || has_exception { Vec::new() } else { things }
}
