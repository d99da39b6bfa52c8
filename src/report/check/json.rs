//! `--format json`. These types are a promise to other programs, so they are not the internal ones.

use rayon::prelude::*;
use serde::Serialize;

use crate::engine::Outcome;
use crate::finding::{Age, Finding, Level};
use crate::report::JSON_VERSION;
use crate::text::Masked;

#[derive(Serialize)]
struct Report {
    version: u32,
    findings: Vec<JsonFinding>,
    summary: Summary,
}

#[derive(Serialize)]
pub struct JsonFinding {
    pub rule: Masked,
    pub level: Level,
    pub root: Masked,
    pub path: Masked,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub end_line: Option<usize>,
    pub end_column: Option<usize>,
    pub subject: Option<Masked>,
    pub message: Masked,
    pub help: Masked,
    pub fingerprint: String,
    pub state: Age,
    pub fixable: bool,
    pub locked: bool,
}

#[derive(Serialize)]
struct Summary {
    error: usize,
    warning: usize,
    advice: usize,
    /// By a waiver or by the baseline.
    waived: usize,
    baselined: usize,
    fixed: usize,
}

impl JsonFinding {
    pub fn new(outcome: &Outcome, finding: &Finding) -> Self {
        let (start, end) = finding.location.range().unzip();
        Self {
            rule: Masked::line(&finding.rule),
            level: finding.level,
            root: Masked::line(&outcome.root),
            path: Masked::line(finding.path()),
            line: start.map(|start| start.line),
            column: start.map(|start| start.column),
            end_line: end.map(|end| end.line),
            end_column: end.map(|end| end.column),
            subject: finding.subject.as_deref().map(Masked::line),
            message: Masked::line(&finding.message),
            help: Masked::line(&super::help(outcome, finding)),
            fingerprint: format!("{:016x}", finding.fingerprint),
            state: finding.age,
            fixable: finding.fix.is_some(),
            locked: finding.lock.is_some(),
        }
    }
}

pub fn render(outcomes: &[Outcome]) -> Masked {
    let total = |count: fn(&Outcome) -> usize| outcomes.iter().map(count).sum();
    let summary = Summary {
        error: total(|it| it.count(Level::Error)),
        warning: total(|it| it.count(Level::Warning)),
        advice: total(|it| it.count(Level::Advice)),
        waived: total(|it| it.waived + it.baselined),
        baselined: total(|it| it.baselined),
        fixed: total(|it| it.fixed.len()),
    };
    let mut findings = Vec::new();
    for outcome in outcomes {
        findings.par_extend(
            outcome.findings.par_iter().with_min_len(256).map(|finding| JsonFinding::new(outcome, finding)),
        );
    }
    crate::report::json(&Report { version: JSON_VERSION, findings, summary })
}
