//! `--format github`: workflow commands that annotate a pull request. GitHub shows ten of each kind, so the worst lead.

use std::fmt::Write;

use crate::engine::Outcome;
use crate::finding::{Age, Level};
use crate::text::Masked;

pub fn render(outcomes: &[Outcome]) -> Masked {
    let mut page = String::new();
    for hosted in super::worst_first(outcomes) {
        let finding = hosted.finding;
        let (command, remark) = match finding.level {
            _ if finding.age == Age::Existing => ("notice", format!(" (existing {})", finding.level)),
            Level::Error => ("error", String::new()),
            Level::Warning => ("warning", String::new()),
            Level::Advice | Level::Off => ("notice", String::new()),
        };
        let position = match finding.location.range() {
            Some((start, end)) if start.line == end.line => {
                format!(",line={0},endLine={0},col={1},endColumn={2}", start.line, start.column, end.column)
            }
            // GitHub takes columns only within one line.
            Some((start, end)) => format!(",line={},endLine={}", start.line, end.line),
            None => String::new(),
        };
        let (file, title) = (property(&hosted.path()), property(&format!("{}{remark}", finding.rule)));
        let (message, help) = (data(&hosted.message()), data(&hosted.help()));
        let _ = writeln!(page, "::{command} file={file}{position},title={title}::{message}%0A{help}");
    }
    Masked::document(page)
}

/// A masked line holds no line end, which leaves only the escape character itself.
fn data(line: &str) -> String {
    line.replace('%', "%25")
}

fn property(line: &str) -> String {
    data(line).replace(':', "%3A").replace(',', "%2C")
}
