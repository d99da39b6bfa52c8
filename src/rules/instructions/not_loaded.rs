use std::sync::Arc;

use crate::edit::Fix;
use crate::finding::Level;
use crate::model::discovery::INSTRUCTION_NAMES;
use crate::model::instructions::{Agent, Instruction};
use crate::rules::{Builtin, Context};
use crate::text::Span;

pub static RULE: Builtin = Builtin {
    id: "instructions/not-loaded",
    level: Level::Warning,
    summary: "An agent in use will not load a root instruction file.",
    explanation: "Claude Code skips AGENTS.md when a CLAUDE.md exists, unless that file imports it with `@AGENTS.md` or is a \
        link to it. A Markdown link or a sentence loads nothing: <https://code.claude.com/docs/en/memory>. Gemini \
        CLI reads only the names in its `context.fileName` setting: \
        <https://github.com/google-gemini/gemini-cli/blob/main/docs/cli/gemini-md.md>. A name in the wrong letter \
        case is found only on some file systems.",
    bad: &[("AGENTS.md", "Test with `cargo test`."), ("CLAUDE.md", "See [the instructions](AGENTS.md).")],
    good: &[("AGENTS.md", "Test with `cargo test`."), ("CLAUDE.md", "@AGENTS.md")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for file in harness.root_instructions() {
        let is_miscased = |known: &&str| {
            file.names.iter().any(|name| name.eq_ignore_ascii_case(known)) && harness.instruction(known).is_none()
        };
        if let Some(known) = INSTRUCTION_NAMES.into_iter().find(is_miscased) {
            let message = format!("agents look for {known}, and miss {} where letter case matters", file.path());
            context.report(file.source().top(), message, format!("Rename it: `git mv {} {known}`.", file.path()));
        }
    }
    let Some(shared) = harness.instruction("AGENTS.md") else { return };
    for agent in [Agent::Claude, Agent::Gemini].into_iter().filter(|agent| harness.agents.contains(agent)) {
        let loaded = harness.load(agent);
        // Where AGENTS.md itself imports the agent's file, that one is the source of both.
        let is_source =
            |own: &Arc<Instruction>| harness.with_imports([shared], 4).iter().any(|file| Arc::ptr_eq(file, own));
        let Some(own) = loaded.first().filter(|own| !is_source(own) && !loaded.iter().any(|file| holds(file, shared)))
        else {
            continue;
        };
        let import = format!("@{}AGENTS.md", "../".repeat(own.path().matches('/').count()));
        let start = own.document.front_matter.map_or(0, |span| {
            own.source().span_of(own.source().line(own.source().line_number(span.end() - 1) + 1)).start()
        });
        let fix = Fix::replace(
            format!("Add `{import}`"),
            own.source().place(Span::new(start, start)),
            format!("{import}\n\n"),
        );
        // Behind a link lies a file that other readers share.
        let is_own_file = own.names.iter().any(|name| name == own.path());
        let message = format!("{} reads {} and never loads AGENTS.md", agent.title(), own.path());
        let help = format!(
            "Add the line `{import}` to {}, and delete what it then repeats. A link or a mention loads nothing.",
            own.path()
        );
        context.report(own.source().top(), message, help).about(agent.name()).fixed_by(is_own_file.then_some(fix));
    }
}

/// Whether `file` says what `shared` does, being it or a copy. A title or an agent's name may differ.
fn holds(file: &Instruction, shared: &Instruction) -> bool {
    let lines: rustc_hash::FxHashSet<_> = file.source().lines().map(str::trim).collect();
    let wanted = || shared.source().lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# "));
    let is_pointer = wanted().count() <= 5 && shared.source().text.contains(file.path());
    is_pointer || wanted().filter(|line| !lines.contains(line)).count() * 10 <= wanted().count()
}
