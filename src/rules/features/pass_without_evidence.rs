use crate::finding::Level;
use crate::model::features::{Meaning, State};
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/pass-without-evidence",
    level: Level::Error,
    summary: "A passing feature has no evidence.",
    explanation: "Agents mark features done without testing them, and the next session builds on that: \
        <https://www.anthropic.com/engineering/effective-harnesses-for-long-running-agents>. Evidence is an evidence \
        field, or a note or progress-log line that names the feature and records a check: a command with its result, \
        a test count or a commit. Filler such as \"TODO\" is none. When this rule is locked, a status of unknown \
        meaning needs evidence too.",
    bad: &[("feature_list.json", r#"[{"id": "F1", "status": "passing"}]"#)],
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
        let field = list
            .features
            .iter()
            .find_map(|feature| feature.evidence_field.as_ref())
            .map_or("evidence", |field| &field.key);
        let help = format!(
            "Run its verification and record what happened, as in \"{field}\": \"DATE `COMMAND`: RESULT\", or reopen it. \
             Where it has a command, `harness-lint verify --record` does that."
        );
        for feature in &list.features {
            let claim = match feature.meaning {
                _ if feature.state == State::Passing => "is passing without evidence",
                Meaning::Declared | Meaning::Unfamiliar if context.is_locked => {
                    "has a status that may mean passing, and no evidence"
                }
                _ => continue,
            };
            if !harness.has_evidence(list, feature) {
                let message = format!("feature {} {claim}", feature.label());
                context.report(feature.status_place(), message, &help).about_feature(feature).labelled("claimed here");
            }
        }
    }
}
