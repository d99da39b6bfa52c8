//! Accepted findings: entries of `waivers`, and comments in Markdown.

use std::sync::Arc;

use jiff::civil::Date;

use super::Origin;
use super::file::WaiverEntry;
use crate::error::Result;
use crate::finding::Finding;
use crate::model::markdown::{Document, LineKind};
use crate::rules::selects;
use crate::text::{Globs, Source, Span};

const MARKER: &str = "harness-lint-ignore";

#[derive(Clone, Debug)]
pub struct Waiver {
    pub origin: Origin,
    /// An id or `group/*`.
    pub rule: String,
    /// A path or glob.
    pub path: Option<String>,
    /// Set only where `path` has wildcards, since most have none and compiling costs.
    glob: Option<Globs>,
    pub subject: Option<String>,
    /// The one line that an inline comment waives.
    pub line: Option<usize>,
    /// Empty in a comment that gives none, which then waives nothing.
    pub reason: String,
    pub expires: Option<Date>,
    /// It is written in this repository, and not in a policy that many share.
    pub is_own: bool,
}

impl Waiver {
    pub(super) fn new(entry: WaiverEntry, origin: Origin, is_own: bool) -> Result<Self> {
        let WaiverEntry { rule, path, subject, reason, expires } = entry;
        if reason.trim().is_empty() {
            return Err(origin
                .then("reason")
                .error("a waiver needs a reason")
                .with_help("Say why the finding is acceptable."));
        }
        let glob = path.as_ref().filter(|path| path.contains(['*', '?', '[', '{'])).map(|path| Globs::new([path]));
        let glob = glob.transpose().map_err(|reason| origin.then("path").error(reason))?;
        Ok(Self { origin, rule, path, glob, subject, line: None, reason, expires, is_own })
    }

    /// The `<!-- harness-lint-ignore RULE: reason -->` comments of a file, outside its code.
    pub fn inline(source: &Arc<Source>) -> Vec<Self> {
        let mut markers = memchr::memmem::find_iter(source.text.as_bytes(), MARKER).peekable();
        if markers.peek().is_none() || source.path.ends_with(".json") {
            return Vec::new();
        }
        let document = Document::parse(source.clone());
        let mut waivers = Vec::new();
        for at in markers {
            let (number, line) = (source.line_number(at), source.line_at(at));
            let (before, after) = line.split_at(at - source.span_of(line).start());
            let Some((before, (body, _))) = before.trim_end().strip_suffix("<!--").zip(after.split_once("-->")) else {
                continue;
            };
            if document.line(number).kind == LineKind::Code || document.is_in_code_span(at) {
                continue;
            }
            let is_target = |next: &usize| !matches!(document.line(*next).kind, LineKind::Blank | LineKind::Aside);
            let next_line = || (number + 1..=source.line_count()).take(16).find(is_target).unwrap_or(number);
            let (rest, line) = match body[MARKER.len()..].strip_prefix("-file") {
                Some(rest) => (rest, None),
                None => (&body[MARKER.len()..], Some(if before.trim().is_empty() { next_line() } else { number })),
            };
            let (rules, reason) = rest.split_once(':').unwrap_or((rest, ""));
            waivers.extend(rules.split(',').map(|rule| Self {
                origin: Origin::at(source.place(Span::new(at, at + body.trim_end().len()))),
                rule: rule.trim().to_owned(),
                path: Some(source.path.clone()),
                glob: None,
                subject: None,
                line,
                reason: reason.trim().to_owned(),
                expires: None,
                is_own: true,
            }));
        }
        waivers
    }

    /// Whether it speaks of `finding`, whether or not it is in force.
    pub fn names(&self, finding: &Finding) -> bool {
        let is_at = |path: &String| match &self.glob {
            Some(glob) => glob.covers(finding.path()) || path == finding.path(),
            None => crate::text::paths::is_within(finding.path(), path.trim_start_matches("./").trim_end_matches('/')),
        };
        selects(&self.rule, &finding.rule)
            && self.subject.as_deref().is_none_or(|subject| finding.subject.as_deref() == Some(subject))
            && self.path.as_ref().is_none_or(is_at)
            && self.line.is_none_or(|line| finding.location.place().is_some_and(|place| place.line() == line))
    }
}
