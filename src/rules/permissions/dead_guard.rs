use super::flaws;
use crate::edit::Fix;
use crate::finding::Level;
use crate::model::permissions::Decision;
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "permissions/dead-guard",
    level: Level::Error,
    summary: "A deny or ask rule protects nothing.",
    explanation: "The rule looks like protection, and the agent drops it or never matches it. Only `Read` and `Edit` take \
        paths; braces are not expanded; a path with one leading slash starts at the project; and `:*` is a wildcard \
        only at the very end. Source: <https://code.claude.com/docs/en/permissions>.",
    bad: &[(".claude/settings.json", r#"{"permissions": {"deny": ["Write(migrations/**)"]}}"#)],
    good: &[(".claude/settings.json", r#"{"permissions": {"deny": ["Edit(migrations/**)"]}}"#)],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for rule in harness.loaded_settings().flat_map(|settings| &settings.rules).filter(|rule| rule.decision.is_guard()) {
        let lists: &[Decision] =
            if rule.decision == Decision::Deny { &[Decision::Deny] } else { &[Decision::Deny, Decision::Ask] };
        let Some(fault) = flaws::describe(rule, lists, harness) else { continue };
        let message =
            format!("the {} rule `{}` protects nothing: {}", rule.decision.name(), clip(&rule.text, 60), fault.reason);
        let quoted: Vec<_> =
            fault.mended.iter().map(|text| serde_json::Value::from(text.as_str()).to_string()).collect();
        let fix = fault
            .is_certain
            .then(|| Fix::replace(format!("Change it to {}", quoted.join(", ")), rule.place(), quoted.join(", ")));
        context.report(rule.place(), message, fault.help()).about(&rule.text).fixed_by(fix);
    }
}
