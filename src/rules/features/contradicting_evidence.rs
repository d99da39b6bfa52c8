use crate::finding::Level;
use crate::language::evidence::Evidence;
use crate::model::features::State;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/contradicting-evidence",
    level: Level::Warning,
    summary: "The evidence of a passing feature ends in a failure, or says that nothing ran.",
    explanation: "The feature's own record says that it has not been shown to work. A failure that a later success follows is \
        fine.",
    bad: &[(
        "feature_list.json",
        r#"[{"id": "F1", "status": "passing", "evidence": "cargo test: 4 passed, 2 failed"}]"#,
    )],
    good: &[(
        "feature_list.json",
        r#"[{"id": "F1", "status": "passing", "evidence": ["cargo test: 2 failed", "cargo test: 6 passed"]}]"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for feature in context.harness.features().filter(|feature| feature.state == State::Passing) {
        let (last_word, entry) = match (feature.verdict(), feature.evidence.last()) {
            (Evidence::Failure, Some(entry)) => ("ends in a failure", entry),
            (Evidence::NotRun, Some(entry)) => ("says that its check has not run", entry),
            _ => continue,
        };
        let message = format!("feature {} is passing, and its evidence {last_word}", feature.label());
        context
            .report(feature.at(entry.span), message, "Run its verification and add the result, or reopen it.")
            .about_feature(feature);
    }
}
