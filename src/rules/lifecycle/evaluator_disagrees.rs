use crate::finding::Level;
use crate::model::discovery::Companion;
use crate::model::evaluation;
use crate::model::features::State;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "lifecycle/evaluator-disagrees",
    level: Level::Warning,
    summary: "The evaluator's report fails a feature that the list passes.",
    explanation: "An evaluator exists to catch the builder's optimism. If its verdict does not reopen the feature, the next \
        session builds on something that is known to be broken.",
    bad: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": true, "evidence": "cargo test: 6 passed"}]"#),
        ("HARNESS_EVAL_REPORT.md", "| Feature | Result |\n| --- | --- |\n| F1 | FAIL |"),
    ],
    good: &[
        ("feature_list.json", r#"[{"id": "F1", "passes": true, "evidence": "cargo test: 6 passed"}]"#),
        ("HARNESS_EVAL_REPORT.md", "| Feature | Result |\n| --- | --- |\n| F1 | PASS |"),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for report in harness.companions(Companion::EvaluatorReport) {
        for list in &harness.lists {
            for (feature, place) in
                evaluation::failed_features(report, list).into_iter().filter(|(it, _)| it.state == State::Passing)
            {
                let message =
                    format!("the evaluator fails feature {}, and the list has it as passing", feature.label());
                let help = "Reopen the feature, or mend it and run the evaluator again.";
                context
                    .report(place, message, help)
                    .about_feature(feature)
                    .see_also(feature.status_place(), "in the list");
            }
        }
    }
}
