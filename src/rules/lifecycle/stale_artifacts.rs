use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "lifecycle/stale-artifacts",
    level: Level::Advice,
    summary: "Leftovers of merges, patches or debugging are tracked.",
    explanation: "An agent's search finds the old copy beside the real file, and reads or edits the wrong one.",
    bad: &[("main.rs", "fn main() {}"), ("main.rs.orig", "fn main() {}")],
    good: &[("main.rs", "fn main() {}")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for path in context.harness.leftovers() {
        context
            .report(
                path,
                format!("{path} looks like a leftover, and is tracked"),
                "Remove it with `git rm`, and add its pattern to .gitignore.",
            )
            .about(path);
    }
}
