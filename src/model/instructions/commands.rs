//! The command lines that a document shows.

use crate::language::{command, cues};
use crate::model::markdown::{CodeBlock, Document};
use crate::model::references;
use crate::model::runners::{Absence, Runners, Whereabouts};
use crate::model::shell::{Purpose, Script};
use crate::text::{Span, paths};

const SHELL_LANGUAGES: [&str; 14] = [
    "",
    "sh",
    "bash",
    "zsh",
    "fish",
    "shell",
    "console",
    "shell-session",
    "terminal",
    "text",
    "powershell",
    "pwsh",
    "ps1",
    "cmd",
];

#[derive(Clone, Debug)]
pub struct DocumentedCommand {
    pub span: Span,
    pub script: Script,
    /// The script or target that it calls and that is not there.
    pub absence: Option<Absence>,
    /// It is shown as an example, an option or something not to do.
    pub is_hypothetical: bool,
}

impl DocumentedCommand {
    pub fn purposes(&self) -> impl Iterator<Item = Purpose> {
        self.script.commands.iter().filter_map(|command| command.purpose())
    }

    /// Whether a reader could run it as shown, for `purpose`.
    pub fn serves(&self, purpose: Purpose) -> bool {
        self.absence.is_none() && self.purposes().any(|own| own == purpose)
    }
}

pub(super) fn find(document: &Document, runners: &Runners) -> Vec<DocumentedCommand> {
    let source = &document.source;
    let start = || Whereabouts::near(paths::parent(document.path()), &source.text);
    let read = |text: &str, whereabouts: &mut Whereabouts<'_>, is_hypothetical: bool| {
        let script = Script::parse(&with_blanks_as_variables(text));
        let absence = runners.absence(&script, whereabouts);
        let is_hypothetical = is_hypothetical
            || (absence.is_some() && references::is_introduced_as_hypothetical(document, source.span_of(text)));
        DocumentedCommand { span: source.span_of(text), script, absence, is_hypothetical }
    };
    let mut commands = Vec::new();
    for &span in document.code_spans.iter().filter(|span| command::opens_with_command(source.slice(**span))) {
        let line = source.line_at(span.start());
        let offset = span.start() - source.span_of(line).start();
        let is_hypothetical = cues::is_hypothetical(line, offset..(offset + span.range().len()).min(line.len()));
        commands.push(read(source.slice(span), &mut start(), is_hypothetical));
    }
    for block in document.code_blocks.iter().filter(|block| is_shell(document, block)) {
        let (mut whereabouts, mut comment, mut continues) = (start(), "", false);
        for line in block.lines.clone().map(|number| source.line(number).trim()) {
            let is_continuation = std::mem::replace(&mut continues, line.ends_with('\\'));
            let (text, remark) = line.split_once(" #").unwrap_or((line, ""));
            let text = text.trim_start_matches("$ ").trim_end_matches(['\\', ' ', '\t']);
            if line.is_empty() || line.starts_with('#') {
                comment = line;
            } else if !is_continuation && command::opens_with_command(text) {
                let is_hypothetical =
                    [comment, remark].iter().any(|it| cues::EXAMPLE.occurs_in(it) || cues::FORBID.occurs_in(it));
                commands.push(read(text, &mut whereabouts, is_hypothetical));
            }
        }
    }
    commands.sort_by_key(|command| command.span);
    commands
}

/// In a document, `<name>` is a blank for the reader to fill in, and no pair of redirections.
fn with_blanks_as_variables(text: &str) -> String {
    let mut parts = text.split('<');
    let mut line = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_blank = |(name, _): &(&str, &str)| name.starts_with(char::is_alphabetic) && !name.ends_with(' ');
        line.extend(part.split_once('>').filter(is_blank).map_or(["<", part], |(_, rest)| ["$BLANK", rest]));
    }
    line
}

fn is_shell(document: &Document, block: &CodeBlock) -> bool {
    SHELL_LANGUAGES.contains(&block.language.as_str()) && !references::is_drawing(document, block)
}
