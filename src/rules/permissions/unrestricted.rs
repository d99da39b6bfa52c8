use crate::finding::Level;
use crate::model::permissions::Decision;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "permissions/unrestricted",
    level: Level::Error,
    summary: "The settings allow every shell command, or ask to bypass prompts.",
    explanation: "Any instruction that the agent picks up from a file or a web page can then run anything as the user. With \
        the sandbox on, allowing all of Bash is only a risky allow. Current releases ignore `bypassPermissions` in a \
        project's files, and older ones obey it: <https://code.claude.com/docs/en/permissions>.",
    bad: &[(".claude/settings.json", r#"{"permissions": {"allow": ["Bash(*)"]}}"#)],
    good: &[(".claude/settings.json", r#"{"permissions": {"allow": ["Bash(cargo test *)"]}}"#)],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for settings in harness.loaded_settings() {
        let is_open = |rule: &&std::sync::Arc<_>| {
            super::allows_all_of_bash(rule)
                && harness.permissions().covering(rule, &[Decision::Deny, Decision::Ask]).is_none()
        };
        for rule in settings.list(Decision::Allow).filter(is_open).filter(|_| !super::is_sandboxed(harness, settings)) {
            let help = "Allow the commands that the project needs one by one, such as `Bash(npm test *)`, or turn on `sandbox.enabled`.";
            context.report(rule.place(), "every shell command is allowed, with no sandbox", help).about(&rule.text);
        }
        if let Some(mode) =
            settings.get("permissions.defaultMode").filter(|mode| mode.as_str() == Some("bypassPermissions"))
        {
            let help = "Delete `defaultMode`, and allow the commands that the project needs one by one.";
            context
                .report(settings.at(mode.span), "the settings ask to skip every permission prompt", help)
                .about("bypassPermissions");
        }
    }
}
