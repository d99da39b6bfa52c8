use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "policy/expired-waiver",
    level: Level::Warning,
    summary: "A waiver is past its date, so it no longer applies.",
    explanation: "A waiver with a date is a promise to come back. It applies up to and including that day, in UTC.",
    bad: &[
        (
            ".harness-lint.yaml",
            "waivers:\n  - {rule: features/pass-without-evidence, subject: F1, reason: Predates the tests., expires: 2020-01-31}",
        ),
        ("feature_list.json", r#"[{"id": "F1", "passes": true}]"#),
    ],
    good: &[
        (
            ".harness-lint.yaml",
            "waivers:\n  - {rule: features/pass-without-evidence, subject: F1, reason: Predates the tests., expires: 2099-01-31}",
        ),
        ("feature_list.json", r#"[{"id": "F1", "passes": true}]"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for (waiver, date) in context.ledger.expired.iter().filter_map(|waiver| Some((waiver, waiver.expires?))) {
        let message = format!("the waiver for `{}` expired on {date}", waiver.rule);
        let help = "Mend the finding and delete the waiver, or give it a new date if its reason still holds.";
        context
            .report(waiver.origin.then("expires").place(), message, help)
            .about(&waiver.rule)
            .keyed(waiver.subject.as_deref().unwrap_or_default());
    }
}
