//! Finds a command that a reader could run as shown.

use crate::language::{command, cues, placeholder};
use crate::model::discovery::Companion;
use crate::model::instructions::{DocumentedCommand, Instruction};
use crate::model::markdown::{LineKind, without_markers};
use crate::model::references::{Form, Resolution};
use crate::model::runners::Whereabouts;
use crate::model::shell::{Command, Purpose, Script};
use crate::model::{Harness, json};
use crate::text::{Span, Vocabulary, paths};

static COMMANDS: Vocabulary = Vocabulary::new(super::DATA, "commands");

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
        .or_else(|| test_loop(file).filter(|_| purposes.contains(&Purpose::Test)))
}

/// What `command` does for this project, which is nothing if it fetches another one or calls a stub.
fn job(harness: &Harness, command: &Command) -> Option<Purpose> {
    let purpose = command.purpose().or_else(|| runs_own_code(harness, command).then_some(Purpose::Start))?;
    let is_idle = match purpose {
        Purpose::Setup => installs_a_package(command),
        Purpose::Test => calls_unwritten_test(harness, command),
        _ => false,
    };
    let only_asks = purpose.is_check() && command.arguments().iter().any(|it| it == "--version" || it == "--help");
    (!is_idle && !only_asks && script_file(command).is_none_or(|file| is_usable(harness, file))).then_some(purpose)
}

/// The script that `command` runs. `python -m app.cli` names a module, however much it looks like a file.
fn script_file(command: &Command) -> Option<&str> {
    command.script_file().filter(|_| !runs_module(command))
}

fn runs_module(command: &Command) -> bool {
    let wrappers = &command.words[..command.words.len() - command.unwrapped().len()];
    wrappers.last().is_some_and(|word| word == "-m")
}

/// Whether the script at `written` is a file here, or one that a build makes, and does something.
fn is_usable(harness: &Harness, written: &str) -> bool {
    let (snapshot, written) = (&harness.snapshot, written.replace('\\', "/"));
    let name = paths::file_name(&written);
    let is_there = paths::join("", &written).is_some_and(|path| snapshot.is_file(&path))
        || snapshot.named(name).take(64).any(|path| snapshot.is_file(path))
        || paths::join("", &written).is_some_and(|path| snapshot.is_out_of_sight(&path))
        || command::is_program(name) && !command::is_script_path(name);
    let mut scripts = harness.companions(Companion::Init).filter(|script| paths::file_name(&script.path) == name);
    is_there && !scripts.next().is_some_and(|script| placeholder::is_stub(&script.text))
}

/// `python report.py`, or `python -m pantry`.
fn runs_own_code(harness: &Harness, command: &Command) -> bool {
    let is_module = || {
        let top = command.program().split('.').next().unwrap_or_default();
        runs_module(command)
            && !top.is_empty()
            && [top.to_owned(), format!("src/{top}"), format!("{top}.py")].iter().any(|it| harness.snapshot.exists(it))
    };
    let is_at_top =
        |file: &str| paths::join("", file).is_some_and(|it| !it.contains('/') && harness.snapshot.exists(&it));
    script_file(command).map_or_else(is_module, |file| is_at_top(file) && !command::is_script_path(file))
}

/// `pip install requests` or `npm i -g tool`, as opposed to what the project's own manifest lists.
fn installs_a_package(command: &Command) -> bool {
    let mut after = command.arguments().iter().skip_while(|word| !matches!(word.as_str(), "install" | "i" | "add"));
    let is_own = |word: &&String| word.starts_with('.') || matches!(word.as_str(), "-r" | "-e" | "--path" | "--with");
    let needs_a_name = command.program().starts_with("pip") || command.arguments().iter().any(|word| word == "add");
    after.next().is_some()
        && !after.clone().any(|word| is_own(&word))
        && (needs_a_name || after.any(|word| !word.starts_with('-')))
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
    let text = source.slice(command.span);
    let is_bare_name = !text.contains([' ', '/', '.']);
    // Unlike `pytest`, a browser driver does nothing without a subcommand. Nor does `npm install <name>` set anything up.
    if (is_bare_name && command.serves(Purpose::EndToEnd)) || (text.ends_with('>') && command.serves(Purpose::Setup)) {
        return false;
    }
    if line.kind == LineKind::Code {
        return true;
    }
    let start = command.span.start() - source.span_of(line.text).start();
    let before = &line.text[line.text.ceil_char_boundary(start.saturating_sub(REACH))..start];
    let lead = without_markers(before).trim_end_matches(['`', '*', ' ']);
    let ban = cues::FORBID.find_all(lead).last().map(|found| lead[found.end..].trim());
    let is_banned = ban.is_some_and(|between| between.is_empty() || cues::RUN.is(between));
    let is_in_blank = lead.rfind('[') > lead.rfind(']') && cues::EXAMPLE.occurs_in(lead);
    let is_in_command_list =
        || lead.is_empty() && file.document.heading_over(line.number).is_some_and(introduces_command);
    !is_banned && !is_in_blank && (!is_bare_name || introduces_command(lead) || is_in_command_list())
}

fn introduces_command(lead: &str) -> bool {
    lead.trim_end_matches(['*', ' ']).ends_with([':', '：', '|'])
        || cues::RUN.occurs_in(lead)
        || cues::CHECKING.occurs_in(lead)
        || COMMANDS.occurs_in(lead)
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
        let is_whole_line = lead.is_empty() && command::is_command(without_markers(line.text)) && !text.contains(". ");
        let is_offered = (is_whole_line || introduces_command(lead)) && !cues::FORBID.occurs_in(lead);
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

/// `for t in tests/*.sh; do bash "$t"; done`
fn test_loop(file: &Instruction) -> Option<Span> {
    let is_test = |pattern: &str| Script::parse(pattern).commands.iter().any(|it| it.purpose() == Some(Purpose::Test));
    let loops_over_tests = |line: &&str| {
        let head = line.strip_prefix("for ").and_then(|rest| rest.split_once("; do"));
        head.and_then(|(head, _)| head.split_once(" in ")).is_some_and(|(_, pattern)| is_test(pattern))
    };
    let mut code = file.document.lines().filter(|line| line.kind == LineKind::Code).map(|line| line.text.trim());
    code.find(loops_over_tests).map(|line| file.source().span_of(line))
}
