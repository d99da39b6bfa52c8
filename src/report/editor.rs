//! Findings as an editor takes them: diagnostics, quick fixes and explanations.

use std::collections::BTreeSet;

use gen_lsp_types::{
    Code, CodeAction, CodeActionKind, Contents, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Hover,
    Location, MarkupContent, MarkupKind, Message, MessageType, Position, Range, ShowMessageParams, TextEdit, Uri,
    WorkspaceEdit,
};
use rustc_hash::FxHashMap;

use crate::edit::Edit;
use crate::engine::Outcome;
use crate::error::Error;
use crate::finding::{Finding, Level};
use crate::report::check;
use crate::text::{Masked, Place, secrets};

const NAME: &str = "harness-lint";

/// What only the editor knows about a file.
pub trait Buffers {
    fn uri(&self, path: &str) -> Uri;

    /// Whether its copy keeps a byte-order mark, which then takes a column.
    fn starts_with_mark(&self, path: &str) -> bool;
}

/// Turns places into the editor's ranges, which count UTF-16 units.
pub struct Files<'a> {
    buffers: &'a dyn Buffers,
    /// For each file, the offsets of the characters that take two units.
    wide: FxHashMap<String, Vec<usize>>,
}

impl<'a> Files<'a> {
    pub fn new(buffers: &'a dyn Buffers) -> Self {
        Self { buffers, wide: FxHashMap::default() }
    }

    pub fn diagnostic(&mut self, outcome: &Outcome, finding: &Finding) -> Diagnostic {
        let needs_command = finding.fix.as_ref().is_some_and(|fix| !matches!(fix.edit, Edit::Replace { .. }));
        let fixable = if needs_command { " `harness-lint check --fix` does this." } else { "" };
        let related = finding.related.as_ref().map(|(place, label)| DiagnosticRelatedInformation {
            location: Location { uri: self.buffers.uri(&place.source.path), range: self.range(place) },
            message: (*label).to_owned(),
        });
        let help = format!("{}{fixable}", check::help(outcome, finding));
        Diagnostic {
            code: Some(Code::String(Masked::line(&finding.rule).into_string())),
            related_information: related.map(|related| vec![related]),
            ..diagnostic(self.range_of(finding), finding.level, &finding.message, &help)
        }
    }

    /// Why linting failed, shown in the policy or script at fault.
    pub fn trouble(&mut self, error: &Error, place: &Place) -> Diagnostic {
        diagnostic(self.range(place), Level::Error, error.message(), error.help().unwrap_or_default())
    }

    /// An edit cannot be masked, so one that holds a secret is not offered.
    pub fn quick_fix(&mut self, outcome: &Outcome, finding: &Finding) -> Option<CodeAction> {
        let fix = finding.fix.as_ref()?;
        let Edit::Replace { place, text } = &fix.edit else { return None };
        let edit = TextEdit { range: self.range(place), new_text: text.replace('\n', place.source.line_ending()) };
        let changes = [(self.buffers.uri(&place.source.path), vec![edit])].into();
        (secrets::find(text).is_empty() && !place.source.lossy).then(|| CodeAction {
            title: Masked::line(&fix.title).into_string(),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![self.diagnostic(outcome, finding)]),
            is_preferred: Some(true),
            edit: Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }),
            ..CodeAction::default()
        })
    }

    pub fn hover(&mut self, outcome: &Outcome, findings: &[&Finding]) -> Option<Hover> {
        let range = self.range_of(findings.first()?);
        let ids: BTreeSet<_> = findings.iter().map(|finding| &finding.rule).collect();
        let rules = ids.into_iter().filter_map(|id| Some(&outcome.policy.rules.get(id)?.rule));
        let pages: Vec<_> =
            rules.map(|it| format!("**{}**: {}\n\n{}", it.id(), it.summary(), it.explanation())).collect();
        let value = Masked::block(&pages.join("\n\n---\n\n")).into_string();
        Some(Hover {
            contents: Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value }),
            range: Some(range),
        })
    }

    /// A finding about a whole file stands at its start.
    pub fn range_of(&mut self, finding: &Finding) -> Range {
        finding.location.place().map(|place| self.range(place)).unwrap_or_default()
    }

    fn range(&mut self, Place { source, span }: &Place) -> Range {
        let has_mark = self.buffers.starts_with_mark(&source.path);
        let wide = self.wide.entry(source.path.clone()).or_insert_with(|| {
            source.text.char_indices().filter(|(_, character)| character.len_utf16() == 2).map(|(at, _)| at).collect()
        });
        let position = |offset: usize| {
            let at = source.position(offset);
            let line_start = source.span_of(source.line(at.line)).start();
            let extra = wide.partition_point(|&it| it < offset) - wide.partition_point(|&it| it < line_start);
            let character = at.column - 1 + extra + usize::from(has_mark && at.line == 1);
            Position { line: at.line as u32 - 1, character: character as u32 }
        };
        Range { start: position(span.start()), end: position(span.end()) }
    }
}

pub fn complaint(error: &Error) -> ShowMessageParams {
    ShowMessageParams { kind: MessageType::Error, message: format!("{NAME}: {error}") }
}

fn diagnostic(range: Range, level: Level, message: &str, help: &str) -> Diagnostic {
    let severity = match level {
        Level::Error => DiagnosticSeverity::Error,
        Level::Warning => DiagnosticSeverity::Warning,
        Level::Advice | Level::Off => DiagnosticSeverity::Information,
    };
    Diagnostic {
        range,
        severity: Some(severity),
        source: Some(NAME.to_owned()),
        message: Message::String(format!("{}\n{}", Masked::line(message), Masked::line(help)).trim_end().to_owned()),
        ..Diagnostic::default()
    }
}
