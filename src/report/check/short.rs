//! `--format short`: one line for each finding, as compilers write them.

use std::fmt::Write;

use crate::engine::Outcome;
use crate::finding::Age;
use crate::report::Look;
use crate::text::Masked;

pub fn render(outcomes: &[Outcome], look: Look) -> Masked {
    let mut page = String::new();
    for outcome in outcomes {
        let folder = super::folder(outcome);
        for finding in &outcome.findings {
            let path = Masked::line(&format!("{folder}{}", finding.path()));
            let position = finding
                .location
                .range()
                .map(|(start, _)| format!(":{}:{}", start.line, start.column))
                .unwrap_or_default();
            let (level, message) = (look.paint(finding.level, finding.level), Masked::line(&finding.message));
            let age = if finding.age == Age::Existing { " (existing)" } else { "" };
            let _ = writeln!(page, "{path}{position}: {level}[{}]: {message}{age}", finding.rule);
        }
    }
    Masked::document(page)
}
