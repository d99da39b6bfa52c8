use crate::finding::Level;
use crate::model::settings::{Hook, Settings, names};
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "settings/fragile-hook",
    level: Level::Warning,
    summary: "A hook runs, but not as it was meant to.",
    explanation: "A timeout is in seconds. A hook gets its input as JSON on standard input, and not in variables such as \
        `$TOOL_INPUT`. Only exit status 2 blocks a tool call, so a guard that exits 1 lets it through. Source: \
        <https://code.claude.com/docs/en/hooks>.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "cargo fmt", "timeout": 30000}]}]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "cargo fmt", "timeout": 30}]}]}}"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for settings in context.harness.loaded_settings() {
        for hook in &settings.hooks {
            let subject = hook.command.as_ref().unwrap_or(&hook.event);
            let timeout = hook.handler.get("timeout").and_then(|json| Some((json.span, json.as_number()?)));
            // 1,200, 1,800 and 3,600 are round numbers of minutes, and probably meant.
            if let Some((span, seconds)) =
                timeout.filter(|(_, seconds)| *seconds >= 1000.0 && (seconds % 500.0 == 0.0 || *seconds > 7200.0))
            {
                let message = format!("a timeout is in seconds, so this one is {:.0} minutes", seconds / 60.0);
                context
                    .report(settings.at(span), message, format!("Write {}.", seconds / 1000.0))
                    .about(subject)
                    .keyed("timeout");
            }
            if let Some(name) = unset_variable(subject, settings) {
                let help = "Read the JSON on standard input instead, as in `jq -r .tool_input.file_path`.";
                context
                    .report(hook.place(), format!("`${name}` is never set for a hook"), help)
                    .about(subject)
                    .keyed(name);
            }
            if hook.is_guard() && only_exits_1(context, hook) {
                let help = "Use `exit 2`, with the reason on standard error.";
                context
                    .report(hook.place(), "this guard exits 1, which does not block the call", help)
                    .about(subject)
                    .keyed("exit");
            }
        }
    }
}

fn unset_variable<'a>(command: &'a str, settings: &Settings) -> Option<&'a str> {
    let name =
        |rest: &'a str| rest.trim_start_matches('{').split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next();
    let is_set = |name: &str| {
        command.contains(&format!("{name}=")) || settings.get("env").is_some_and(|env| env.get(name).is_some())
    };
    let is_unset = |name: &&str| names::UNSET_VARIABLES.is(name) && !name.contains(char::is_lowercase) && !is_set(name);
    command.split('$').skip(1).filter_map(name).find(is_unset)
}

/// Whether the hook and its script reject with status 1, and have no other way to refuse.
fn only_exits_1(context: &Context<'_>, hook: &Hook) -> bool {
    let script = context.harness.hook_script(hook);
    let text = [hook.command.as_deref(), script.as_ref().map(|source| source.text.as_str())]
        .map(Option::unwrap_or_default)
        .join("\n");
    let code: String =
        text.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(|line| [line, "\n"]).collect();
    let statuses = || {
        code.split("exit")
            .skip(1)
            .filter(|rest| rest.starts_with([' ', '(']))
            .map(|rest| rest.trim_start_matches([' ', '(']))
    };
    let may_block = statuses().any(|status| !status.starts_with(['0', '1']))
        || ["ecision", "\"continue\"", "exitCode"].iter().any(|it| code.contains(it));
    let fails_closed = hook.handler.get("onFailure").and_then(|json| json.as_str()) == Some("block");
    statuses().any(|status| status.starts_with('1')) && !may_block && !fails_closed
}
