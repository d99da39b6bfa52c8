use crate::finding::Level;
use crate::model::permissions::Decision;
use crate::rules::{Builtin, Context};
use crate::text::count;

pub static RULE: Builtin = Builtin {
    id: "settings/invalid",
    level: Level::Error,
    summary: "The agent would drop the whole settings file.",
    explanation: "A comment, a trailing comma or a value of the wrong type voids the file, deny rules and hooks included. An \
        unattended session then carries on without them. Source: <https://code.claude.com/docs/en/settings>.",
    stands_for: &["permissions/*", "settings/*"],
    bad: &[(".claude/settings.json", r#"{"permissions": {"deny": ["Read(.env)",]}}"#)],
    good: &[(".claude/settings.json", r#"{"permissions": {"deny": ["Read(.env)"]}}"#)],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for settings in &context.harness.settings {
        if let Some(problem) = &settings.problem {
            let lost = format!(
                "{} and {}",
                count(settings.list(Decision::Deny).count(), "deny rule"),
                count(settings.hooks.len(), "hook")
            );
            let message = format!("the agent drops this whole file, with its {lost}: {}", problem.reason);
            let help = "Mend it here. Settings are strict JSON, with no comments and no trailing commas.";
            context.report(settings.at(problem.span), message, help);
        }
    }
}
