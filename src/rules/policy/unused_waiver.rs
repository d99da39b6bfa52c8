use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "policy/unused-waiver",
    level: Level::Advice,
    summary: "A waiver or inline comment of this repository waives nothing.",
    explanation: "It would silently accept the next finding that happens to fit. A comment that gives no reason has no effect, \
        and is reported here too.",
    bad: &[
        (
            ".harness-lint.yaml",
            "waivers:\n  - {rule: features/pass-without-evidence, subject: F1, reason: Predates the tests.}",
        ),
        ("feature_list.json", r#"[{"id": "F1", "passes": true, "evidence": "cargo test: 6 passed"}]"#),
    ],
    good: &[
        (
            ".harness-lint.yaml",
            "waivers:\n  - {rule: features/pass-without-evidence, subject: F1, reason: Predates the tests.}",
        ),
        ("feature_list.json", r#"[{"id": "F1", "passes": true}]"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for waiver in &context.ledger.unused {
        let (fault, help) = match waiver.reason.is_empty() {
            true => {
                ("gives no reason, so it has no effect", "Write it as `<!-- harness-lint-ignore RULE: reason -->`.")
            }
            false => ("matches no finding", "Delete it, or correct its rule, path or subject."),
        };
        let finding = context.report(waiver.origin.place(), format!("the waiver for `{}` {fault}", waiver.rule), help);
        finding.about(&waiver.rule).keyed(waiver.subject.as_deref().unwrap_or_default());
    }
}
