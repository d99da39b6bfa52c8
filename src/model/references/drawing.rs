//! Folder trees drawn in code blocks, with box characters or by indentation.

use super::{
    Form, Reference, Resolution, has_known_extension, is_introduced_as_hypothetical, is_stand_in, literal_path, resolve,
};
use crate::language::cues;
use crate::model::markdown::{CodeBlock, Document};
use crate::snapshot::Snapshot;
use crate::text::{Span, paths};

/// Deeper entries are not followed, so that paths stay short.
const MAX_DEPTH: usize = 32;

/// One line of a drawing.
struct Row<'a> {
    column: usize,
    name: &'a str,
    remark: &'a str,
}

fn row(line: &str) -> Option<Row<'_>> {
    let text =
        line.trim_start_matches([' ', '\t', '│', '├', '└', '─', '|', '`', '+', '-', '\u{a0}', '┃', '┣', '┗', '━']);
    let (name, remark) = text.split_at(text.find([' ', '\t', '#', '（', '(']).unwrap_or(text.len()));
    (!name.is_empty()).then(|| Row { column: line[..line.len() - text.len()].chars().count(), name, remark })
}

pub fn is_drawing(document: &Document, block: &CodeBlock) -> bool {
    let lines = || block.lines.clone().map(|number| document.source.line(number));
    let names_path =
        |row: &Row<'_>| row.name.ends_with('/') || (has_known_extension(row.name) && !row.name.starts_with("./"));
    let (rows, paths) =
        lines().filter_map(row).fold((0, 0), |(rows, paths), row| (rows + 1, paths + usize::from(names_path(&row))));
    let has_shape = lines()
        .any(|line| line.contains("├─") || line.contains("└─") || row(line).is_some_and(|row| row.name.ends_with('/')));
    has_shape && paths >= 2 && paths * 2 > rows
}

pub(super) fn references(document: &Document, block: &CodeBlock, snapshot: &Snapshot) -> Vec<Reference> {
    let (source, folder) = (&document.source, paths::parent(document.path()));
    let rows: Vec<_> = block.lines.clone().filter_map(|number| row(source.line(number))).collect();
    // Each open parent's column, and the real folder that it stands for if there is one.
    let mut parents: Vec<(usize, Option<String>)> = Vec::new();
    let mut references = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        while parents.pop_if(|(column, _)| *column >= row.column).is_some() {}
        let name = row.name.trim_start_matches('/');
        let has_children = rows.get(index + 1).is_some_and(|next| next.column > row.column);
        let is_literal = literal_path(name).is_some() || (has_children && literal_path(&format!("{name}/")).is_some());
        let (path, resolution) = match parents.last() {
            _ if !is_literal || parents.len() > MAX_DEPTH => (String::new(), Resolution::Unknown),
            None => (name.to_owned(), top_level(name, folder, snapshot)),
            Some((_, Some(parent))) => below(parent, name, snapshot),
            Some((_, None)) => (String::new(), Resolution::Unknown),
        };
        let stands_for = match &resolution {
            Resolution::Found(real) if !is_own_name(&rows, index, real, folder, snapshot) => Some(real.clone()),
            // The only top line is often the repository's own name.
            _ if index == 0 && rows[1..].iter().all(|other| other.column > row.column) => Some(folder.to_owned()),
            Resolution::Missing if !cues::is_hypothetical(row.remark, 0..0) && !is_stand_in(&path) => {
                paths::join("", &path)
            }
            _ => None,
        };
        let is_title = index == 0 && stands_for.as_deref() == Some(folder);
        parents.push((row.column, stands_for));
        let is_excused = || cues::is_hypothetical(row.remark, 0..0) || is_stand_in(&path);
        let resolution = if resolution == Resolution::Missing && (is_title || is_excused()) {
            Resolution::Unknown
        } else {
            resolution
        };
        if resolution != Resolution::Unknown {
            references.push(Reference { span: source.span_of(row.name), path, form: Form::Drawing, resolution });
        }
    }
    // A drawing that is mostly absent shows a plan, a convention or another repository.
    let found = references.iter().filter(|it| matches!(it.resolution, Resolution::Found(_))).count();
    let start = Span::of(source.line(block.lines.start), &source.text);
    let missing = references
        .iter()
        .filter(|it| {
            it.resolution == Resolution::Missing && snapshot.exists(paths::parent(it.path.trim_end_matches('/')))
        })
        .count();
    if found < 2 * missing || is_introduced_as_hypothetical(document, start) {
        references.retain(|reference| reference.resolution != Resolution::Missing);
    }
    references
}

/// Whether the top line names the repository, although a package inside it has the same name.
fn is_own_name(rows: &[Row<'_>], index: usize, real: &str, folder: &str, snapshot: &Snapshot) -> bool {
    let fits = |base: &str| {
        rows[1..].iter().filter(|row| paths::join(base, row.name).is_some_and(|path| snapshot.exists(&path))).count()
    };
    index == 0 && rows[1..].iter().all(|other| other.column > rows[0].column) && fits(folder) > fits(real)
}

fn top_level(name: &str, folder: &str, snapshot: &Snapshot) -> Resolution {
    match resolve(name, folder, Form::Drawing, snapshot) {
        Resolution::Unknown | Resolution::Doubtful => below(folder, name, snapshot).1,
        known => known,
    }
}

fn below(parent: &str, name: &str, snapshot: &Snapshot) -> (String, Resolution) {
    let Some(path) = paths::join(parent, name) else { return (String::new(), Resolution::Unknown) };
    let resolution = if snapshot.exists(&path) {
        Resolution::Found(path.clone())
    } else if snapshot.is_out_of_sight(&path) || snapshot.is_out_of_sight(&format!("{path}/x")) {
        Resolution::Unknown
    } else {
        // Drawings skip levels, and git keeps no empty folder.
        let deeper = snapshot
            .named(paths::file_name(&path))
            .take(200)
            .find(|real| paths::is_within(real, parent) && real.ends_with(name.trim_end_matches('/')));
        let is_checkable =
            has_known_extension(name) || (name.ends_with('/') && !path.split('/').any(super::resolve::is_output_name));
        deeper.map_or(if is_checkable { Resolution::Missing } else { Resolution::Unknown }, |real| {
            Resolution::Found(real.to_owned())
        })
    };
    (path, resolution)
}
