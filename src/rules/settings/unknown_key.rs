use crate::edit::Fix;
use crate::finding::Level;
use crate::model::json::{Json, Member};
use crate::model::settings::{Settings, names};
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "settings/unknown-key",
    level: Level::Warning,
    summary: "A settings key is a slip for a known one, or is in the wrong place.",
    explanation: "The agent accepts any key and ignores those that it does not know, so everything under a misspelt one \
        silently does nothing. A key that resembles none may be newer than harness-lint, and is left alone. Source: \
        <https://code.claude.com/docs/en/settings>.",
    bad: &[(".claude/settings.json", r#"{"permisions": {"deny": ["Read(.env)"]}}"#)],
    good: &[(".claude/settings.json", r#"{"permissions": {"deny": ["Read(.env)"]}}"#)],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for settings in context.harness.loaded_settings() {
        let top = settings.root.members().iter().map(|member| (member, &settings.root, false));
        let inner = settings
            .get("permissions")
            .into_iter()
            .flat_map(|owner| owner.members().iter().map(move |member| (member, owner, true)));
        for (member, owner, is_inner) in top.chain(inner).filter(|(member, ..)| !member.key.starts_with(['_', '/'])) {
            check_key(context, settings, member, owner, is_inner);
        }
    }
}

fn check_key(context: &mut Context<'_>, settings: &Settings, member: &Member, owner: &Json, is_inner: bool) {
    let (key, place) = (&*member.key, settings.at(member.key.span));
    let (own, other) =
        if is_inner { (&names::PERMISSION_KEYS, &names::KEYS) } else { (&names::KEYS, &names::PERMISSION_KEYS) };
    let mut fix = None;
    let help = if own.has(key) {
        return;
    } else if let Some(home) = names::look_up(&names::MISPLACED_KEYS, key) {
        format!("Move its content to `{home}`.")
    } else if other.has(key) {
        format!("Move it {} `permissions`.", if is_inner { "out of" } else { "into" })
    } else if names::EVENTS.has(key) {
        "Move it into `hooks`.".to_owned()
    } else if names::MODES.has(key) && is_inner {
        "Delete it. It is a value of `defaultMode`, and no key.".to_owned()
    } else if let Some(meant) = names::slip_for(key, own) {
        fix = (owner.member(meant).is_none() && grants_nothing(meant, &member.value))
            .then(|| Fix::replace_string(place.clone(), meant));
        format!("Did you mean `{meant}`?")
    } else {
        return;
    };
    context.report(place, format!("the agent ignores the key `{key}` here"), help).about(key).fixed_by(fix);
}

/// Whether bringing `value` to life under `key` only restricts the agent.
fn grants_nothing(key: &str, value: &Json) -> bool {
    match key {
        "deny" | "ask" => value.is_array(),
        "permissions" => value.is_object() && value.members().iter().all(|it| grants_nothing(&it.key, &it.value)),
        _ => false,
    }
}
