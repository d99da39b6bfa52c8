use crate::finding::Level;
use crate::model::permissions::Decision;
use crate::model::settings::names::RISKY;
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "permissions/risky-allow",
    level: Level::Warning,
    summary: "An allow rule covers a destructive command, or one that runs anything.",
    explanation: "`Bash(rm *)` approves `rm -rf ~`, and a runner such as `Bash(npx *)` approves whatever follows it. A deny or \
        ask rule that stops the dangerous form makes the allow rule acceptable. Source: \
        <https://code.claude.com/docs/en/permissions>.",
    bad: &[(".claude/settings.json", r#"{"permissions": {"allow": ["Bash(git *)"]}}"#)],
    good: &[(".claude/settings.json", r#"{"permissions": {"allow": ["Bash(git diff *)", "Bash(git commit *)"]}}"#)],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for settings in harness.loaded_settings() {
        let permissions =
            harness.permissions_of(harness.loaded_settings().filter(|other| super::load_together(settings, other)));
        // The same for every rule, so it is worked out once.
        let unguarded = std::cell::LazyCell::new(|| {
            let commands = RISKY.phrases().iter().map(|command| (*command, command.replace('…', "\u{1}")));
            commands
                .filter(|(_, call)| !permissions.guards_some_of(call.trim_end_matches([' ', '\u{1}'])))
                .collect::<Vec<_>>()
        });
        for rule in settings
            .list(Decision::Allow)
            .filter(|rule| rule.tool == "Bash" && rule.text.contains('*') || super::allows_all_of_bash(rule))
        {
            let (message, help) = if super::allows_all_of_bash(rule) {
                // Without a sandbox it is `permissions/unrestricted`.
                let message = "every shell command is allowed, and only the sandbox limits them".to_owned();
                (
                    super::is_sandboxed(harness, settings).then_some(message),
                    "Allow the commands that the project needs one by one.",
                )
            } else {
                let covered = unguarded.iter().find(|(_, call)| rule.matches_command(call));
                let message = covered
                    .map(|(command, _)| format!("`{}` approves `{command}` without asking", clip(&rule.text, 60)));
                (
                    message,
                    "Narrow it to the exact commands that the project needs, or add a deny or ask rule for the dangerous form.",
                )
            };
            if let Some(message) = message {
                context.report(rule.place(), message, help).about(&rule.text);
            }
        }
    }
}
