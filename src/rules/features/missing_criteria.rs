use crate::finding::Level;
use crate::model::features::State;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/missing-criteria",
    level: Level::Warning,
    summary: "A feature has neither acceptance criteria nor a verification.",
    explanation: "With nothing to meet, the feature is done when the agent feels that it is.",
    bad: &[("feature_list.json", r#"[{"id": "F1", "title": "CSV import", "status": "not_started"}]"#)],
    good: &[(
        "feature_list.json",
        r#"[{"id": "F1", "title": "CSV import", "status": "not_started", "acceptance": ["3 rows give 3 entries"]}]"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for feature in context
        .harness
        .features()
        .filter(|it| it.state != State::Retired && it.criteria.is_empty() && it.commands.is_empty())
    {
        let message = format!("feature {} has no acceptance criteria and no verification", feature.label());
        let help = r#"Say what must be true, as in "acceptance": ["GET /orders returns 200"], or add a "verification_command"."#;
        context.report(feature.place(), message, help).about_feature(feature);
    }
}
