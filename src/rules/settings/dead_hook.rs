use crate::edit::Fix;
use crate::finding::Level;
use crate::model::settings::{Hook, Settings, matcher_names, names};
use crate::rules::suggestion;
use crate::rules::{Builtin, Context};
use crate::snapshot::Entry;
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "settings/dead-hook",
    level: Level::Error,
    summary: "A hook can never run.",
    explanation: "A hook with a misspelt event, the wrong shape, a matcher that fits no tool or a missing script fails without \
        blocking anything, so the check that it stands for never happens. A matcher tests only the tool's name. \
        Source: <https://code.claude.com/docs/en/hooks>.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PostToolUse": [{"matcher": "Edit(*.rs)", "hooks": [{"type": "command", "command": "cargo fmt"}]}]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PostToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "cargo fmt"}]}]}}"#,
    )],
    check,
    ..Builtin::BASE
};

/// A hook of these events can approve a call, so bringing one to life is for a person to do.
const DECIDING_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

fn check(context: &mut Context<'_>) {
    for settings in context.harness.loaded_settings() {
        check_events(context, settings);
        for problem in &settings.malformed_hooks {
            let help =
                r#"Write it as "EVENT": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "…"}]}]."#;
            context
                .report(settings.at(problem.span), format!("the agent drops this hook: {}", problem.reason), help)
                .keyed(&problem.reason);
        }
        let mut last_matcher = None;
        for hook in settings.hooks.iter().filter(|hook| names::EVENTS.has(&hook.event)) {
            let matcher =
                hook.matcher.as_ref().filter(|matcher| last_matcher.replace(matcher.span) != Some(matcher.span));
            if let Some((matcher, help)) =
                matcher.and_then(|matcher| Some((matcher, matcher_fault(&hook.event, matcher)?)))
            {
                let message = format!("the matcher `{}` fits nothing, so its hooks never run", clip(matcher, 60));
                context.report(settings.at(matcher.span), message, help).about(matcher);
            }
            if let Some(condition) = hook.handler.member("if").filter(|_| !names::TOOL_EVENTS.has(&hook.event)) {
                let message = format!("a {} hook with an `if` never runs", &*hook.event);
                context
                    .report(settings.at(condition.key.span), message, "Delete the `if`. It works only on tool events.")
                    .about(&hook.event);
            }
            check_script(context, hook);
        }
    }
}

fn check_events(context: &mut Context<'_>, settings: &Settings) {
    let Some(events) = settings.get("hooks") else { return };
    for event in events.members().iter().map(|member| &member.key) {
        let (place, meant) = (settings.at(event.span), names::slip_for(event, &names::EVENTS));
        let help = match meant {
            Some(meant) => format!("Did you mean `{meant}`?"),
            None if names::FOREIGN_EVENTS.has(event) => {
                "Use one of the agent's own events, such as `PreToolUse`, `PostToolUse` or `Stop`.".to_owned()
            }
            None => continue,
        };
        let safe = meant.filter(|meant| events.member(meant).is_none() && !DECIDING_EVENTS.contains(meant));
        let finding = context.report(
            place.clone(),
            format!("there is no event `{}`, so its hooks never run", clip(event, 60)),
            help,
        );
        finding.about(event).fixed_by(safe.map(|meant| Fix::replace_string(place, meant)));
    }
}

/// What to do about a matcher that can match nothing. A name that resembles none may be newer than our data.
fn matcher_fault(event: &str, matcher: &str) -> Option<String> {
    let is_tool_event = names::TOOL_EVENTS.has(event);
    let Some(listed) = matcher_names(matcher) else {
        let is_rule = |part: &str| {
            part.split_once('(').is_some_and(|(tool, rest)| names::TOOLS.has(tool) && !rest.starts_with(['?', '.']))
        };
        let is_dead = matcher.ends_with(')') && matcher.split(")|").all(is_rule) && !matcher.ends_with("|)");
        let help = "A matcher tests only the tool's name. Put the permission rule in the hook's `if` field.";
        return (is_tool_event && is_dead).then(|| help.to_owned());
    };
    let fault = |name: &str| match name.strip_prefix("mcp__") {
        _ if event == "SessionStart" => {
            names::slip_for(name, &names::SESSION_SOURCES).map(|meant| format!("Did you mean `{meant}`?"))
        }
        _ if !is_tool_event => None,
        _ if name.contains(' ') && name.split(' ').all(|it| names::TOOLS.has(it)) => {
            Some("Separate the names with `|`.".to_owned())
        }
        Some(server) if !server.contains("__") => {
            Some(format!("A bare name must match exactly. Write `{name}__.*` for the whole server."))
        }
        _ => names::misspelt_tool(name).map(|meant| format!("Did you mean `{meant}`?")),
    };
    listed.map(fault).reduce(|first, next| next.and(first)).flatten()
}

fn check_script(context: &mut Context<'_>, hook: &Hook) {
    let snapshot = &context.harness.snapshot;
    let Some((path, is_run_directly)) = hook.script_file().filter(|(path, _)| !snapshot.is_out_of_sight(path)) else {
        return;
    };
    let (fault, help) = if !snapshot.exists(&path) && crate::model::references::has_known_extension(&path) {
        ("does not exist", suggestion(&path, "", context.harness) + "Restore the script, or delete the hook.")
    } else if is_run_directly
        && snapshot.entry(&path) == Some(Entry::File { executable: false })
        && path.ends_with(".sh")
    {
        ("is not executable", format!("Run `chmod +x {path}`, and commit the mode."))
    } else {
        return;
    };
    context.report(hook.place(), format!("this hook never runs: `{}` {fault}", clip(&path, 80)), help).about(&path);
}
