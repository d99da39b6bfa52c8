use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "change/permissions-widened",
    level: Level::Warning,
    summary: "The change lets the agent do more.",
    explanation: "An agent that can edit its settings can lift whatever stops it. Rules are compared by what they match, \
        so a deny rule may be respelt or replaced by a wider one, and an allow rule that an earlier one covers \
        adds nothing. Guard hooks, the default mode, the sandbox and added folders count too.",
    bad: &[
        ("base:.claude/settings.json", r#"{"permissions": {"deny": ["Bash(git push *)"]}}"#),
        (".claude/settings.json", r#"{"permissions": {"deny": []}}"#),
    ],
    good: &[
        ("base:.claude/settings.json", r#"{"permissions": {"deny": ["Bash(git push *)"]}}"#),
        (".claude/settings.json", r#"{"permissions": {"deny": ["Bash(git *)"]}}"#),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    for shift in change.permission_shifts().into_iter().filter(|shift| shift.is_looser) {
        super::report(context, shift, "Undo this, unless a person asked for it. Then say so to the reviewer.");
    }
}
