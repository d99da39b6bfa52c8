//! `--format gitlab`: a Code Quality report.

use serde::Serialize;

use super::Hosted;
use crate::engine::Outcome;
use crate::finding::Level;
use crate::text::Masked;

#[derive(Serialize)]
struct Issue {
    description: Masked,
    check_name: Masked,
    fingerprint: String,
    severity: &'static str,
    location: Location,
}

#[derive(Serialize)]
struct Location {
    path: Masked,
    lines: Lines,
}

#[derive(Serialize)]
struct Lines {
    begin: usize,
}

pub fn render(outcomes: &[Outcome]) -> Masked {
    let issue = |hosted: &Hosted<'_>| Issue {
        description: Masked::line(&format!("{}. {}", hosted.message().trim_end_matches('.'), hosted.help())),
        check_name: Masked::line(&hosted.finding.rule),
        fingerprint: hosted.fingerprint(),
        severity: match hosted.finding.level {
            Level::Error => "major",
            Level::Warning => "minor",
            Level::Advice | Level::Off => "info",
        },
        // GitLab wants a line even in a file that is missing.
        location: Location {
            path: hosted.path(),
            lines: Lines { begin: hosted.finding.location.place().map_or(1, |place| place.line()) },
        },
    };
    crate::report::json(&super::worst_first(outcomes).iter().map(issue).collect::<Vec<_>>())
}
