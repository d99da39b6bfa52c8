use crate::finding::Level;
use crate::language::evidence::Evidence;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "change/unproven-pass",
    level: Level::Error,
    summary: "The change turns a feature passing and records no new check.",
    explanation: "Evidence that was there while the feature was still open says nothing about the work that finished it, \
        and neither does \"done\". The change must add a record of a check that succeeded, in any field of the \
        feature or in the progress log. A feature with no evidence at all is left to \
        `features/pass-without-evidence`.",
    bad: &[
        ("base:feature_list.json", r#"[{"id": "F1", "passes": false, "evidence": "`cargo test`: 2 passed"}]"#),
        ("feature_list.json", r#"[{"id": "F1", "passes": true, "evidence": "`cargo test`: 2 passed"}]"#),
    ],
    good: &[
        ("base:feature_list.json", r#"[{"id": "F1", "passes": false, "evidence": "`cargo test`: 2 passed"}]"#),
        ("feature_list.json", r#"[{"id": "F1", "passes": true, "evidence": "`cargo test`: 6 passed"}]"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    for pair in change.passes() {
        let feature = &pair.after;
        if change.new_proof(pair).is_some()
            || !change.after.has_evidence(&pair.list, feature)
            || change.is_signed_off(pair)
        {
            continue;
        }
        let fault = match feature.verdict() {
            _ if pair.new_evidence().is_empty() => "on evidence from before this change",
            Evidence::Failure => "although its new evidence is a failure",
            Evidence::NotRun => "although its new evidence is that nothing ran",
            _ => "and its new evidence records no check",
        };
        let help = "Run its verification now and add the command and its result to the evidence, or leave it open. \
                    Where it has a command, `harness-lint verify --record` does that.";
        let message = format!("feature {} turns passing {fault}", feature.label());
        context.report(feature.status_place(), message, help).about_feature(feature).labelled("claimed here");
    }
}
