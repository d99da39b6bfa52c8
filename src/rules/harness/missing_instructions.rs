use crate::finding::Level;
use crate::model::discovery::Kind;
use crate::model::instructions::Role;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "harness/missing-instructions",
    level: Level::Error,
    summary: "The root has no instruction file for any agent.",
    explanation: "An agent starts each session knowing nothing of the project. Without an instruction file it guesses at the \
        commands, the layout and what is off limits. Most agents read `AGENTS.md`: <https://agents.md>.",
    stands_for: &["instructions/*", "cold-start/*"],
    bad: &[("README.md", "# ledger")],
    good: &[("AGENTS.md", "ledger keeps double-entry accounts. Test it with `cargo test`.")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    let is_general = |role: Role| matches!(role, Role::Root | Role::Rule);
    if harness.has_unreadable(|kind| matches!(kind, Kind::Instructions(role) if is_general(role))) {
        return;
    }
    let mut files = harness.instructions.iter().filter(|file| is_general(file.role));
    let help = "Say in AGENTS.md what the project is, and how to run and test it. `harness-lint init` drafts one.";
    if files.clone().all(|file| file.source().text.trim().is_empty()) {
        match files.next() {
            Some(blank) => context.report(blank.path(), format!("{} is empty", blank.path()), help),
            None => context.report("AGENTS.md", "the root has no instruction file for any agent", help),
        };
    }
}
