use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "policy/locked",
    level: Level::Error,
    summary: "The repository tries to weaken a locked rule.",
    explanation: "A later layer may tighten a locked rule, and may not lower its level, loosen an option, waive it or define \
        it anew. The attempt has no effect, and is reported so that nobody believes that it has.",
    bad: &[
        ("org.yaml", "locked: [features/pass-without-evidence]"),
        (".harness-lint.yaml", "extends: [./org.yaml]\nrules:\n  features/pass-without-evidence: off"),
    ],
    good: &[("org.yaml", "locked: [features/pass-without-evidence]"), (".harness-lint.yaml", "extends: [./org.yaml]")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for attempt in &context.ledger.attempts {
        let message = format!("`{}` is locked, and this {}", attempt.rule, attempt.what);
        let help = format!(
            "It has no effect, so delete it. The lock is at {}, and only that policy can lift it.",
            attempt.lock.origin
        );
        context.report(attempt.origin.place(), message, help).about(&attempt.rule);
    }
}
