use crate::finding::Level;
use crate::language::cues;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "instructions/no-boundaries",
    level: Level::Advice,
    summary: "Nothing says what is off limits.",
    explanation: "An agent changes whatever stands between it and a passing test: migrations, generated code, the test itself. \
        One line that names what to leave alone prevents most of that.",
    bad: &[("AGENTS.md", "Test with `cargo test`.")],
    good: &[("AGENTS.md", "Test with `cargo test`. Never edit a migration that has shipped.")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let general = context.harness.general_instructions();
    let draws_a_line = |text: &str| cues::FORBID.occurs_in(text) || cues::BOUNDARY.occurs_in(text);
    if let Some(root) = general.first().filter(|_| !general.iter().any(|file| draws_a_line(&file.source().text))) {
        let help = "Name the files and commands that the agent must leave alone, such as: Never edit `migrations/`.";
        context.report(root.source().top(), "nothing says what is off limits", help);
    }
}
