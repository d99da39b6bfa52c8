use super::flaws;
use crate::finding::Level;
use crate::model::permissions::{Decision, Flaw};
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "permissions/dead-allow",
    level: Level::Warning,
    summary: "An allow rule can never apply.",
    explanation: "Deny is checked first, then ask, then allow, however specific the rules are, so an allow rule makes no \
        exception to either. A malformed rule is dropped. Source: <https://code.claude.com/docs/en/permissions>.",
    bad: &[(
        ".claude/settings.json",
        r#"{"permissions": {"allow": ["Bash(git push origin docs)"], "deny": ["Bash(git push *)"]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"permissions": {"allow": ["Bash(git push origin docs)"], "deny": ["Bash(git push origin main)"]}}"#,
    )],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    for settings in harness.loaded_settings() {
        let permissions =
            harness.permissions_of(harness.loaded_settings().filter(|other| super::load_together(settings, other)));
        for rule in settings.list(Decision::Allow) {
            let opening = || format!("the allow rule `{}` never applies", clip(&rule.text, 60));
            // Reading needs no rule, so a dead one for `Glob` or `Grep` costs nothing.
            let fault = flaws::describe(rule, &[Decision::Allow], harness)
                .filter(|_| rule.flaw != Some(Flaw::PathOnWrongTool("Read")));
            if let Some(fault) = fault {
                context
                    .report(rule.place(), format!("{}: {}", opening(), fault.reason), fault.help())
                    .about(&rule.text);
            } else if let Some(guard) = permissions.covering(rule, &[Decision::Deny, Decision::Ask]) {
                let message = format!(
                    "{}: the {} rule `{}` is checked first",
                    opening(),
                    guard.decision.name(),
                    clip(&guard.text, 60)
                );
                let finding = context.report(
                    rule.place(),
                    message,
                    "Delete it, or narrow the other rule. An allow rule makes no exception.",
                );
                finding.about(&rule.text).labelled("never reached").see_also(guard.place(), "decides first");
            }
        }
    }
}
