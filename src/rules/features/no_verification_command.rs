use crate::finding::Level;
use crate::language::command;
use crate::model::features::State;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "features/no-verification-command",
    level: Level::Advice,
    summary: "A feature has no command that could prove it.",
    explanation: "Prose has to be interpreted, and a command only has to be run. `harness-lint verify` can check a feature \
        only if it has one.",
    bad: &[("feature_list.json", r#"[{"id": "F1", "passes": false, "acceptance": ["3 rows give 3 entries"]}]"#)],
    good: &[("feature_list.json", r#"[{"id": "F1", "passes": false, "verification_command": "cargo test import"}]"#)],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    // With no criteria either, it is `features/missing-criteria`.
    for feature in context
        .harness
        .features()
        .filter(|it| it.state != State::Retired && it.commands.is_empty() && !it.criteria.is_empty())
    {
        if !feature.criteria.iter().any(|criterion| command::find_command(criterion).is_some()) {
            let message = format!("feature {} has no command that could prove it", feature.label());
            context
                .report(feature.place(), message, r#"Add a "verification_command" that fails until the feature works."#)
                .about_feature(feature);
        }
    }
}
