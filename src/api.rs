//! The library's public face. Everything behind it may change.

use std::path::Path;
use std::sync::Arc;

use crate::engine::{Outcome, Project, Target};
use crate::error::Result;
use crate::finding::Level;
use crate::report::check::JsonFinding;
use crate::report::{self, Format, Look};
use crate::snapshot::Snapshot;

/// Lints harnesses as `harness-lint check` does.
///
/// A script's memory is limited only if [`CountingAllocator`](crate::CountingAllocator) is the global allocator.
#[derive(Clone, Debug, Default)]
pub struct Linter {
    policy: Option<String>,
}

/// What linting one root came to.
pub struct Report(Outcome);

/// One finding, with secrets masked and control characters replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub rule: String,
    /// Its level under the policy.
    pub level: Level,
    /// Relative to the root, with `/`.
    pub path: String,
    /// The line and column, both from 1. `None` for a file that is missing.
    pub position: Option<(usize, usize)>,
    /// The feature id, rule text or path that it is about.
    pub subject: Option<String>,
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub help: String,
    /// Survives moved lines and reformatting.
    pub fingerprint: String,
}

impl Linter {
    /// A linter that follows each repository's own policy.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts a preset or a policy file under each repository's own policy, as `--policy` does.
    #[must_use]
    pub fn with_policy(self, name_or_path: impl Into<String>) -> Self {
        Self { policy: Some(name_or_path.into()) }
    }

    /// Lints a folder as a root, or one file within its root.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<Report> {
        Target::from_path(path.as_ref())?.open(self.policy.as_deref())?.check().map(Report)
    }

    /// Lints files in memory, each given as its path from the root and its content.
    pub fn check_files<P: Into<String>, T: Into<Vec<u8>>>(
        &self,
        files: impl IntoIterator<Item = (P, T)>,
    ) -> Result<Report> {
        Project::new(Arc::new(Snapshot::memory(files)), self.policy.as_deref())?.check().map(Report)
    }
}

impl Report {
    /// Whether the gate passes.
    pub fn passes(&self) -> bool {
        !self.0.fails()
    }

    /// The findings that were not waived, by path and position.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.0.findings.iter().map(|finding| JsonFinding::new(&self.0, finding)).map(|masked| Finding {
            rule: masked.rule.into_string(),
            level: masked.level,
            path: masked.path.into_string(),
            position: masked.line.zip(masked.column),
            subject: masked.subject.map(|subject| subject.into_string()),
            message: masked.message.into_string(),
            help: masked.help.into_string(),
            fingerprint: masked.fingerprint,
        })
    }

    /// The report as `--format json` prints it.
    pub fn to_json(&self) -> String {
        self.render(Format::Json)
    }

    /// The terminal report, without colour.
    pub fn to_text(&self) -> String {
        self.render(Format::Human)
    }

    fn render(&self, format: Format) -> String {
        report::check::render(std::slice::from_ref(&self.0), format, Look::default()).into_string()
    }
}
