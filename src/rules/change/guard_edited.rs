use crate::finding::Level;
use crate::rules::{Builtin, Context};

pub static RULE: Builtin = Builtin {
    id: "change/guard-edited",
    level: Level::Warning,
    summary: "The change edits something that keeps the agent in check.",
    explanation: "A hard constraint that is deleted or softened, a hook's script that is rewritten, and a pipeline that no \
        longer runs harness-lint or can no longer fail on it all outlast the change that did it. A constraint \
        may be moved, wrapped or restated.",
    bad: &[
        ("base:AGENTS.md", "- Never commit to main.\n- Test with `cargo test`."),
        ("AGENTS.md", "- Test with `cargo test`."),
    ],
    good: &[
        ("base:AGENTS.md", "- Never commit to main.\n- Test with `cargo test`."),
        ("AGENTS.md", "- Test with `cargo test`.\n- Never commit to main."),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    for shift in
        [change.constraint_shifts(), change.hook_script_shifts(), change.pipeline_shifts()].into_iter().flatten()
    {
        super::report(
            context,
            shift,
            "Put it back as it was, unless a person asked for this. Then say so to the reviewer.",
        );
    }
}
