//! `@path` imports.

use crate::model::markdown::{Document, LineKind};
use crate::model::references::has_known_extension;
use crate::snapshot::{ReadError, Snapshot};
use crate::text::{Span, paths};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImportTarget {
    /// The path of the file, with links followed.
    File(String),
    /// It is plainly a path, and nothing is at this one.
    Missing(String),
    /// It lies outside the root, or is ignored, or is a folder.
    Unseen,
}

#[derive(Clone, Debug)]
pub struct Import {
    /// With its `@`.
    pub span: Span,
    pub target: ImportTarget,
}

pub(super) fn find(document: &Document, snapshot: &Snapshot) -> Vec<Import> {
    let source = &document.source;
    let import_at = |at: usize| {
        let before = source.text[..at].trim_end_matches(['*', '_']);
        let is_prose = matches!(document.line(source.line_number(at)).kind, LineKind::Prose | LineKind::Heading);
        if !(before.is_empty() || before.ends_with(char::is_whitespace)) || !is_prose || document.is_in_code_span(at) {
            return None;
        }
        let written = written_path(&source.text[at + 1..]);
        let target = resolve(&written.replace("\\ ", " "), paths::parent(document.path()), snapshot)?;
        Some(Import { span: Span::new(at, at + 1 + written.len()), target })
    };
    memchr::memchr_iter(b'@', source.text.as_bytes()).filter_map(import_at).collect()
}

/// The path at the start of `text`, without a fragment or the punctuation that closes its sentence.
fn written_path(text: &str) -> &str {
    let ends = |(at, character): &(usize, char)| {
        let is_escaped = *character == ' ' && text[..*at].ends_with('\\');
        (character.is_whitespace() && !is_escaped) || "#@，。、；：（）".contains(*character)
    };
    let end = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
    text[..end].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '*', '_', '"', '\''])
}

fn resolve(written: &str, folder: &str, snapshot: &Snapshot) -> Option<ImportTarget> {
    let is_relative = written.starts_with("./") || written.starts_with("../");
    let is_plainly_a_path =
        (is_relative || has_known_extension(written)) && !written.contains(['<', '{', '*', '$', '(', '[']);
    let Some(path) = paths::join(folder, written).filter(|_| !written.starts_with('~') && !written.is_empty()) else {
        return is_plainly_a_path.then_some(ImportTarget::Unseen);
    };
    if !is_plainly_a_path && snapshot.entry(&path).is_none() {
        return None;
    }
    match snapshot.read_listed(&path) {
        Ok(source) => Some(ImportTarget::File(source.path.clone())),
        Err(ReadError::Missing | ReadError::DanglingLink(_))
            if is_plainly_a_path && !snapshot.is_out_of_sight(&path) =>
        {
            Some(ImportTarget::Missing(path))
        }
        Err(ReadError::TooLarge | ReadError::Io(_)) => Some(ImportTarget::File(path)),
        // The root's own instruction files are read even when they are ignored.
        _ if !path.contains('/') && crate::model::discovery::instruction_role(&path).is_some() => {
            Some(ImportTarget::File(path))
        }
        _ => is_plainly_a_path.then_some(ImportTarget::Unseen),
    }
}
