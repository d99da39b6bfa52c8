use rustc_hash::FxHashSet;

use crate::finding::Level;
use crate::model::instructions::{Agent, Forbidden};
use crate::model::permissions::Decision;
use crate::rules::{Builtin, Context};
use crate::text::clip;

pub static RULE: Builtin = Builtin {
    id: "permissions/boundary-not-enforced",
    level: Level::Warning,
    summary: "The instructions forbid something that the settings do not.",
    explanation: "An instruction is a request, and a deny rule is a wall: <https://code.claude.com/docs/en/permissions>. Only \
        plain bans on an existing path or a quoted command count, and a guard hook that names the same thing counts as enforcing it.",
    bad: &[
        ("CLAUDE.md", "Never edit `migrations/`."),
        ("migrations/1.sql", "-- shipped"),
        (".claude/settings.json", r#"{"permissions": {"deny": ["Read(.env)"]}}"#),
    ],
    good: &[
        ("CLAUDE.md", "Never edit `migrations/`."),
        ("migrations/1.sql", "-- shipped"),
        (".claude/settings.json", r#"{"permissions": {"deny": ["Edit(/migrations/**)"]}}"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let harness = context.harness;
    // With no deny list at all, that is the finding.
    if !harness.shared_settings().is_some_and(|it| it.problem.is_none() && it.list(Decision::Deny).next().is_some()) {
        return;
    }
    let mut seen = FxHashSet::default();
    for file in harness.load(Agent::Claude) {
        for boundary in file.boundaries() {
            let (tool, verb, thing, call) = match &boundary.forbidden {
                Forbidden::Editing(path) => {
                    ("Edit", "editing", path, harness.snapshot.files_below(path).next().unwrap_or(path))
                }
                Forbidden::Running(command) => ("Bash", "running", command, command.as_str()),
            };
            let rule = boundary.forbidden.as_rule(&harness.snapshot);
            let permissions = harness.permissions();
            let is_enforced = permissions.decide(tool, call).decision.is_guard()
                || (tool == "Bash" && permissions.guards_some_of(call));
            if !is_enforced && seen.insert(rule.clone()) && !harness.hook_speaks_of(thing) {
                let message = format!("the instructions forbid {verb} `{}`, and the settings do not", clip(thing, 60));
                context
                    .report(file.source().place(boundary.span), message, format!("Add \"{rule}\" to the deny list."))
                    .about(thing);
            }
        }
    }
}
