use crate::finding::Level;
use crate::model::features::Meaning;
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "features/unknown-status",
    level: Level::Error,
    summary: "A status is missing, or is a slip for a known word.",
    explanation: "A feature whose state cannot be read is neither picked up as work nor held to the rules for a pass.",
    stands_for: &["features/pass-without-evidence"],
    bad: &[("feature_list.json", r#"[{"id": "F1", "status": "pasing"}]"#)],
    good: &[("feature_list.json", r#"[{"id": "F1", "status": "in_progress"}]"#)],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for feature in context.harness.features() {
        let (fault, help) = match feature.meaning {
            Meaning::Absent => ("no status".to_owned(), r#"Give it one, such as "status": "not_started"."#.to_owned()),
            Meaning::SlipFor(meant) => {
                let word = clip(feature.status_word().as_deref().unwrap_or_default(), 40);
                (
                    format!("the unknown status \"{word}\""),
                    format!("Did you mean \"{meant}\"? If not, declare it under `statuses` in the policy."),
                )
            }
            _ => continue,
        };
        context
            .report(feature.status_place(), format!("feature {} has {fault}", feature.label()), help)
            .about_feature(feature);
    }
}
