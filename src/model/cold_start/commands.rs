//! Finds a command that a reader could run as shown.

use crate::language::{command, cues, placeholder};
use crate::model::discovery::Companion;
use crate::model::instructions::{DocumentedCommand, Instruction};
use crate::model::markdown::{LineKind, without_markers};
use crate::model::references::{Form, Resolution};
use crate::model::runners::Whereabouts;
use crate::model::shell::{Command, Purpose, Script};
use crate::model::{Harness, json};
use crate::text::{Span, paths};

/// The words that lead up to a command lie within this many bytes of it.
const REACH: usize = 80;

pub(super) fn find(harness: &Harness, file: &Instruction, purposes: &[Purpose]) -> Option<Span> {
    let serves = |script: &Script, purpose| script.commands.iter().any(|it| job(harness, it) == Some(purpose));
    let shown = |&purpose: &Purpose| {
        let mut commands = file.commands().iter();
        commands
            .find(|it| it.absence.is_none() && serves(&it.script, purpose) && is_offered(file, it))
            .map(|it| it.span)
    };
    let is_wanted = |script: &Script| purposes.iter().any(|&purpose| serves(script, purpose));
    purposes
        .iter()
        .find_map(shown)
        .or_else(|| named_script(file, is_wanted))
        .or_else(|| unquoted(harness, file, is_wanted))
}

/// What `command` does for this project, which is nothing if it fetches another one or calls a stub.
fn job(harness: &Harness, command: &Command) -> Option<Purpose> {
    let purpose = command.purpose().or_else(|| runs_own_code(harness, command).then_some(Purpose::Start))?;
    let calls_stub = || {
        let name = command.script_file().map(paths::file_name);
        let mut scripts = harness.companions(Companion::Init).filter(|it| Some(paths::file_name(&it.path)) == name);
        scripts.next().is_some_and(|script| placeholder::is_stub(&script.text))
    };
    let is_idle = match purpose {
        Purpose::Setup => installs_a_package(command) || calls_stub(),
        Purpose::Test => calls_unwritten_test(harness, command),
        _ => false,
    };
    (!is_idle).then_some(purpose)
}

/// `python report.py`, or `python -m pantry`.
fn runs_own_code(harness: &Harness, command: &Command) -> bool {
    let is_module = || {
        let top = command.program().split('.').next().unwrap_or_default();
        command.words.iter().any(|word| word == "-m")
            && !top.is_empty()
            && [top.to_owned(), format!("src/{top}"), format!("{top}.py")].iter().any(|it| harness.snapshot.exists(it))
    };
    let is_at_top =
        |file: &str| paths::join("", file).is_some_and(|it| !it.contains('/') && harness.snapshot.exists(&it));
    command.script_file().map_or_else(is_module, is_at_top)
}

/// `pip install requests` or `npm i -g tool`, as opposed to what the project's own manifest lists.
fn installs_a_package(command: &Command) -> bool {
    let mut after = command.arguments().iter().skip_while(|word| !matches!(word.as_str(), "install" | "i" | "add"));
    let is_own = |word: &&String| word.starts_with('.') || matches!(word.as_str(), "-r" | "-e" | "--path" | "--with");
    after.next().is_some() && !after.clone().any(|word| is_own(&word)) && after.any(|word| !word.starts_with('-'))
}

fn calls_unwritten_test(harness: &Harness, command: &Command) -> bool {
    let script = || {
        let root = json::parse(&harness.snapshot.read_listed("package.json").ok()?.text).root?;
        root.get("scripts")?.get("test")?.as_str().map(is_unwritten_script)
    };
    matches!(command.program(), "npm" | "pnpm" | "yarn")
        && command.arguments().iter().all(|word| word == "run" || word == "test")
        && script() == Some(true)
}

/// Whether a package script only prints and exits, as the one that `npm init` writes does.
pub fn is_unwritten_script(body: &str) -> bool {
    body.split(['&', ';', '|'])
        .filter_map(|it| it.split_whitespace().next())
        .all(|it| matches!(it, "echo" | "exit" | "true"))
}

/// Whether the document gives `command` to be run: it is not banned, part of a blank, or a tool's name in passing.
fn is_offered(file: &Instruction, command: &DocumentedCommand) -> bool {
    let source = file.source();
    let line = file.document.line(source.line_number(command.span.start()));
    if line.kind == LineKind::Code {
        return true;
    }
    let start = command.span.start() - source.span_of(line.text).start();
    let before = &line.text[line.text.ceil_char_boundary(start.saturating_sub(REACH))..start];
    let lead = without_markers(before).trim_end_matches(['`', '*', ' ']);
    let ban = cues::FORBID.find_all(lead).last().map(|found| lead[found.end..].trim());
    let is_banned = ban.is_some_and(|between| between.is_empty() || cues::RUN.is(between));
    let is_in_blank = lead.rfind('[') > lead.rfind(']') && cues::EXAMPLE.occurs_in(lead);
    let is_bare_name = !source.slice(command.span).contains([' ', '/', '.']);
    !is_banned && !is_in_blank && (!is_bare_name || lead.is_empty() || introduces_command(lead))
}

fn introduces_command(lead: &str) -> bool {
    lead.trim_end_matches(['*', ' ']).ends_with([':', '：', '|'])
        || cues::RUN.occurs_in(lead)
        || cues::CHECKING.occurs_in(lead)
}

/// A shell script that is there, and that the document names without showing a command line.
fn named_script(file: &Instruction, is_wanted: impl Fn(&Script) -> bool) -> Option<Span> {
    let mut named = file.references().iter().filter(|reference| reference.form != Form::Drawing);
    let is_it = |path: &str| command::is_script_path(path) && is_wanted(&Script::parse(path));
    named.find(|it| matches!(&it.resolution, Resolution::Found(path) if is_it(path))).map(|it| it.span)
}

/// A command without backticks, as in "Run npm test first".
fn unquoted(harness: &Harness, file: &Instruction, is_wanted: impl Fn(&Script) -> bool) -> Option<Span> {
    let source = file.source();
    let lines = file.document.prose().filter(|line| line.text.len() < 4 * REACH && !line.text.contains('`'));
    let mut commands = lines.filter_map(|line| {
        let text = command::find_command(line.text)?;
        let lead = without_markers(&line.text[..Span::of(text, line.text).start()]);
        let is_offered = (lead.is_empty() || introduces_command(lead)) && !cues::FORBID.occurs_in(lead);
        // "pytest + httpx" and "vite 5" list tools.
        let has_argument =
            text.split(' ').nth(1).is_some_and(|it| it.starts_with(|it: char| it.is_lowercase() || it == '-'));
        (is_offered && has_argument).then_some(text)
    });
    let works = |text: &&str| {
        let script = Script::parse(text);
        is_wanted(&script)
            && harness.runners.absence(&script, &mut Whereabouts::near(file.folder(), &source.text)).is_none()
    };
    commands.find(works).map(|text| source.span_of(text))
}
