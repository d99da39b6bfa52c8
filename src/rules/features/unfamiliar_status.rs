use crate::finding::Level;
use crate::model::features::Meaning;
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "features/unfamiliar-status",
    level: Level::Warning,
    summary: "A status is neither a known word nor declared.",
    explanation: "Nobody can tell whether such a feature claims to be finished. A list declares its words in a legend, such as \
        `status_legend`, and a policy gives them their meaning under `statuses`.",
    bad: &[("feature_list.json", r#"[{"id": "F1", "status": "parked"}]"#)],
    good: &[
        (".harness-lint.yaml", "statuses: {blocked: [parked]}"),
        ("feature_list.json", r#"[{"id": "F1", "status": "parked"}]"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for feature in context.harness.features().filter(|feature| feature.meaning == Meaning::Unfamiliar) {
        let word = clip(feature.status_word().as_deref().unwrap_or_default(), 40);
        let message = format!("feature {} has the status \"{word}\", whose meaning is not declared", feature.label());
        let help = format!(
            "Use not_started, in_progress, blocked or passing, or say what it means in .harness-lint.yaml, as in `statuses: {{in-review: [{word}]}}`."
        );
        context.report(feature.status_place(), message, help).about_feature(feature);
    }
}
