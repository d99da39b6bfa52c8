use crate::finding::Level;
use crate::language::evidence::Evidence;
use crate::model::features::State;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/weak-evidence",
    level: Level::Warning,
    summary: "Evidence only asserts that the feature is done.",
    explanation: "\"Done\" repeats the status. Evidence is something that a second person could look up or run again.",
    bad: &[("feature_list.json", r#"[{"id": "F1", "status": "passing", "evidence": "Implemented, works fine"}]"#)],
    good: &[(
        "feature_list.json",
        r#"[{"id": "F1", "status": "passing", "evidence": "`cargo test import`: 6 passed"}]"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for list in &harness.lists {
        for feature in list.in_state(State::Passing).filter(|feature| feature.verdict() == Evidence::Claim) {
            let is_backed =
                feature.check_in_notes().is_some() || harness.mentions(list).checks(feature).next().is_some();
            if let Some(entry) = feature.evidence.last().filter(|_| !is_backed) {
                let message = format!("the evidence for feature {} only asserts that it is done", feature.label());
                let help = "Run its verification, and record the command with its result.";
                context.report(feature.at(entry.span), message, help).about_feature(feature);
            }
        }
    }
}
